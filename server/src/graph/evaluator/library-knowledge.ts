import type { Call } from './call';
import type { ExternalValue, Value } from './values';

/** What a framework can tell the evaluator. Undefined leaves a question to the next one. */
export interface LibraryKnowledge {
  /** What any call gives, such as a configuration service's `get`. It is asked first, and for every call. */
  resultOf?: (call: Call) => Value | undefined;
  /** What a call of a package's function gives, where that is more than an opaque value. */
  libraryResult?: (call: Call, callee: ExternalValue) => Value | undefined;
  /** Whether a package's value stands for an object of the project's, so that a call on it counts as unresolved. */
  isProxy?: (value: ExternalValue) => boolean;
}

/** The answers of several frameworks as one. */
export function combine(all: readonly LibraryKnowledge[]): Required<LibraryKnowledge> {
  const results = all.flatMap(({ resultOf }) => resultOf ?? []);
  const libraryResults = all.flatMap(({ libraryResult }) => libraryResult ?? []);
  return {
    resultOf: (call) => firstAnswer(results, call, undefined),
    libraryResult: (call, callee) => (callee.package === '' ? undefined : firstAnswer(libraryResults, call, callee)),
    isProxy: (value) => all.some(({ isProxy }) => isProxy?.(value)),
  };
}

function firstAnswer<T>(
  rules: ((call: Call, about: T) => Value | undefined)[],
  call: Call,
  about: T,
): Value | undefined {
  for (const rule of rules) {
    const answer = rule(call, about);
    if (answer !== undefined) return answer;
  }
  return undefined;
}
