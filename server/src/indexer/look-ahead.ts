import type { ProjectFiles } from '../languages/file-tree';
import { ImportResolver } from '../graph/import-resolver';
import { isScript } from '../languages/file-kinds';
import type { FileKey } from '../model/ids';
import { addToList } from '../model/list-map';
import type { CallOptions } from '../model/progress';
import { NotParsedYet, type ParsePool } from './parse-pool';

/** As in `apps/web`. */
const PACKAGE_DEPTH = 2;

/**
 * Links files while the workers are still parsing scripts, and steers the workers to those that are imported. Its view
 * of imports only decides the order: an attempt that reads a pending script is dropped whole, and made again later.
 */
export class LookAhead {
  private readonly resolver: ImportResolver;
  private readonly named = new Map<string, FileKey | undefined>();
  private readonly ready: FileKey[] = [];
  /** By a pending script, the files that wait for it, each with all that it waits for. */
  private readonly held = new Map<FileKey, [key: FileKey, needs: FileKey[]][]>();

  constructor(
    private readonly pool: ParsePool,
    files: ProjectFiles,
  ) {
    const has = (key: FileKey): boolean => pool.isPending(key) || files.has(key);
    this.resolver = new ImportResolver({ ...files, has, borrow: undefined });
  }

  async linkAll(keys: readonly FileKey[], link: (key: FileKey) => Promise<void>, call: CallOptions): Promise<void> {
    const left = new Set(keys);
    for (const key of keys) if (!isScript(key)) this.ready.push(key);
    for (this.steer(); this.pool.hasPendingScripts; this.steer()) {
      const key = this.ready.shift();
      try {
        await (key === undefined ? this.pool.wait(call) : link(key).then(() => left.delete(key)));
      } catch (error) {
        if (key === undefined || !(error instanceof NotParsedYet)) throw error;
        this.hold(key, [error.key]);
      }
    }
    for (const key of left) await link(key);
  }

  private steer(): void {
    for (const [key, specifiers] of this.pool.newScripts()) {
      for (const [waiting, needs] of this.held.get(key) ?? []) this.hold(waiting, needs);
      this.held.delete(key);
      this.hold(key, this.targetsOf(key, specifiers));
    }
  }

  private targetsOf(key: FileKey, specifiers: string[]): FileKey[] {
    try {
      return specifiers.flatMap((it) => this.targetOf(key, it) ?? []).filter(isScript);
    } catch {
      // The linker will meet the same fault, and report it as that file's.
      return [];
    }
  }

  /** A name that is not relative nearly always means the same throughout a package, and here a guess will do. */
  private targetOf(from: FileKey, specifier: string): FileKey | undefined {
    if (specifier.startsWith('.')) return this.resolver.resolve(from, specifier).key;
    const question = `${from.split('/', PACKAGE_DEPTH).join('/')} ${specifier}`;
    if (!this.named.has(question)) this.named.set(question, this.resolver.resolve(from, specifier).key);
    return this.named.get(question);
  }

  private hold(key: FileKey, needs: FileKey[]): void {
    const missing = needs.filter((it) => this.pool.isPending(it));
    for (const script of missing) this.pool.hurry(script);
    const [first] = missing;
    if (first === undefined) this.ready.push(key);
    else addToList(this.held, first, [key, missing]);
  }
}
