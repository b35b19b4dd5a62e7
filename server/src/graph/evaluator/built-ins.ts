import type { Call } from './call';
import { truthOf } from './conditions';
import { argumentList } from './frame';
import { storedIn } from './maps';
import { indexOf, isEnvironment, isMap, itemInLoop, itemOf, keysOf, memberOf, typeArgumentsOf } from './members';
import { HOLE, joinTexts, plainText } from './text';
import { testPattern } from './patterns';
import { textMethod } from './text-methods';
import {
  arrayOf,
  type ArrayValue,
  choice,
  type ExternalValue,
  type FunctionValue,
  is,
  itemsOf,
  known,
  optionsOf,
  UNKNOWN,
  type Value,
} from './values';

const MAX_MAPPED = 200;

/** The result of a method of a string, list, dictionary, function or promise; undefined for any other call. */
export function builtInResult(call: Call): Value | undefined {
  const { receiver } = call;
  const name = receiver === undefined ? undefined : call.name;
  if (receiver === undefined || name === undefined) return undefined;
  const results = optionsOf(known(receiver)).map((option) => methodResult(option, name, call));
  return results.every((result) => result === undefined)
    ? undefined
    : choice(results.filter((result) => result !== undefined));
}

function methodResult(receiver: Value, name: string, call: Call): Value | undefined {
  // Python's comprehensions read as `map`, whatever they go through.
  const isComprehension = name === 'map' && call.file.semantics.hasDictionaries;
  if (isComprehension && !is(receiver, 'array') && is(call.at(0), 'function'))
    return arrayOf([], callBack(call, call.at(0), [itemInLoop(call.evaluator, receiver)], '#'));
  if (is(receiver, 'external')) return externalMethod(receiver, name, call);
  if (is(known(call.callee), 'function')) return undefined;
  if (name === 'then') return callBack(call, call.at(0), [receiver]);
  if (name === 'catch' || name === 'finally') return receiver;
  if (typeof receiver === 'string') return textMethod(receiver, name, call);
  if (is(receiver, 'pattern')) return name === 'test' ? testPattern(receiver, call.at(0)) : UNKNOWN;
  if (is(receiver, 'array')) return listMethod(receiver, name, call);
  if (is(receiver, 'unknown'))
    return receiver.env && /^(replace|trim|r?strip|toString)$/.test(name) ? receiver : undefined;
  if (is(receiver, 'object'))
    return call.file.semantics.hasDictionaries ? dictionaryMethod(receiver, name, call) : undefined;
  if (!is(receiver, 'function')) return undefined;
  if (name === 'bind') return boundBy(call, receiver);
  if (name === 'call') return call.evaluator.invoke(receiver, argumentList(call.args.slice(1)), call);
  return name === 'apply' ? call.evaluator.invoke(receiver) : undefined;
}

/** A function with the arguments of `call`, from the second on, filled in. */
export function boundBy(call: Call, target: FunctionValue): FunctionValue {
  return call.count > 1 || call.facts.keywords ? { ...target, boundBy: call } : target;
}

/** What a function that `call` was given returns. */
export function callBack(call: Call, callback: Value | undefined, args: Value[], round?: string): Value {
  return is(callback, 'function') ? call.evaluator.invoke(callback, argumentList(args), call, round) : UNKNOWN;
}

/** The parts of a text that was just split stand in known places. Other lists may hold items that are only possible. */
function methodOfParts(parts: Value[], name: string, call: Call): Value | undefined {
  const positions = call.args.filter((it) => typeof it === 'number');
  if (positions.length < call.count) return undefined;
  if (name === 'slice') return arrayOf(parts.slice(...positions));
  if (name === 'reverse') return arrayOf(parts.toReversed());
  const position = name === 'at' ? positions[0] : name === 'shift' ? 0 : name === 'pop' ? -1 : undefined;
  return position === undefined ? undefined : parts.at(position);
}

function isJustSplit({ facts: { callee }, evaluator, frame }: Call): boolean {
  const object = typeof callee === 'object' && callee?.kind === 'member' ? callee.object : null;
  const maker =
    typeof object === 'object' && object?.kind === 'call' ? evaluator.callAt(frame, object.index) : undefined;
  if (maker?.name === 'split') return plainText(maker.receiver) !== undefined;
  return (maker?.name === 'slice' || maker?.name === 'reverse') && isJustSplit(maker);
}

function listMethod(list: ArrayValue, name: string, call: Call): Value {
  const exact = isJustSplit(call) ? methodOfParts(list.items, name, call) : undefined;
  if (exact !== undefined) return exact;
  switch (name) {
    case 'map':
    case 'flatMap': {
      if (list.items.length > MAX_MAPPED) return arrayOf([], UNKNOWN);
      const items = list.items.map((item, at) => callBack(call, call.at(0), [item, at], `#${at}`));
      const rest = list.rest === undefined ? undefined : callBack(call, call.at(0), [list.rest, UNKNOWN], '#');
      return name === 'map' ? arrayOf(items, rest) : flatten(arrayOf(items, rest));
    }
    case 'filter': {
      const isRefused = (item: Value, at: number): boolean =>
        plainText(item) !== undefined &&
        list.items.length <= MAX_MAPPED &&
        truthOf(callBack(call, call.at(0), [item, UNKNOWN], `#${at}`)) === false;
      return arrayOf(
        list.items.filter((item, at) => item !== null && item !== '' && !isRefused(item, at)),
        list.rest,
      );
    }
    case 'slice':
    case 'sort':
    case 'toSorted':
    case 'reverse':
    case 'toReversed':
    case 'values':
    case 'copy':
      return list;
    case 'flat':
      return flatten(list);
    case 'concat':
      return flatten(arrayOf([list, ...call.args]));
    case 'find':
    case 'findLast':
    case 'at':
    case 'pop':
    case 'shift':
      return itemOf(list);
    case 'entries':
      return arrayOf(
        list.items.map((item, at) => arrayOf([at, item])),
        list.rest === undefined ? undefined : arrayOf([UNKNOWN, list.rest]),
      );
    case 'includes': {
      const [wanted, texts] = [plainText(call.at(0)), list.items.map(plainText)];
      // An empty list is one that is filled later.
      return wanted === undefined || texts.length === 0 || list.rest !== undefined || texts.includes(undefined)
        ? UNKNOWN
        : texts.includes(wanted);
    }
    case 'some': {
      if (list.rest !== undefined || list.items.length === 0 || list.items.length > MAX_MAPPED) return UNKNOWN;
      const truths = list.items.map((item, at) => truthOf(callBack(call, call.at(0), [item, at], `#${at}`)));
      return truths.includes(true) || (truths.includes(undefined) ? UNKNOWN : false);
    }
    case 'reduce':
      return reduced(list, call);
    case 'join':
      return list.rest === undefined ? choice(joinTexts(list.items, plainText(call.at(0)) ?? ',')) : HOLE;
    default:
      return UNKNOWN;
  }
}

/** Only text is worked out. An item that is not known takes one more round, which leaves its holes. */
function reduced({ items, rest }: ArrayValue, call: Call): Value {
  const start = call.at(1);
  if (typeof start !== 'string' || items.length > MAX_MAPPED) return UNKNOWN;
  const all = rest === undefined ? items : [...items, rest];
  return all.reduce<Value>((text, item, at) => callBack(call, call.at(0), [text, item, at], `#${at}`), start);
}

function flatten({ items, rest }: ArrayValue): ArrayValue {
  const rests = [...items, ...(rest === undefined ? [] : [rest])].flatMap((item, at) => {
    if (at === items.length) return is(item, 'array') ? itemsOf(item) : [item];
    return is(item, 'array') && item.rest !== undefined ? [item.rest] : [];
  });
  return arrayOf(
    items.flatMap((item) => (is(item, 'array') ? item.items : [item])),
    rests.length ? choice(rests) : undefined,
  );
}

/** `Object.keys(x)` and its kin, and the same methods of a Python dictionary. */
export function enumerate(call: Call, object: Value, part: string): Value {
  const keys = keysOf(call.evaluator, object);
  const pick = (key: Value, value: () => Value): Value =>
    part === 'keys' ? key : part === 'values' ? value() : arrayOf([key, value()]);
  if (keys.length === 0)
    return arrayOf(
      [],
      pick(UNKNOWN, () => indexOf(call.evaluator, object, UNKNOWN)),
    );
  return arrayOf(keys.map((key) => pick(key, () => memberOf(call.evaluator, object, key))));
}

function dictionaryMethod(dictionary: Value, name: string, call: Call): Value | undefined {
  if (name === 'keys' || name === 'values' || name === 'items') return enumerate(call, dictionary, name);
  if (name !== 'get' && name !== 'pop') return undefined;
  return indexOf(call.evaluator, dictionary, call.at(0) ?? UNKNOWN) ?? call.at(1) ?? null;
}

/** An environment variable's value: from the configuration, or else the default that the call gives. */
export function environmentResult(call: Call): Value {
  const name = plainText(call.at(0));
  const value = name === undefined ? UNKNOWN : call.evaluator.environment(name);
  return typeof value === 'string' ? value : (call.argument('default', 1) ?? value);
}

function externalMethod(receiver: ExternalValue, name: string, call: Call): Value | undefined {
  if (name === 'get' && isEnvironment(receiver)) return environmentResult(call);
  if (name === 'bind' && call.count === 1 && !call.file.semantics.hasDictionaries && isMethodOf(receiver, call.at(0)))
    return receiver;
  // What a request's own storage holds is told by its type.
  if (/^(contextvars get|(node:)?async_hooks getStore)$/.test(`${receiver.package} ${name}`))
    return typeArgumentsOf(receiver)[0];
  if (receiver.package !== '') return undefined;
  const [key = UNKNOWN, value = UNKNOWN] = /(Map|Set)(<>|\(\))$/.test(receiver.path) ? typeArgumentsOf(receiver) : [];
  if (!isMap(receiver)) return name === 'values' && key !== UNKNOWN ? arrayOf([], key) : undefined;
  if (name === 'get') return storedOrDeclared(storedIn(receiver, call), value);
  if (name === 'entries') return arrayOf([], arrayOf([key, value]));
  return name === 'values' || name === 'keys' ? arrayOf([], name === 'keys' ? key : value) : undefined;
}

/** A declared type says more than a value of which nothing is known. */
function storedOrDeclared(stored: Value | undefined, declared: Value): Value {
  const isTelling = is(known(stored ?? null), 'external') || declared === UNKNOWN;
  return stored !== undefined && isTelling ? stored : declared;
}

/** `client.get.bind(client)`. A library's own `bind` is given something else. */
function isMethodOf({ parent }: ExternalValue, holder: Value | undefined): boolean {
  return is(holder, 'external') && parent?.path === holder.path && parent.package === holder.package;
}
