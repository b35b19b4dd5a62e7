import type * as z from 'zod';
import { UserError } from '../model/errors';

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
