import type * as z from 'zod';
import type { CallOptions } from '../model/progress';
import type { Engine } from './engine';

/** One thing that the product can do. Commands, LSP requests, MCP tools and the reference docs all come from these. */
export interface Operation<Schema extends z.ZodObject = z.ZodObject, Output extends object = object> {
  /** One sentence, for `--help` and the reference. */
  description: string;
  /** Every field has `.describe()`. On the command line `maxTokens` is `--max-tokens`; a default of true gives `--no-x`. */
  input: Schema;
  /** Absent where the operation only serves the editor, a tool or the library. `a.b` is the command `a b`. */
  command?: {
    /** The input's fields that are given without a flag, in order. */
    positionals?: string[];
    example: string;
  };
  /** Whether it changes anything besides the index, which is a cache. */
  writes?: boolean;
  run(engine: Engine, input: z.output<Schema>, call: CallOptions): Promise<Output>;
  /** Markdown that also reads well on a terminal. */
  render(output: Output): string;
  /** `render` gives text to be pasted, so a terminal must not read it as Markdown. */
  plain?: boolean;
  /** What the command prints as it is instead, where the user asked for another program's format. */
  verbatim?(output: Output): string | undefined;
  /** True when the command found problems and exits 1. */
  failed?(output: Output): boolean;
}

export function defineOperation<Schema extends z.ZodObject, Output extends object>(
  operation: Operation<Schema, Output>,
): Operation<Schema, Output> {
  return operation;
}
