import type { MemberFact } from '../../../model/code-facts';
import { type Evaluator, externalBases, type FunctionValue, is, known, type Layer, type Tracer } from '../../api';
import { writtenName } from '../routing/handlers';
import { callNamed } from '../values';
import { annotatedValues, validatedValues } from './field-values';
import type { InputField } from './object-schemas';
import { fieldCallOf, isModelBase, membersOf, namesOf } from './shape';

/** The fields of each class that a handler takes its body as: a model of Pydantic's, or a class with validators. */
export function bodyModels(tracer: Tracer, { file, scope, closure }: FunctionValue): InputField[][] {
  const { evaluator } = tracer;
  return file.scope(scope).parameters.flatMap(({ type, decorators = [], default: fallback }) => {
    const model = known(evaluator.evaluate(type ?? null, closure));
    if (!is(model, 'instance') || fallback !== undefined) return [];
    const isDto = decorators.some((it) => writtenName({ file }, it) === 'Body');
    if (!isDto && !externalBases(evaluator, model).some(isModelBase)) return [];
    const fields = membersOf(evaluator, model).filter(
      ({ member }) => member.kind === 'field' && (isDto || (member.type !== undefined && !member.name.startsWith('_'))),
    );
    return [
      fields.map(({ member, layer }) => ({
        names: namesOf(evaluator, member, layer),
        isRequired: isDto ? isValidated(member, layer) : lacksDefault(evaluator, member, layer),
        values: (isDto ? validatedValues : annotatedValues)(evaluator, member, layer),
      })),
    ];
  });
}

function isValidated({ decorators = [], value }: MemberFact, { class: owner }: Layer): boolean {
  const names = decorators.map((it) => writtenName(owner, it) ?? '');
  return (
    value === undefined &&
    names.some((it) => it.startsWith('Is')) &&
    !names.some((it) => /Optional|ValidateIf/.test(it))
  );
}

export function lacksDefault(evaluator: Evaluator, member: MemberFact, layer: Layer): boolean {
  const { value, typeText = '' } = member;
  if (/\b(ClassVar\b|default(_factory)?\s*=)/.test(typeText)) return false;
  const field = fieldCallOf(evaluator, member, layer);
  const isGivenPlainly = value !== undefined && !callNamed(evaluator.evaluate(value, layer.frame), 'Field');
  const hasDefault = field?.facts.keywords?.some(([key]) => key === 'default' || key === 'default_factory');
  return !isGivenPlainly && !hasDefault && (field?.facts.args[0] ?? null) === null;
}
