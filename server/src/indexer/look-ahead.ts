import type { ProjectFiles } from '../graph/resolution/file-tree';
import { ImportResolver } from '../graph/resolution/import-resolver';
import type { FileKey } from '../model/ids';
import type { CallOptions } from '../model/progress';
import type { ParsePool } from './parse-pool';

/**
 * Steers the workers to the files that parsed scripts import, so that the linker finds them ready. It only saves time:
 * it takes every scanned file to be indexed, and what it misses the linker parses itself.
 */
export class LookAhead {
  private readonly resolver: ImportResolver;
  private readonly imports = new Map<FileKey, FileKey[]>();

  constructor(
    private readonly pool: ParsePool,
    { repositories, packages, read }: ProjectFiles,
  ) {
    this.resolver = new ImportResolver({ repositories, packages, read, has: (key) => pool.has(key), keys: () => [] });
  }

  /** The same files, each as soon as it and all that it imports, however indirectly, are parsed (Tarjan's algorithm). */
  async *inTurn(keys: readonly FileKey[], call: CallOptions): AsyncGenerator<FileKey> {
    const wanted = new Set(keys);
    /** A file's place in `open`, while a ring of imports through it may still grow. */
    const places = new Map<FileKey, number>();
    const open: FileKey[] = [];
    const path = [{ place: -1, lowest: -1, rest: keys.toReversed() }];
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const key = step.rest.pop();
      if (key === undefined) {
        path.pop();
        const parent = path.at(-1);
        if (parent && step.lowest < step.place) parent.lowest = Math.min(parent.lowest, step.lowest);
        else if (parent)
          for (const ready of open.splice(step.place)) {
            places.set(ready, Infinity);
            this.steer();
            if (wanted.has(ready)) yield ready;
          }
      } else if (places.has(key)) step.lowest = Math.min(step.lowest, places.get(key) as number);
      else {
        await this.pool.waitFor(key, call, () => this.steer());
        this.steer();
        const place = open.push(key) - 1;
        places.set(key, place);
        path.push({ place, lowest: place, rest: this.imports.get(key) ?? [] });
      }
    }
  }

  private steer(): void {
    for (const [key, specifiers] of this.pool.newImports()) {
      const targets = specifiers.flatMap((it) => this.resolver.resolve({ key, isPython: false }, it).key ?? []);
      this.imports.set(key, targets);
      for (const target of targets) this.pool.hurry(target);
    }
  }
}
