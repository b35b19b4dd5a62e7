import type { StoredDocument } from '../../model/document-store';
import { clampWeight } from './snapshot-layout';

/** A short-lived process asks for a few keys, and searching the bytes beats building a table. */
const SEARCHES_BEFORE_TABLE = 48;

/** A key as it stands in `keyBytes`, up to its weight. Quotes within a key are escaped, so nothing else can match. */
export function needleFor(key: string): Buffer {
  return Buffer.from(`[${JSON.stringify(key)},`);
}

/** A document of the journal, kept as bytes until it is asked for. */
export class RecentDocument {
  private searches = 0;
  private table: Map<string, number> | undefined;

  constructor(
    readonly json: Buffer,
    /** JSON `[[key, weight], ...]`; empty without keys. */
    readonly keyBytes: Buffer,
  ) {}

  static from({ json, keys = [], weights }: StoredDocument): RecentDocument {
    const table = new Map<string, number>();
    keys.forEach((key, at) => table.set(key, Math.max(table.get(key) ?? 1, clampWeight(weights?.[at]))));
    return new RecentDocument(Buffer.from(json), Buffer.from(table.size > 0 ? JSON.stringify([...table]) : ''));
  }

  weights(): Map<string, number> {
    return (this.table ??= new Map(JSON.parse(this.keyBytes.toString() || '[]') as [string, number][]));
  }

  weightOf(key: string, needle: Buffer): number | undefined {
    if (this.keyBytes.length === 0) return undefined;
    if (this.table || ++this.searches > SEARCHES_BEFORE_TABLE) return this.weights().get(key);
    const found = this.keyBytes.indexOf(needle);
    if (found < 0) return undefined;
    const start = found + needle.length;
    return parseInt(this.keyBytes.toString('latin1', start, start + 5), 10);
  }
}
