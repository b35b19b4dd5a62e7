import { refuses } from '../../frameworks/shared/shapes/field-values';
import { inputsOf } from '../../frameworks/shared/shapes/inputs';
import type { InputField } from '../../frameworks/shared/shapes/object-schemas';
import { isClosed, plainField } from '../../frameworks/shared/shapes/shape';
import { is, itemsOf, type ObjectValue, optionsOf, type Value } from '../../graph/evaluator/values';
import { keyOf, type Location } from '../../model/ids';
import type { Entry } from '../../model/surface';
import { tokensOf } from '../../text/words';
import type { Inspector } from '../inspector';
import { filesReached } from '../reply-readers';
import { bodyHandlerOf, type Client, tracerOfHandler } from '../requests';
import { bodiesOf } from '../sent-bodies';
import { fieldsDemandedIn } from './fields-by-hand';

interface Body {
  at: Location;
  /** By `plainField`. */
  given: Map<string, Value>;
}

interface Misfit {
  subject: string;
  at: Location;
  /** As JSON. Absent where the field is not given at all. */
  refused?: string;
}

/** What a route's schema asks of a body, and its clients do not give. */
export function misfitFields(state: Inspector, route: Entry, clients: readonly Client[]): Misfit[] {
  const fields = clients.length > 0 ? inputsOfRoute(state, route) : [];
  if (fields.length === 0) return [];
  const sent = clients.map((client) => bodiesOf(state, client));
  const withoutLiteral = clients.filter((_, at) => sent[at]?.length === 0);
  return [...inLiterals(fields, sent.flat().map(fieldsGiven)), ...unspelledFields(state, fields, withoutLiteral)];
}

/** The fields that a literal body lacks, or gives a value for that is refused. */
function inLiterals(fields: readonly InputField[], bodies: readonly Body[]): Misfit[] {
  return bodies.flatMap((body) => {
    // A schema of several fields that has none in common is probably another body's.
    const isOfThisBody =
      body.given.size === 0 || fields.length === 1 || fields.some((it) => valueFor(it, body) !== undefined);
    return isOfThisBody ? fields.flatMap((field) => misfitsOf(field, body)) : [];
  });
}

function fieldsGiven({ at, body }: { at: Location; body: ObjectValue }): Body {
  const keys = [...body.keys(), ...(body.added?.keys() ?? [])];
  return { at, given: new Map(keys.map((key) => [plainField(key), body.get(key) ?? null])) };
}

function valueFor({ names }: InputField, { given }: Body): Value | undefined {
  return names.map((name) => given.get(plainField(name))).find((it) => it !== undefined);
}

function misfitsOf(field: InputField, body: Body): Misfit[] {
  const {
    names: [subject = ''],
    isRequired,
    values,
    inner = [],
  } = field;
  const value = valueFor(field, body);
  if (value === undefined) return isRequired ? [{ subject, at: body.at }] : [];
  const parts = (is(value, 'array') ? itemsOf(value) : [value]).filter((it) => is(it, 'object')).filter(isClosed);
  if (parts.length > 0) {
    const bodies = parts.map((part) => fieldsGiven({ at: body.at, body: part }));
    return bodies.flatMap((part) => [...inner].flatMap(([name, it]) => misfitsOf({ ...it, names: [name] }, part)));
  }
  const options = optionsOf(value);
  // Beside what is not known, a literal is mostly a variable's first value, which is never sent.
  const isLiteral = options.every((it) => typeof it !== 'object');
  const refused = values && isLiteral ? options.find((it) => refuses(values, it)) : undefined;
  return refused === undefined ? [] : [{ subject, at: body.at, refused: JSON.stringify(refused) }];
}

/**
 * A required field that nothing on the way to a request spells, nor any file that this code imports. A form or a store
 * hides what a body holds, but cannot make up a name.
 */
export function unspelledFields(state: Inspector, fields: readonly InputField[], senders: readonly Client[]): Misfit[] {
  const required = fields.flatMap(requiredNames);
  if (required.length === 0 || senders.length === 0) return [];
  const reached = [
    ...senders.map(({ at }) => keyOf(at)),
    ...filesReached(
      state,
      senders.map(({ at }) => at.from),
    ),
  ];
  const imported = reached.flatMap((key) => state.index.importsOf(key).map(([target]) => target));
  const words = new Set(
    [...new Set([...reached, ...imported])].flatMap((key) => tokensOf(state.read(key) ?? '').map(plainField)),
  );
  const isSpelled = (names: string[]): boolean => names.some((name) => words.has(plainField(name)));
  // Where none of them is spelled, the body is made somewhere else altogether.
  const unspelled = required.some(isSpelled) ? required.filter((names) => !isSpelled(names)) : [];
  return unspelled.flatMap(([subject = '']) => senders.map(({ at }) => ({ subject, at })));
}

function requiredNames({ names, isRequired, inner = new Map() }: InputField): string[][] {
  const below = [...inner].flatMap(([name, it]) => requiredNames({ ...it, names: [name] }));
  return isRequired ? [names, ...below] : [];
}

function inputsOfRoute(state: Inspector, route: Entry): InputField[] {
  const tracer = tracerOfHandler(state, route);
  if (!tracer) return [];
  const handler = bodyHandlerOf(state, route);
  const declared = inputsOf(tracer, handler, state.callsAt(route));
  const isDeclared = ({ names: [name = ''] }: InputField): boolean =>
    declared.some(({ names, isRequired }) => isRequired && names.includes(name));
  const demanded = fieldsDemandedIn(state.handlerText({ ...route, handler }), tracer.file.semantics);
  return [...declared, ...demanded.filter((it) => !isDeclared(it))];
}
