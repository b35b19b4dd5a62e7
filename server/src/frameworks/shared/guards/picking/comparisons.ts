import { pathToRegexp } from 'path-to-regexp';
import type { Expr } from '../../../../model/code-facts';
import type { RequestPart, RequestTest } from '../../../../model/surface';
import { escapePattern } from '../../../../text/patterns';
import {
  type Call,
  type Evaluator,
  type Frame,
  is,
  keysOf,
  known,
  optionsOf,
  plainText,
  type Value,
} from '../../../api';
import { callNamed } from '../../values';
import { isRequest, partIn } from './request-parts';
import { any, matches, not } from './request-test';

/** Where a text must stand in another, as what comes before it and after it in a pattern. */
type Anchors = readonly [before: string, after: string];

const WHOLE: Anchors = ['^', '$'];
const AT_START: Anchors = ['^', ''];
const ANYWHERE: Anchors = ['', ''];
const ANCHORS_OF_METHOD = new Map<string, Anchors>([
  ['startswith', AT_START],
  ['endswith', ['', '$']],
  ['includes', ANYWHERE],
]);
const ANCHORS_OF_PYTHON_SEARCH = new Map([
  ['match', AT_START],
  ['fullmatch', WHOLE],
  ['search', ANYWHERE],
]);

/** The items of a list or a set, with a null where there may be more. An empty one is filled later. */
export function listedIn(value: Value | undefined): Value[] {
  const held = known(value ?? null);
  const made = callNamed(held, 'Set', 'set', 'frozenset', 'tuple');
  if (made) return listedIn(made.at(0));
  if (!is(held, 'array')) return [held];
  return held.rest !== undefined || held.items.length === 0 ? [...held.items, null] : held.items;
}

/** A part is one of some texts, or matches one of some regular expressions. */
export function isAmong(part: RequestPart, values: Value[], [before, after]: Anchors = WHOLE): RequestTest {
  const flags = part === 'method' ? 'i' : '';
  // Routes are named with one slash before their path and none after it, however they are written and compared.
  const start = before === '^' && /path/i.test(part) ? '^/?' : before;
  return any(
    values.flatMap(optionsOf).map((value) => {
      if (is(value, 'pattern')) return matches(part, value.source, value.flags);
      const text = after === '$' ? plainText(value)?.replace(/(?<=.)\/$/, '') : plainText(value);
      return text === undefined ? { part } : matches(part, start + escapePattern(text) + after, flags);
    }),
  );
}

/** A path in the syntax of Next.js's matchers. */
export function fitsMatcher(matcher: Value | undefined): RequestTest {
  try {
    const text = plainText(matcher);
    // What repeats a whole segment matches the same as any rest of the path, and cannot backtrack.
    const plain = text?.replace(/\/:\w+\*/g, '{/(.*)}?').replace(/\/:\w+\+/g, '/(.+)');
    return plain === undefined ? isAmong('path', [matcher ?? null]) : matches('path', pathToRegexp(plain).source);
  } catch {
    return { part: 'path' };
  }
}

/** `left == right`. Undefined where that is no comparison of a part of the request. */
export function equality(evaluator: Evaluator, left: Expr, right: Expr, frame: Frame): RequestTest | undefined {
  const other = (): Value => known(evaluator.evaluate(right, frame));
  const part = partIn(evaluator, left, frame);
  // A route that is requested has a name.
  if (part) return other() === null ? false : isAmong(part, [other()]);
  const search = callIn(evaluator, left, frame);
  if (search?.name === 'indexOf' && other() === 0) return textTest(search, AT_START);
  if (search && other() === -1) {
    const found = textTest(search, ANYWHERE) ?? listTest(search);
    return found === undefined ? undefined : not(found);
  }
  const segment = segmentIn(evaluator, left, frame);
  return segment && isAmong(segment.part, [other()], segment.anchors);
}

/** Python's `item in collection`, and `collection[item]`. */
export function membership(evaluator: Evaluator, item: Expr, collection: Expr, frame: Frame): RequestTest | undefined {
  const searched = partIn(evaluator, collection, frame);
  if (searched) return isAmong(searched, [evaluator.evaluate(item, frame)], ANYWHERE);
  const part = partIn(evaluator, item, frame);
  const subject = part ? { part, anchors: WHOLE } : segmentIn(evaluator, item, frame);
  if (!subject) return undefined;
  const held = known(evaluator.evaluate(collection, frame));
  return isAmong(subject.part, is(held, 'object') ? keysOf(evaluator, held) : listedIn(held), subject.anchors);
}

/** What a method of a text, a list or a regular expression says of a part of the request. */
export function methodTest(call: Call): RequestTest | undefined {
  const { name = '', callee } = call;
  const anchors = ANCHORS_OF_METHOD.get(name.toLowerCase());
  if (is(callee, 'external') && callee.package === 're') return pythonSearch(call);
  if (is(callee, 'external') && callee.path === 'createRouteMatcher()')
    return isRequest(call.at(0)) ? any(listedIn(callee.call?.at(0)).map(fitsMatcher)) : undefined;
  if (name === 'match') return textTest(call, ANYWHERE);
  if (name === 'test' || name === 'exec') {
    const part = partIn(call.evaluator, call.facts.args[0], call.frame);
    return part && searchWith(part, call.receiver);
  }
  return (anchors && textTest(call, anchors)) ?? (/^(includes|has)$/.test(name) ? listTest(call) : undefined);
}

function textTest(call: Call, anchors: Anchors): RequestTest | undefined {
  const part = partIn(call.evaluator, receiverOf(call), call.frame);
  return part && isAmong(part, listedIn(call.at(0)), anchors);
}

function listTest(call: Call): RequestTest | undefined {
  return membership(call.evaluator, call.facts.args[0] ?? null, receiverOf(call), call.frame);
}

function searchWith(part: RequestPart, expression: Value | undefined): RequestTest {
  const made = callNamed(expression, 'RegExp');
  const source = plainText(made?.at(0));
  return source === undefined ? isAmong(part, [expression ?? null]) : matches(part, source, plainText(made?.at(1)));
}

/** `re.match(pattern, path)`, and the same of a compiled pattern. */
function pythonSearch(call: Call): RequestTest | undefined {
  const compiling = callNamed(call.receiver, 'compile');
  const [before, after] = ANCHORS_OF_PYTHON_SEARCH.get(call.name ?? '') ?? [];
  const part = partIn(call.evaluator, call.facts.args[compiling ? 0 : 1], call.frame);
  const source = plainText((compiling ?? call).at(0));
  if (!part || before === undefined || source === undefined) return undefined;
  return matches(part, `${before}(?:${source.replaceAll('(?P<', '(?<')})${after}`);
}

/** `path.split('/')[1]`. */
function segmentIn(
  evaluator: Evaluator,
  expr: Expr,
  frame: Frame,
): { part: RequestPart; anchors: Anchors } | undefined {
  const read = valueOfLocal(expr, frame);
  if (typeof read !== 'object' || read?.kind !== 'index') return undefined;
  const [split, position] = [callIn(evaluator, read.object, frame), evaluator.evaluate(read.key, frame)];
  if (split?.name !== 'split' || split.at(0) !== '/' || typeof position !== 'number' || position < 0) return undefined;
  const part = partIn(evaluator, receiverOf(split), frame);
  return part && { part, anchors: [`^${'[^/]*/'.repeat(position)}`, '(/|$)'] };
}

function receiverOf({ facts: { callee } }: Call): Expr {
  return typeof callee === 'object' && callee?.kind === 'member' ? callee.object : null;
}

export function callIn(evaluator: Evaluator, expr: Expr, frame: Frame): Call | undefined {
  const made = valueOfLocal(expr, frame);
  return typeof made === 'object' && made?.kind === 'call' ? evaluator.callAt(frame, made.index) : undefined;
}

/** What a variable of a function was set to. Anything else stays as it is. */
export function valueOfLocal(expr: Expr, frame: Frame): Expr {
  const binding = typeof expr === 'number' ? frame.file.code.bindings[expr] : undefined;
  return binding && binding.scope !== 0 ? (binding.value ?? null) : expr;
}
