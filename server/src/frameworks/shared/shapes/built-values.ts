import {
  arrayOf,
  type Call,
  callBack,
  choice,
  instanceOf,
  is,
  itemsOf,
  known,
  type LibraryKnowledge,
  type ObjectValue,
  optionsOf,
  UNKNOWN,
  type Value,
} from '../../api';
import { option, plainTextsIn } from '../values';
import { ITEM, plainField, type ReplyShape } from './shape';
import { shapeOf } from './value-shapes';

/** A library's function that gives what its callback returns: in a transaction or a span, after retries, from a cache. */
const RUNS_CALLBACK =
  /transaction$|^(wrap|getOrSet|cached?|cachified|(p|with)?retry|(start(Active)?|with)Span|runExclusive)$/i;
const MAKES_MODEL = /^(model_(validate|construct)|from_orm|parse_obj)$/;
const DUMPS_MODEL = /^(dict|model_dump|_asdict)$/;
const DUMPS_ARGUMENT = /^(asdict|jsonable_encoder|instanceToPlain)$/;

type Completion = (shape: ReplyShape) => ReplyShape;

/** What the calls give with which a reply is put together, wherever its rows come from. The linker has no use for that. */
export function builtValues(withColumns: Completion): LibraryKnowledge {
  return {
    resultOf: (call) =>
      isOpaque(call.callee) ? (mapped(call, withColumns) ?? calledBack(call) ?? converted(call)) : undefined,
  };
}

function isOpaque(value: Value | undefined): boolean {
  return optionsOf(known(value ?? null)).every((it) => is(it, 'unknown') || is(it, 'external'));
}

/** `rows.map(present)` gives a list of what `present` returns. So do `Array.from`, Lodash's `map` and Python's. */
function mapped(call: Call, withColumns: Completion): Value | undefined {
  if (!/^(map|flatMap|from)$/.test(call.name ?? '')) return undefined;
  const present = call.args.find((it) => is(it, 'function'));
  const rows = call.args.find((it) => it !== present) ?? call.receiver;
  // The evaluator goes through a list that it knows.
  if (present === undefined || (rows === call.receiver && !isOpaque(rows))) return undefined;
  const row = shapeOf(call.evaluator, rows).fields.get(ITEM);
  const result = callBack(call, present, [row ? valueWith(withColumns(row)) : UNKNOWN]);
  const items =
    call.name === 'flatMap' ? optionsOf(result).flatMap((it) => (is(it, 'array') ? itemsOf(it) : [it])) : [result];
  return arrayOf([], choice(items));
}

/** A spread of it keeps the fields that a query selected. */
function valueWith({ fields, unknownParts }: ReplyShape): Value {
  const get = (name: string): Value | undefined => {
    const inner = fields.get(plainField(name));
    if (inner) return valueWith(inner);
    return unknownParts > 0 ? UNKNOWN : undefined;
  };
  return fields.size > 0 ? { kind: 'object', keys: () => [...fields.keys()], get } : UNKNOWN;
}

function calledBack(call: Call): Value | undefined {
  const { name = '' } = call;
  if (name === 'then' && is(call.at(0), 'function')) return callBack(call, call.at(0), [call.receiver ?? UNKNOWN]);
  // What is summed up keeps the keys that it starts with, and may gain others.
  if (name === 'reduce') return is(call.at(1), 'object') ? choice([call.at(1) ?? null, UNKNOWN]) : undefined;
  const callback = RUNS_CALLBACK.test(name) ? call.args.findLast((it) => is(it, 'function')) : undefined;
  return is(callback, 'function') ? call.evaluator.invoke(callback) : undefined;
}

/** From a model to plain data, or the other way. */
function converted(call: Call): Value | undefined {
  const { name = '', receiver, facts } = call;
  const [first] = call.args;
  if (name === 'omit' && is(first, 'object')) return without(first, plainTextsIn(arrayOf(call.args.slice(1))));
  if (MAKES_MODEL.test(name) && is(receiver, 'class')) return instanceOf(receiver);
  if (/^plainTo(Instance|Class)$/.test(name) && is(first, 'class')) {
    const isStrict = option(call.evaluator, call.at(2), 'excludeExtraneousValues') === true;
    return isStrict ? choice([instanceOf(first), arrayOf([], instanceOf(first))]) : undefined;
  }
  if (facts.keywords?.some(([key]) => key === 'include' || key === 'exclude')) return undefined;
  if (DUMPS_MODEL.test(name) && is(known(receiver ?? null), 'instance')) return receiver;
  return DUMPS_ARGUMENT.test(name) ? first : undefined;
}

function without(object: ObjectValue, names: readonly string[]): Value {
  return {
    kind: 'object',
    get: (name) => (names.includes(name) ? undefined : object.get(name)),
    keys: () => object.keys().filter((name) => !names.includes(name)),
  };
}
