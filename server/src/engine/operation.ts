import type * as z from 'zod';
import { UserError } from '../model/errors';
import type { CallOptions } from '../model/progress';
import type { Session } from './session';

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
  run(session: Session, input: z.output<Schema>, call: CallOptions): Promise<Output>;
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

/** Runs one operation as a step of another. */
export function runOperation<Schema extends z.ZodObject, Output extends object>(
  operation: Operation<Schema, Output>,
  session: Session,
  input: z.input<Schema>,
  call: CallOptions,
): Promise<Output> {
  return operation.run(session, validate('this operation', operation.input, input), call);
}

export function validate<Schema extends z.ZodObject>(
  operation: string,
  schema: Schema,
  input: unknown,
): z.output<Schema> {
  const result = schema.safeParse(input ?? {}, {
    error: (issue) =>
      issue.code === 'too_small' && issue.origin !== 'number' && issue.minimum === 1 ? 'it is empty' : undefined,
  });
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) =>
    path.length ? `${path.join('.')}: ${message}` : message,
  );
  const fields = Object.keys(schema.shape).join(', ');
  throw new UserError(
    'usage',
    `Wrong input for ${operation}: ${problems.join('; ')}.`,
    `It takes ${fields || 'no input'}.`,
  );
}
