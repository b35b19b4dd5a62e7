import { refuses } from '../../frameworks/shared/shapes/field-values';
import { type InputField, inputsOf } from '../../frameworks/shared/shapes/inputs';
import { plainField } from '../../frameworks/shared/shapes/shape';
import { optionsOf, type Value } from '../../graph/evaluator/values';
import type { Location } from '../../model/ids';
import type { Entry } from '../../model/surface';
import type { Inspector } from '../inspector';
import { bodyHandlerOf, type Client, tracerOfHandler } from '../requests';
import { bodiesOf, type SentBody } from '../sent-bodies';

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

/** The fields of a route's schema that a client's literal body lacks, or gives a value for that is refused. */
export function misfitFields(state: Inspector, route: Entry, clients: readonly Client[]): Misfit[] {
  const tracer = clients.length > 0 ? tracerOfHandler(state, route) : undefined;
  const fields = tracer ? inputsOf(tracer, bodyHandlerOf(state, route), state.callsAt(route)) : [];
  const bodies = fields.length > 0 ? clients.flatMap((client) => bodiesOf(state, client)).map(fieldsGiven) : [];
  return bodies.flatMap((body) => {
    // A schema of several fields that has none in common is probably another body's.
    const isOfThisBody =
      body.given.size === 0 || fields.length === 1 || fields.some((it) => valueFor(it, body) !== undefined);
    return isOfThisBody ? fields.flatMap((field) => misfitOf(field, body) ?? []) : [];
  });
}

function fieldsGiven({ at, body, sender }: SentBody): Body {
  return { at, given: new Map(sender.evaluator.keys(body).map((key) => [plainField(key), body.get(key) ?? null])) };
}

function valueFor({ names }: InputField, { given }: Body): Value | undefined {
  return names.map((name) => given.get(plainField(name))).find((it) => it !== undefined);
}

function misfitOf(field: InputField, body: Body): Misfit | undefined {
  const {
    names: [subject = ''],
    isRequired,
    values,
  } = field;
  const value = valueFor(field, body);
  if (value === undefined) return isRequired ? { subject, at: body.at } : undefined;
  const options = optionsOf(value);
  // Beside what is not known, a literal is mostly a variable's first value, which is never sent.
  const isLiteral = options.every((it) => typeof it !== 'object');
  const refused = values && isLiteral ? options.find((it) => refuses(values, it)) : undefined;
  return refused === undefined ? undefined : { subject, at: body.at, refused: JSON.stringify(refused) };
}
