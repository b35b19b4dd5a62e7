import type { NodeId } from '../../model/ids';
import { is, itemsOf, known, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { addHandedCall } from '../injection/handed-objects';
import { writtenName } from '../shared/routing/handlers';
import { ancestry, classesOf } from '../shared/tables/reading/classes';

const VALIDATOR = /(^|\.)((field_|model_|root_)?validator)$/;
const VALIDATES = /^(model_validate(_json|_strings)?|parse_(obj|raw)|from_orm)$/;
const ROUTE_DECORATOR = /\.(post|put|patch|delete|get|api_route)$/;

/** A model's validators run wherever one is made: by a call, or by the framework from a request. */
export const pydantic: Framework = {
  name: 'pydantic',
  language: 'python',
  packages: [/^(pydantic|fastapi|sqlmodel|(django-)?ninja)/],

  onCall(call, tracer) {
    if (call.depth > 0) return;
    const model = VALIDATES.test(call.name ?? '') ? call.receiver : call.callee;
    if (!is(model, 'class')) return;
    for (const validator of validatorsOf(tracer, model)) addHandedCall(tracer, tracer.siteOf(call), validator);
  },

  onDecorated({ file, scope, closure }, tracer) {
    const { decorators = [], parameters, owner, line } = file.scope(scope);
    if (!decorators.some((it) => ROUTE_DECORATOR.test(writtenName({ file }, it) ?? ''))) return;
    const site = { ...tracer.locate(file, line), from: file.idOf(owner) };
    const types = parameters.map(({ type }) => known(tracer.evaluator.evaluate(type ?? null, closure)));
    const models = types.flatMap((it) => [it, ...itemsOf(it)]);
    for (const validator of models.flatMap((it) => validatorsOf(tracer, it))) addHandedCall(tracer, site, validator);
  },
};

function validatorsOf({ evaluator }: Tracer, model: Value): NodeId[] {
  const layers = classesOf(model).flatMap((it) => ancestry(evaluator, it));
  return layers.flatMap(({ class: owner }) =>
    owner.facts.members.flatMap(({ symbol, decorators = [] }) => {
      const isValidator = decorators.some((it) => VALIDATOR.test(writtenName(owner, it) ?? ''));
      return symbol && isValidator ? owner.file.idOf(symbol) : [];
    }),
  );
}
