import { join } from 'node:path';
import { isScript } from '../languages/file-kinds';
import type { DocumentChanges } from '../model/document-store';
import type { CallOptions } from '../model/progress';
import type { Project, StateLocation } from '../model/project';
import { asBulkWork } from '../platform/engine-tuning';
import { withLock } from '../platform/lock';
import { VERSION } from '../platform/version';
import { appendHistory } from '../store/history';
import { IndexDocuments } from '../store/index-documents';
import { INDEX_LAYOUT } from '../store/index-layout';
import { IndexReader } from '../store/index-reader';
import { readManifest } from '../store/manifest';
import { CorruptIndexError, DocumentStore } from '../store/working-index/document-store';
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
}

const BULK_FILES = 100;

/** Keeps one checkout's working index equal to what a fresh run over its files would give. */
export class Indexer {
  private readonly store: DocumentStore;
  private reader: IndexReader | undefined;

  constructor(private readonly state: StateLocation) {
    this.store = new DocumentStore(join(state.stateDir, 'working-index'));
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
    const documents = this.store.read();
    const signature = documents && new IndexDocuments(documents).meta?.signature;
    return signature ? (JSON.parse(signature) as Signature)[2].map(([id]) => id) : undefined;
  }

  /** Whether there is an index with no damage in it. It reads every byte. */
  verify(): boolean {
    return this.store.verify();
  }

  close(): void {
    this.store.close();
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
      // Another writer may have done the work while we waited.
      const base = rebuild ? undefined : this.stored(project);
      if (base !== seen) changes = await changesSince(base);
      const run = (): Promise<UpdateResult> => this.apply(project, base, changes, call);
      const files = changes.touched.length;
      // Its code cache is only valid before V8's flags are changed.
      if (files > BULK_FILES && changes.touched.some(({ path }) => isScript(path)))
        await (await import('../languages/parsers')).parserFor('typescript');
      const { index, ...counts } = await (files > BULK_FILES ? asBulkWork(files, run) : run());
      if (!base || counts.parsed + counts.removed > 0)
        appendHistory(this.state, { event: base ? 'index-updated' : 'index-built', ...counts });
      return { index, ...counts };
    };
    return withLock(this.state.stateDir, write, { signal: call.signal });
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

type Signature = [layout: number, version: string, repositories: [id: string, root: string][], exclude: string[]];

/** A change to `exclude:` rebuilds, since a file that is merely removed stays in the snapshot's bytes. */
function signatureOf({ repositories, config }: Project): string {
  const roots = repositories.map(({ id, root }): [string, string] => [id, root]);
  return JSON.stringify([INDEX_LAYOUT, VERSION, roots, config.exclude] satisfies Signature);
}
