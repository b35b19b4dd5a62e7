import {
  type Call,
  type Evaluator,
  externalBases,
  type ExternalValue,
  type InstanceValue,
  is,
  layersOf,
  plainText,
} from '../../api';
import { writtenName } from '../routing/handlers';
import { declaredFields } from './serializers';
import type { InputField } from './object-schemas';
import { listShape, type ReplyShape, shapeWith } from './shape';

/** With one of these, a schema's fields are up to its own code. */
const RESHAPES = /(pre|post)_(dump|load)$/;

/** What `OrderSchema().dump(order)` gives. */
export function dumpedBy({ call }: ExternalValue): ReplyShape | undefined {
  const schema = call?.name === 'dump' ? schemaOf(call) : undefined;
  if (!call || !schema) return undefined;
  const written = fieldsOf(call.evaluator, schema).filter(({ field }) => field.argument('load_only') !== true);
  const one = shapeWith(written.map(({ key }) => [key, shapeWith([], 1)]));
  return [call, schema.creation].some((it) => it?.argument('many') === true) ? listShape(one) : one;
}

/** What `OrderSchema().load(body)` takes. Empty for any other call. */
export function loadedBy(call: Call): InputField[] {
  const schema = call.name === 'load' && !call.keywords ? schemaOf(call) : undefined;
  return (schema ? fieldsOf(call.evaluator, schema) : []).map(({ key, field }) => ({
    names: [key],
    isRequired: field.argument('required') === true && field.argument('dump_only') !== true,
  }));
}

/** Only a schema whose fields are all declared, and are used as they are. */
function schemaOf({ receiver, evaluator }: Call): InstanceValue | undefined {
  if (!is(receiver, 'instance')) return undefined;
  const bases = externalBases(evaluator, receiver);
  if (bases.length === 0 || bases.some((it) => it.package !== 'marshmallow')) return undefined;
  const isReshaped = [...layersOf(evaluator, receiver)].some(({ class: owner }) =>
    owner.facts.members.some(
      ({ name, decorators = [] }) =>
        name === 'Meta' || decorators.some((it) => RESHAPES.test(writtenName(owner, it) ?? '')),
    ),
  );
  const isNarrowed = receiver.creation?.facts.keywords?.some(([key]) => key !== 'many');
  return isReshaped || isNarrowed ? undefined : receiver;
}

function fieldsOf(evaluator: Evaluator, schema: InstanceValue): { key: string; field: Call }[] {
  return declaredFields(evaluator, schema.class).map(({ name, call }) => ({
    key: plainText(call.argument('data_key')) ?? name,
    field: call,
  }));
}
