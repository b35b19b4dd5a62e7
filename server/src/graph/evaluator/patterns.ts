import type { Call } from './call';
import { argumentList } from './frame';
import { HOLE, knownPrefix, textsOf } from './text';
import { is, type PatternValue, UNKNOWN, type Value } from './values';

const MAX_TEXT = 100;
const MAX_REPEATS = 2;
const MAX_BRANCHES = 6;

/** Settles `/^https?:/.test(url)` and the like by the pattern's first letter, and nothing more. */
export function testPattern(pattern: Value | undefined, text: Value | undefined): Value {
  const source = is(pattern, 'pattern') && !pattern.source.includes('|') ? pattern.source : '';
  const wanted = /^\^(?:\\(\/)|([a-z]))(?![?*{])/i.exec(source)?.slice(1).join('');
  const actual = typeof text === 'string' ? knownPrefix(text).charAt(0) : '';
  return wanted && actual && wanted.toLowerCase() !== actual.toLowerCase() ? false : UNKNOWN;
}

/** What `text.replace(/…/, …)` gives. Undefined where the pattern is not known, or might take long. */
export function replacedByPattern(text: string, call: Call): string | undefined {
  const [pattern, replacement] = call.args;
  const expression = is(pattern, 'pattern') && text.length <= MAX_TEXT ? quickExpression(pattern) : undefined;
  if (!expression) return undefined;
  const onlyText = (value: Value | undefined): string => {
    const [only = HOLE, ...others] = textsOf(value);
    return others.length === 0 ? only : HOLE;
  };
  if (!is(replacement, 'function')) return text.replace(expression, onlyText(replacement));
  let round = 0;
  return text.replace(expression, (...found: unknown[]) => {
    const groups = found.map((it) => (typeof it === 'string' ? it : UNKNOWN));
    return onlyText(call.evaluator.invoke(replacement, argumentList(groups), call, `#${round++}`));
  });
}

/** A pattern of the project's is only run where it has few ways to backtrack. */
function quickExpression({ source, flags }: PatternValue): RegExp | undefined {
  const operators = source.replace(/\\[^\dk]|\[(\\.|[^\]])*\]|\(\?/g, 'x');
  const count = (operator: RegExp): number => operators.match(operator)?.length ?? 0;
  const isQuick = !/\)[*+{]|\\/.test(operators) && count(/[*+{]/g) <= MAX_REPEATS && count(/[?|]/g) <= MAX_BRANCHES;
  try {
    return isQuick ? new RegExp(source, flags) : undefined;
  } catch {
    return undefined;
  }
}
