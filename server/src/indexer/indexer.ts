import type { DocumentChanges, DocumentReader } from '../model/document-store';
import type { CallOptions } from '../model/progress';
import type { Project, StateLocation } from '../model/project';
import { isReadOnly } from '../platform/file-errors';
import { withLock } from '../platform/lock';
import { appendHistory } from '../store/history';
import { IndexDocuments } from '../store/index-documents';
import { claimIndexFolder, indexFolder } from '../store/index-folder';
import { INDEX_LAYOUT } from '../store/index-layout';
import { IndexReader } from '../store/index-reader';
import { readManifest } from '../store/manifest';
import { OverlayReader } from '../store/overlay-reader';
import { CorruptIndexError, DocumentStore } from '../store/working-index/document-store';
import { REDACTION_VERSION } from '../text/redact';
import { type FileChanges, findChanges, isEmpty, savedFiles } from './file-changes';
import { Draft } from './draft';
import type { UpdateCounts } from './index-update';

export interface UpdateOptions {
  /** Absolute paths of the only files that need a look. Anything but a plain save falls back to a scan. */
  changed?: readonly string[];
  /** Starts from nothing. The old index serves readers until the new one replaces it. */
  rebuild?: boolean;
}

export interface UpdateResult extends UpdateCounts {
  index: IndexReader;
  /** The state is read-only, so this index is in memory alone. */
  isUnsaved?: true;
}

/** Keeps one checkout's working index equal to what a fresh run over its files would give. */
export class Indexer {
  private store: DocumentStore;
  private folder: string;
  private reader: IndexReader | undefined;

  constructor(private readonly state: StateLocation) {
    this.folder = indexFolder(state.stateDir);
    this.store = new DocumentStore(this.folder);
  }

  /** The index as it was last written, however far behind; undefined if there is no usable one. */
  stored(project: Project): IndexReader | undefined {
    try {
      const documents = this.store.read();
      if (!documents) return undefined;
      if (this.reader?.version !== documents.version) this.reader = new IndexReader(new IndexDocuments(documents));
      return this.reader.documents.meta?.signature === signatureOf(project) ? this.reader : undefined;
    } catch (error) {
      if (error instanceof CorruptIndexError) return undefined;
      throw error;
    }
  }

  async update(project: Project, options: UpdateOptions, call: CallOptions): Promise<UpdateResult> {
    try {
      return await this.catchUp(project, options, call);
    } catch (error) {
      if (!(error instanceof CorruptIndexError) || options.rebuild) throw error;
      return this.catchUp(project, { rebuild: true }, call);
    }
  }

  /** Adds documents that were worked out from `index`, unless the index has moved on since. */
  amend(project: Project, index: IndexReader, changes: DocumentChanges): Promise<IndexReader | undefined> {
    return withLock(this.state.stateDir, () =>
      this.stored(project) === index ? this.commit(index, changes) : undefined,
    );
  }

  /** The ids of the repositories that the stored index was built for; undefined if there is none. */
  indexedRepositories(): string[] | undefined {
    return this.storedSignature()?.[2].map(([id]) => id);
  }

  /** Whether there is an index with no damage in it. It reads every byte. */
  verify(): boolean {
    return this.store.verify();
  }

  close(): void {
    this.store.close();
  }

  private storedSignature(): Signature | undefined {
    const documents = this.store.read();
    const signature = documents && new IndexDocuments(documents).meta?.signature;
    return signature ? (JSON.parse(signature) as Signature) : undefined;
  }

  private claimFolder(): void {
    let layout: number | undefined;
    try {
      layout = this.storedSignature()?.[0];
    } catch (error) {
      if (!(error instanceof CorruptIndexError)) throw error;
    }
    const folder = claimIndexFolder(this.state.stateDir, layout);
    if (folder !== this.folder) this.store = new DocumentStore((this.folder = folder));
  }

  private async catchUp(
    project: Project,
    { changed, rebuild }: UpdateOptions,
    call: CallOptions,
  ): Promise<UpdateResult> {
    const changesSince = async (index: IndexReader | undefined): Promise<FileChanges> =>
      (changed && index && savedFiles(project, index.documents, changed)) ?? findChanges(project, index?.documents);
    const seen = rebuild ? undefined : this.stored(project);
    if (!seen) call.onProgress?.({ phase: 'scan', done: 0, total: 0 });
    let changes = await changesSince(seen);
    if (seen && isEmpty(changes)) return { index: seen, parsed: 0, linked: 0, removed: 0 };

    const write = async (): Promise<UpdateResult> => {
      // The manifest of a newer release is refused before anything of its state is replaced.
      readManifest(this.state.stateDir);
      if (!seen) this.claimFolder();
      // Another writer may have done the work while we waited.
      const base = rebuild ? undefined : this.stored(project);
      if (base !== seen) changes = await changesSince(base);
      const { index, ...counts } = await this.apply(project, base, changes, call);
      if (!base || counts.parsed + counts.removed > 0)
        appendHistory(this.state, { event: base ? 'index-updated' : 'index-built', ...counts });
      return { index, ...counts };
    };
    return withLock(this.state.stateDir, write, { signal: call.signal }).catch(async (error: unknown) => {
      // A rebuild is asked for to change what is stored.
      if (!isReadOnly(error) || rebuild) throw error;
      return this.applyInMemory(project, seen, await findChanges(project, seen?.documents), call);
    });
  }

  /** Where the state is read-only, each answer pays for all that has changed since it was last written. */
  private async applyInMemory(
    project: Project,
    base: IndexReader | undefined,
    changes: FileChanges,
    call: CallOptions,
  ): Promise<UpdateResult> {
    const { IndexUpdate } = await import('./index-update');
    const nothing: DocumentReader = { version: '', get: () => undefined, lookup: () => [] };
    const documents = base?.documents ?? new IndexDocuments(nothing);
    const draft = new Draft(documents);
    const counts = await new IndexUpdate(project, draft, changes).run(signatureOf(project), call);
    const index = new IndexReader(new IndexDocuments(new OverlayReader(documents.reader, draft.finish())));
    return { index, isUnsaved: true, ...counts };
  }

  private async apply(
    project: Project,
    base: IndexReader | undefined,
    changes: FileChanges,
    call: CallOptions,
  ): Promise<UpdateResult> {
    const { IndexUpdate } = await import('./index-update');
    if (base) {
      const draft = new Draft(base.documents);
      const counts = await new IndexUpdate(project, draft, changes).run(signatureOf(project), call);
      return { index: this.commit(base, draft.finish()), ...counts };
    }
    let counts!: UpdateCounts;
    const documents = await this.store.replaceGradually(async (sink) => {
      const draft = new Draft(sink);
      counts = await new IndexUpdate(project, draft, changes).run(signatureOf(project), call);
      call.onProgress?.({ phase: 'save', done: 0, total: 0 });
      draft.finish();
    });
    return { index: (this.reader = new IndexReader(new IndexDocuments(documents))), ...counts };
  }

  private commit(base: IndexReader, changes: DocumentChanges): IndexReader {
    const ids = [...changes.put.map(({ id }) => id), ...changes.remove];
    if (ids.length === 0) return base;
    return (this.reader = new IndexReader(base.documents.after(this.store.commit(changes), ids)));
  }
}

type Signature = [layout: number, redaction: number, repositories: [id: string, root: string][], exclude: string[]];

/** A change to `exclude:` rebuilds, since a file that is merely removed stays in the snapshot's bytes. */
function signatureOf({ repositories, config }: Project): string {
  const roots = repositories.map(({ id, root }): [string, string] => [id, root]);
  return JSON.stringify([INDEX_LAYOUT, REDACTION_VERSION, roots, config.exclude] satisfies Signature);
}
