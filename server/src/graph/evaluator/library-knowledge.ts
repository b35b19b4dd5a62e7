import type { CodeFile } from '../code-file';
import type { Call } from './call';
import type { Evaluator } from './evaluator';
import type { Frame } from './frame';
import type { ExternalValue, InstanceValue, Value } from './values';

/** What a framework can tell the evaluator. Undefined leaves a question to the next one. */
export interface LibraryKnowledge {
  /** What any call gives, such as a configuration service's `get`. It is asked first, and for every call. */
  resultOf?: (call: Call) => Value | undefined;
  /** What a call of a package's function gives, where that is more than an opaque value. */
  libraryResult?: (call: Call, callee: ExternalValue) => Value | undefined;
  /** What a name means that a file uses without declaring or importing it. */
  globalValue?: (use: { evaluator: Evaluator; file: CodeFile }, name: string) => Value | undefined;
  /** What a library passes for a parameter of a function that it calls. `frame` is that function's. */
  parameterValue?: (use: { evaluator: Evaluator; frame: Frame }, index: number) => Value | undefined;
  /** What a member of a package's value is, where the project put something there. */
  libraryMember?: (use: { evaluator: Evaluator; object: ExternalValue }, name: string) => Value | undefined;
  /** What a member of one of the project's objects is, where a package declares it or is inherited from: a row's relation. */
  inheritedMember?: (
    use: { evaluator: Evaluator; instance: InstanceValue; declared: ExternalValue },
    name: string,
  ) => Value | undefined;
  /** What a member is that an object literal of this file lacks, where the project fills it as it starts. */
  absentMember?: (use: { evaluator: Evaluator; file: CodeFile }, name: string) => Value | undefined;
  /** What a loop over a package's value goes through, such as the rows of a query. */
  libraryItem?: (collection: ExternalValue) => Value | undefined;
  /** Whether a package's value stands for an object of the project's, so that a call on it counts as unresolved. */
  isProxy?: (value: ExternalValue) => boolean;
}

/** The answers of several frameworks as one. */
export function combine(all: readonly LibraryKnowledge[]): Required<LibraryKnowledge> {
  const results = all.flatMap(({ resultOf }) => resultOf ?? []);
  const libraryResults = all.flatMap(({ libraryResult }) => libraryResult ?? []);
  const globals = all.flatMap(({ globalValue }) => globalValue ?? []);
  const parameters = all.flatMap(({ parameterValue }) => parameterValue ?? []);
  const members = all.flatMap(({ libraryMember }) => libraryMember ?? []);
  const inherited = all.flatMap(({ inheritedMember }) => inheritedMember ?? []);
  const absent = all.flatMap(({ absentMember }) => absentMember ?? []);
  const items = all.flatMap(({ libraryItem }) => libraryItem ?? []);
  return {
    libraryItem: (collection) => firstAnswer(items, collection, undefined),
    globalValue: (use, name) => firstAnswer(globals, use, name),
    parameterValue: (use, index) => firstAnswer(parameters, use, index),
    libraryMember: (use, name) => firstAnswer(members, use, name),
    inheritedMember: (use, name) => firstAnswer(inherited, use, name),
    absentMember: (use, name) => firstAnswer(absent, use, name),
    resultOf: (call) => firstAnswer(results, call, undefined),
    libraryResult: (call, callee) => (callee.package === '' ? undefined : firstAnswer(libraryResults, call, callee)),
    isProxy: (value) => all.some(({ isProxy }) => isProxy?.(value)),
  };
}

function firstAnswer<A, B>(rules: ((a: A, b: B) => Value | undefined)[], a: A, b: B): Value | undefined {
  for (const rule of rules) {
    const answer = rule(a, b);
    if (answer !== undefined) return answer;
  }
  return undefined;
}
