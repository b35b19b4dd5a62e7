import type { CodeFacts } from '../model/code-facts';
import type { Parser } from '../model/facts';
import { type FileKey, splitFileKey } from '../model/ids';
import { isTimeout, retriedIfPaused, withinTime } from '../platform/time-limit';

const MAX_CHARACTERS = 100_000;
const PARSE_MS = 2000;

/**
 * Files that are not indexed, because git ignores them or they are build output, and that an import leads to. Only
 * those of nothing but constants, types and re-exports are read; generated code, such as an ORM's client, stays a library.
 */
export class BorrowedFiles {
  private readonly files = new Map<FileKey, CodeFacts | undefined>();

  constructor(
    private readonly parser: Parser,
    private readonly read: (repo: string, path: string) => string | undefined,
  ) {}

  /** Whether there is such a file, and it may be read. */
  borrow(key: FileKey): boolean {
    if (!this.files.has(key)) this.files.set(key, this.parse(key));
    return this.code(key) !== undefined;
  }

  code(key: FileKey): CodeFacts | undefined {
    return this.files.get(key);
  }

  private parse(key: FileKey): CodeFacts | undefined {
    const { repo, path } = splitFileKey(key);
    const text = this.read(repo, path);
    if (text === undefined || text.length > MAX_CHARACTERS) return undefined;
    try {
      const { code } = retriedIfPaused(PARSE_MS, () => withinTime(PARSE_MS, () => this.parser.parse(path, text)));
      const isPlain = code?.calls.length === 0 && code.classes.every(({ isInterface }) => isInterface);
      return isPlain && code.scopes.every(({ returns }) => returns.length === 0) ? code : undefined;
    } catch (error) {
      if (isTimeout(error) || error instanceof RangeError) return undefined;
      throw error;
    }
  }
}
