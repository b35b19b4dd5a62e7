import { UserError } from '../model/errors';

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

export function isMissing(error: unknown): boolean {
  const code = errorCode(error);
  return code === 'ENOENT' || code === 'ENOTDIR';
}

/** A `UserError` where the user can mend what stopped a write to `path`; any other error as it is. */
export function explainWriteError(error: unknown, path: string): unknown {
  const explained = (cause: string, remedy: string): UserError =>
    new UserError('state', `Cannot write ${path}: ${cause}.`, remedy, { cause: error });
  switch (errorCode(error)) {
    case 'ENOSPC':
    case 'EDQUOT':
    case 'EFBIG':
      return explained('the disk is full', 'Free some space and run the command again; nothing was lost.');
    case 'EROFS':
    case 'EACCES':
    case 'EPERM':
      return explained('it is read-only', 'Make it writable; AI_CONTEXT_HOME can move the state to another folder.');
    case 'ENOTDIR':
    case 'EEXIST':
      return explained('a file stands where a folder is needed', 'Move that file away.');
    case 'EISDIR':
      return explained('a folder stands in its place', 'Move that folder away.');
    default:
      return error;
  }
}

/** Whether a write failed for want of permission, as in an agent's sandbox. */
export function isReadOnly(error: unknown): boolean {
  const code = errorCode(error instanceof UserError ? error.cause : error);
  return code === 'EROFS' || code === 'EACCES' || code === 'EPERM';
}

/** For what is only kept to save work later, or for others to read: an answer does not depend on it. */
export function unlessReadOnly(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!isReadOnly(error)) throw error;
  }
}
