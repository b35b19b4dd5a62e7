import { randomUUID } from 'node:crypto';
import type { DocumentChanges, DocumentReader, Posting } from '../model/document-store';
import { addToList } from '../model/list-map';
import { compareText } from '../text/order';

/** A state of the index with changes laid over it, in memory alone. */
export class OverlayReader implements DocumentReader {
  readonly version = randomUUID();
  /** Undefined marks a removal. */
  private readonly changed = new Map<string, string | undefined>();
  private postings: Map<string, Posting[]> | undefined;

  constructor(
    private readonly base: DocumentReader,
    private readonly changes: DocumentChanges,
  ) {
    for (const id of changes.remove) this.changed.set(id, undefined);
    for (const { id, json } of changes.put) this.changed.set(id, json);
  }

  get(id: string): string | undefined {
    return this.changed.has(id) ? this.changed.get(id) : this.base.get(id);
  }

  lookup(key: string): Posting[] {
    const kept = this.base.lookup(key).filter(({ id }) => !this.changed.has(id));
    const added = (this.postings ??= this.postingsOfChanges()).get(key) ?? [];
    return [...kept, ...added].sort((a, b) => compareText(a.id, b.id));
  }

  private postingsOfChanges(): Map<string, Posting[]> {
    const postings = new Map<string, Posting[]>();
    for (const { id, keys = [], weights } of this.changes.put)
      keys.forEach((key, at) => addToList(postings, key, { id, weight: weights?.[at] ?? 1 }));
    return postings;
  }
}
