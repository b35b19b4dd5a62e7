import { basename, join } from 'node:path';
import type { DocumentReader, StoredDocument } from '../model/document-store';
import { UserError } from '../model/errors';
import type { Chunk, ChunkRef } from '../model/memory';
import type { StateLocation } from '../model/project';
import { writeFileAtomic } from '../platform/atomic-file';
import { listIfPresent, readTextIfPresent, statIfPresent } from '../platform/files';
import { withLock } from '../platform/lock';
import { matchPatterns, type PathTest } from '../project/exclusions';
import { stateHome } from '../project/registry';
import { CorruptIndexError, DocumentStore } from '../store/working-index/document-store';
import { compareText } from '../text/order';
import { termsOfToken, tokensOf } from '../text/words';
import { chunkPath, formatChunk, parseChunk } from './chunk-file';

/** Documents besides the chunks: each indexed file's stamp, how many are chunks, and which are none. */
const [STAMPS, COUNT, UNREADABLE] = ['#stamps', '#count', '#unreadable'];
const CHANGES_PER_COMMIT = 2000;
/** BM25, against a fixed length in terms, so that a weight never depends on other chunks. */
const [SATURATION, LENGTH_MATTERS, USUAL_LENGTH] = [1.2, 0.6, 200];
export const FULL_WEIGHT = 1000;

export const memoryFolder = ({ recordsDir }: StateLocation): string => join(recordsDir, 'memory');
/** For conversations that took place outside any repository. */
export const outsideFolder = (): string => join(stateHome(), 'memory', 'outside');
export const messageKey = (key: string): string => `=${key}`;
export const codeKey = (repo: string, path: string, symbol = ''): string => `@${repo}:${path}#${symbol}`;

/** One project's chunks, which are the truth, and the index of them, which follows. */
export class Corpus {
  readonly chunksFolder: string;
  /** Files among the chunks that are none. */
  unreadable: string[] = [];
  private readonly store: DocumentStore;
  private reader: DocumentReader | undefined;
  private isIgnored: PathTest | undefined;

  constructor(readonly folder: string) {
    this.chunksFolder = join(folder, 'chunks');
    this.store = new DocumentStore(join(folder, 'index'));
    this.reader = this.store.read();
  }

  get size(): number {
    return Number(this.reader?.get(COUNT) ?? 0);
  }

  lookup(key: string): { id: string; weight: number }[] {
    return this.reader?.lookup(key) ?? [];
  }

  /** Undefined if there is no such chunk, or the ignore file hides it. */
  ref(id: string, { hidden = false } = {}): ChunkRef | undefined {
    const json = id.startsWith('#') ? undefined : this.reader?.get(id);
    const ref = json === undefined ? undefined : (JSON.parse(json) as ChunkRef);
    this.isIgnored ??= this.readIgnoreFile();
    return ref && (hidden || !this.isIgnored(ref.path)) ? ref : undefined;
  }

  /** Newest first. */
  refs(options: { hidden?: boolean } = {}): ChunkRef[] {
    const refs = Object.keys(this.stamps()).flatMap((path) => this.ref(idOf(path), options) ?? []);
    return refs.sort((a, b) => compareText(b.date, a.date) || compareText(a.id, b.id));
  }

  /** By its id, the beginning of its id, or its path. */
  find(name: string, options: { hidden?: boolean } = {}): ChunkRef {
    const id = idOf(name.trim().replaceAll('\\', '/'));
    const exact = this.ref(id, options);
    const [ref, other] = exact ? [exact] : id.length < 4 ? [] : this.refs(options).filter((it) => it.id.startsWith(id));
    if (ref && other) throw new UserError('ambiguous', `Several chunks begin with ${name}.`, 'Give the whole id.');
    if (ref) return ref;
    throw new UserError(
      'not-found',
      `There is no chunk ${name}, or it is hidden.`,
      'Use an id from a search of memory.',
    );
  }

  read(path: string): Chunk | undefined {
    const file = join(this.chunksFolder, path);
    return parseChunk(readTextIfPresent(file) ?? '', idOf(path), file);
  }

  /** The caller holds the lock, and calls `sync` when it is done. */
  write(chunk: Chunk): void {
    writeFileAtomic(join(this.chunksFolder, chunkPath(chunk)), formatChunk(chunk));
  }

  /** The stamp of each indexed file, by its path. */
  stamps(): Record<string, string> {
    return JSON.parse(this.reader?.get(STAMPS) ?? '{}') as Record<string, string>;
  }

  isCurrent(): boolean {
    return JSON.stringify(this.scan()) === (this.reader?.get(STAMPS) ?? '{}');
  }

  /** Brings the index up to date with the files. */
  async sync({ rebuild = false } = {}): Promise<void> {
    if (rebuild || !this.isCurrent()) {
      await withLock(this.folder, () => this.update(rebuild));
    }
    this.unreadable = JSON.parse(this.reader?.get(UNREADABLE) ?? '[]') as string[];
  }

  close(): void {
    this.store.close();
  }

  private readIgnoreFile(): PathTest {
    const patterns = readTextIfPresent(join(this.folder, 'ignore'))?.split('\n') ?? [];
    return matchPatterns(patterns, this.folder, { id: '', root: this.folder });
  }

  private update(rebuild: boolean): void {
    this.reader = this.store.read();
    const [before, now] = [rebuild ? {} : this.stamps(), this.scan()];
    const paths = Object.keys(now);
    let changed = paths.filter((path) => before[path] !== now[path]);
    const isFresh = rebuild || !this.reader || changed.length > Math.max(CHANGES_PER_COMMIT, paths.length / 3);
    const earlier = isFresh ? [] : (JSON.parse(this.reader?.get(UNREADABLE) ?? '[]') as string[]);
    const unreadable = earlier.filter((path) => before[path] === now[path]);
    const totals = (): StoredDocument[] => [
      { id: STAMPS, json: JSON.stringify(now) },
      { id: COUNT, json: String(paths.length - unreadable.length) },
      { id: UNREADABLE, json: JSON.stringify(unreadable) },
    ];
    if (isFresh) return void (this.reader = this.store.replace(this.documents(paths, unreadable, totals)));
    const gone = Object.keys(before).filter((path) => before[path] !== now[path]);
    this.reader = this.store.commit({ put: [], remove: gone.map(idOf) });
    do {
      const some = changed.slice(0, CHANGES_PER_COMMIT);
      changed = changed.slice(CHANGES_PER_COMMIT);
      const put = [...this.documents(some, unreadable, changed.length ? () => [] : totals)];
      this.reader = this.store.commit({ put, remove: [] });
    } while (changed.length);
  }

  private *documents(paths: string[], unreadable: string[], last: () => StoredDocument[]): Generator<StoredDocument> {
    for (const path of paths) {
      const chunk = this.read(path);
      if (chunk) yield documentOf(chunk, path);
      else unreadable.push(path);
    }
    yield* last();
  }

  private scan(inner = '', stamps: Record<string, string> = {}): Record<string, string> {
    for (const name of listIfPresent(join(this.chunksFolder, inner))) {
      const stats = statIfPresent(join(this.chunksFolder, inner, name), { followLinks: false });
      if (stats?.isDirectory()) this.scan(`${inner}${name}/`, stamps);
      else if (stats?.isFile() && name.endsWith('.md')) stamps[inner + name] = `${stats.size} ${stats.mtimeMs}`;
    }
    return stamps;
  }
}

/** Runs `work` on a corpus whose index is current. A damaged index is built again. */
export async function withCorpus<T>(folder: string, work: (corpus: Corpus) => T | Promise<T>): Promise<T> {
  const corpus = new Corpus(folder);
  try {
    await corpus.sync();
    return await work(corpus);
  } catch (error) {
    if (!(error instanceof CorruptIndexError)) throw error;
    await corpus.sync({ rebuild: true });
    return await work(corpus);
  } finally {
    corpus.close();
  }
}

function idOf(path: string): string {
  return basename(path, '.md');
}

function documentOf({ messages, keys, code, ...head }: Chunk, path: string): StoredDocument {
  const counts = new Map<string, number>();
  let length = 0;
  for (const text of [...messages.map((it) => it.text), ...head.files]) {
    for (const token of tokensOf(text)) {
      for (const term of termsOfToken(token)) counts.set(term, (counts.get(term) ?? 0) + 1);
      length++;
    }
  }
  const damping = SATURATION * (1 - LENGTH_MATTERS + (LENGTH_MATTERS * length) / USUAL_LENGTH);
  const marks = new Set([...keys.map(messageKey), ...code.map((it) => codeKey(it.repo, it.path, it.symbol))]);
  return {
    id: head.id,
    json: JSON.stringify({ ...head, path }),
    keys: [...counts.keys(), ...marks],
    weights: [
      ...[...counts.values()].map((n) => Math.ceil((FULL_WEIGHT * n) / (n + damping))),
      ...[...marks].map(() => 1),
    ],
  };
}
