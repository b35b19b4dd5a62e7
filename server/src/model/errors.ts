export type ErrorCode =
  | 'usage'
  | 'not-initialized'
  | 'configuration'
  | 'not-found'
  | 'ambiguous'
  | 'locked'
  | 'state'
  | 'limit'
  | 'refused'
  | 'cancelled';

/** A failure that the user can act on. Hosts show its message without a stack trace. */
export class UserError extends Error {
  constructor(
    readonly code: ErrorCode,
    /** What happened, and where. */
    readonly problem: string,
    /** What to do next. */
    readonly remedy: string,
    options?: ErrorOptions,
  ) {
    super(`${problem} ${remedy}`, options);
    this.name = 'UserError';
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
