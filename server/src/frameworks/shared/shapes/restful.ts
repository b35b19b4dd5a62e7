import { type Call, type FunctionValue, is, known, plainText, type Tracer, type Value } from '../../api';
import { decoratorCallsOf } from '../functions';
import { callNamed } from '../values';
import type { InputField } from './object-schemas';
import { isClosed, listShape, type ReplyShape, shapeWith, unionOf } from './shape';

const MAX_DEPTH = 4;

/** What Flask-RESTful's and Flask-RESTX's `@marshal_with(fields)` makes of a handler's result. */
export function marshalledBy(tracer: Tracer, { file, scope, closure }: FunctionValue): ReplyShape | undefined {
  const decorators = decoratorCallsOf(tracer, file.scope(scope).decorators, closure);
  const marshal = decorators.find(({ name }) => name === 'marshal_with' || name === 'marshal_list_with');
  const one = marshal && shapeOfFields(marshal.at(0), 0);
  if (!marshal || !one?.fields.size) return undefined;
  // A list is marshalled item by item, and only the handler's result says whether it is one.
  const either = unionOf([one, listShape(one)]);
  const envelope = plainText(marshal.argument('envelope'));
  return envelope === undefined ? either : shapeWith([[envelope, either]]);
}

function shapeOfFields(given: Value | undefined, depth: number): ReplyShape {
  const fields = known(callNamed(given, 'model')?.at(1) ?? given ?? null);
  if (!is(fields, 'object') || depth > MAX_DEPTH) return shapeWith([], 1);
  const shapeOfField = (field: Value | undefined): ReplyShape => {
    const listed = callNamed(field, 'List');
    if (listed) return listShape(shapeOfField(listed.at(0)));
    const nested = shapeOfFields(callNamed(field, 'Nested')?.at(0), depth + 1);
    return unionOf([nested, listShape(nested)]);
  };
  return shapeWith(
    fields.keys().map((name) => [name, shapeOfField(fields.get(name))]),
    Number(!isClosed(fields)),
  );
}

/** What a `RequestParser` that is made in the handler takes from the body. */
export function parsedArguments(calls: readonly Call[]): InputField[] {
  const added = calls.filter(
    ({ name, callee }) => name === 'add_argument' && is(callee, 'external') && callee.path.includes('RequestParser'),
  );
  return added.flatMap((call) => {
    const [name, location = 'json'] = [plainText(call.at(0)), plainText(call.argument('location'))];
    return name !== undefined && location === 'json'
      ? { names: [name], isRequired: call.argument('required') === true }
      : [];
  });
}
