import type { RequestPart, RequestTest } from '../../../../model/surface';

/** For each part, the texts that it may be. A test holds if it does for one of them. */
export type Request = Record<RequestPart, string[]>;

const MAX_REPEATS = 4;
/** Of groups and optional parts. */
const MAX_CHOICES = 24;

export function not(test: RequestTest): RequestTest {
  if (typeof test === 'boolean') return !test;
  if (test === null) return null;
  return 'not' in test ? test.not : { not: test };
}

export function all(tests: RequestTest[]): RequestTest {
  if (tests.includes(false)) return false;
  const open = [...new Set(tests)].filter((it) => it !== true);
  return open.length === 0 ? true : open.length === 1 ? (open[0] ?? null) : { all: open };
}

export function any(tests: RequestTest[]): RequestTest {
  return not(all(tests.map(not)));
}

/** A pattern of the project's is only kept where it is valid, and has few ways to backtrack on a path. */
export function matches(part: RequestPart, pattern: string, flags = ''): RequestTest {
  const operators = pattern.replace(/\\.|\[(\\.|[^\]])*\]/g, 'x');
  const repeatsRepeat = /[*+}|][^()]*\)[*+{]|\)\)[*+{]/.test(operators);
  const count = (text: string, operator: RegExp): number => text.match(operator)?.length ?? 0;
  const isQuick =
    count(operators, /\(\??|\?/g) <= MAX_CHOICES &&
    operators.split('|').every((it) => count(it, /[*+{]/g) <= MAX_REPEATS);
  try {
    const { source, ignoreCase } = new RegExp(pattern, flags);
    return isQuick && !repeatsRepeat ? { part, pattern: source, ...(ignoreCase && { flags: 'i' }) } : { part };
  } catch {
    return { part };
  }
}

/** Null where it depends on more than the request. A list that is not known is taken not to name this request. */
export function holdsFor(test: RequestTest, request: Request): boolean | null {
  if (test === null || typeof test === 'boolean') return test;
  if ('part' in test) {
    const expression = test.pattern === undefined ? undefined : new RegExp(test.pattern, test.flags);
    return request[test.part].some((it) => expression?.test(it));
  }
  const decided = 'not' in test ? not(holdsFor(test.not, request)) : all(test.all.map((it) => holdsFor(it, request)));
  return typeof decided === 'boolean' ? decided : null;
}

/** Whether some request could settle the test so, whatever else it depends on. */
export function mayBe(test: RequestTest, truth: boolean): boolean {
  if (test === null || typeof test === 'boolean') return test === truth;
  if ('part' in test) return true;
  if ('not' in test) return mayBe(test.not, !truth);
  return truth ? test.all.every((it) => mayBe(it, true)) : test.all.some((it) => mayBe(it, false));
}

export function isSettled(test: RequestTest): boolean {
  if (test === null || typeof test === 'boolean') return true;
  if ('part' in test) return test.pattern !== undefined;
  return 'not' in test ? isSettled(test.not) : test.all.every(isSettled);
}
