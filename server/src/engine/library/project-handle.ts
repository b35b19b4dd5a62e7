import { resolve } from 'node:path';
import { UserError } from '../../model/errors';
import type { CallOptions } from '../../model/progress';
import { Engine } from '../engine';
import { type InputOf, type OperationName, OPERATIONS, type OutputOf } from '../operations';

/** `knowledge.add` is `knowledgeAdd`, and `change-path` is `changePath`. */
type MethodName<Name extends string> = Name extends `${infer Head}.${infer Tail}`
  ? MethodName<`${Head}${Capitalize<Tail>}`>
  : Name extends `${infer Head}-${infer Tail}`
    ? MethodName<`${Head}${Capitalize<Tail>}`>
    : Name;

type Arguments<Name extends OperationName> =
  object extends InputOf<Name>
    ? [input?: InputOf<Name>, call?: CallOptions]
    : [input: InputOf<Name>, call?: CallOptions];

/** Every operation as a method that returns what `--json` prints, for the files as they are at the call. */
export type ProjectHandle = {
  [Name in OperationName as MethodName<Name>]: (...args: Arguments<Name>) => Promise<OutputOf<Name>>;
} & {
  /** The project's root, which may lie above the folder that was opened. */
  readonly root: string;
  run<Name extends OperationName>(name: Name, ...args: Arguments<Name>): Promise<OutputOf<Name>>;
};

/** Finds the project that a folder belongs to. It writes nothing, and needs no closing. */
export async function openProject(root: string): Promise<ProjectHandle> {
  if (typeof root !== 'string' || root === '') {
    throw new UserError('usage', 'No root was given.', "Pass the path of the project's folder.");
  }
  const engine = await Engine.open(resolve(root), { longLived: true });
  const run = (name: string, input: unknown = {}, call: CallOptions = {}): Promise<object> =>
    engine.run(name as OperationName, input as never, call);
  const methods = Object.keys(OPERATIONS).map((name) => [
    name.replace(/[.-](.)/g, (_, letter: string) => letter.toUpperCase()),
    (input?: unknown, call?: CallOptions) => run(name, input, call),
  ]);
  return { ...Object.fromEntries(methods), root: engine.project.root, run };
}
