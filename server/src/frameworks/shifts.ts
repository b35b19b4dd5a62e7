import { type FileKey, fileKey } from '../model/ids';
import type { Finding } from './api';

/** Old numbers with their new ones. */
type Renumbering = Map<number, number>;

/**
 * Tells whether an edit did nothing to the findings but shift the lines and the calls of the edited files, which is all
 * that most edits do. It must be shown the findings of every file that was linked again, changed or not.
 */
export class Shifts {
  private readonly lines = new Map<FileKey, Renumbering>();
  private readonly calls = new Map<FileKey, Renumbering>();
  private isAllAlike = true;

  constructor(private readonly edited: ReadonlySet<FileKey>) {}

  compare(before: readonly Finding[], after: readonly Finding[]): void {
    this.isAllAlike &&= this.isAlike(before, after, undefined);
  }

  /** For each edited file, all the lines that findings name. Undefined if more has changed. */
  shiftedLines(): ReadonlyMap<FileKey, ReadonlyMap<number, number>> | undefined {
    const isShift = this.isAllAlike && [...this.lines.values(), ...this.calls.values()].every(keepsOrder);
    return isShift ? this.lines : undefined;
  }

  /** A `line` belongs to the nearest object around it that names a file. */
  private isAlike(before: unknown, after: unknown, outer: FileKey | undefined): boolean {
    if (typeof before === 'string' && typeof after === 'string') return this.isAlikeText(before, after);
    if (!isRecord(before) || !isRecord(after)) return before === after;
    const names = Object.keys(before);
    if (names.join() !== Object.keys(after).join()) return false;
    const { repo, path } = before;
    const file = typeof repo === 'string' && typeof path === 'string' ? fileKey(repo, path) : outer;
    return names.every((name) => {
      const [old, now] = [before[name], after[name]];
      const isLine = name === 'line' && typeof old === 'number' && typeof now === 'number';
      return isLine ? this.note(this.lines, file, old, now) : this.isAlike(old, now, file);
    });
  }

  /** `Tracer.identify` names a call `FILE@NUMBER`, and chains such names with `>`. */
  private isAlikeText(before: string, after: string): boolean {
    if (!before.includes('@')) return before === after;
    const [old, now] = [before, after].map((text) => text.split(/@(\d+)/)) as [string[], string[]];
    return (
      old.length === now.length &&
      old.every((part, at) => {
        const file = at % 2 ? old[at - 1]?.split('>').at(-1) : undefined;
        return file && this.edited.has(file) ? this.note(this.calls, file, +part, Number(now[at])) : part === now[at];
      })
    );
  }

  private note(all: Map<FileKey, Renumbering>, file: FileKey | undefined, before: number, after: number): boolean {
    if (file === undefined || !this.edited.has(file)) return before === after;
    const numbers = all.get(file) ?? new Map<number, number>();
    const known = numbers.get(before) ?? after;
    all.set(file, numbers.set(before, after));
    return known === after;
  }
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function keepsOrder(numbers: Renumbering): boolean {
  const sorted = [...numbers].sort(([a], [b]) => a - b).map(([, now]) => now);
  return sorted.every((now, at) => at === 0 || now > (sorted[at - 1] as number));
}
