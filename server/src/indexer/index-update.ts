import { randomUUID } from 'node:crypto';
import type { CodeSource } from '../graph/codebase';
import { affectsResolution } from '../graph/resolution/import-resolver';
import { parserFor } from '../languages/parsers';
import type { CodeFacts } from '../model/code-facts';
import type { DocumentChanges, StoredDocument } from '../model/document-store';
import { type FileKey, fileKey, splitFileKey } from '../model/ids';
import type { CallOptions } from '../model/progress';
import type { PackageInfo, Project } from '../model/project';
import { isManifest } from '../project/packages';
import { readProjectFile } from '../project/read-file';
import type { IndexDocuments } from '../store/index-documents';
import { documentId, type IndexMeta, type IndexPart } from '../store/index-layout';
import { compareText } from '../text/order';
import { BorrowedFiles } from './borrowed-files';
import { type Changes, inputStamp } from './changes';
import { Draft } from './draft';
import { Invalidation } from './invalidation';
import { assemble, linkFiles } from './link-files';
import type { ParsedFile, ParseJob } from './parse-file';
import { parseAll } from './parse-pool';

export interface UpdateCounts {
  /** Files whose content was new. */
  parsed: number;
  linked: number;
  removed: number;
}

const PER_FILE = ['outline', 'code', 'schema', 'links', 'imports', 'findings', 'checked'] as const;

/** Works out the index's next state from a set of changed files. */
export class IndexUpdate {
  readonly counts: UpdateCounts = { parsed: 0, linked: 0, removed: 0 };
  private readonly draft: Draft;
  private readonly invalidation: Invalidation | undefined;
  private readonly packages: Map<FileKey, PackageInfo>;
  private readonly changedParts = new Set<IndexPart>();
  private linksEverything: boolean;
  private needsAssembly = false;
  private inputs: IndexMeta['inputs'];

  constructor(
    private readonly project: Project,
    private readonly base: IndexDocuments | undefined,
    private readonly changes: Changes,
    sink?: (document: StoredDocument) => void,
  ) {
    this.draft = new Draft(base, sink);
    this.invalidation = base && new Invalidation(base);
    this.linksEverything = !base || changes.settingsChanged;
    this.inputs = { ...base?.meta?.inputs };
    const packages = base?.get<PackageInfo[]>(documentId.packages) ?? [];
    this.packages = new Map(packages.map((it) => [fileKey(it.repo, it.path), it]));
  }

  async run(signature: string, call: CallOptions): Promise<DocumentChanges> {
    const { draft, changes, base } = this;
    for (const key of changes.removed) this.remove(key);
    const jobs = changes.touched.map((file): ParseJob => [file, base?.entry(fileKey(file.repo, file.path))]);
    await parseAll(jobs, call, (parsed) => this.accept(parsed));
    if (changes.listing) draft.putIfChanged(documentId.listing, changes.listing);
    if (changes.skipped) draft.putIfChanged(documentId.skipped, changes.skipped);
    const packages = [...this.packages].sort(([a], [b]) => compareText(a, b)).map(([, info]) => info);
    if (draft.putIfChanged(documentId.packages, packages)) {
      this.changedParts.add('packages');
      this.linksEverything = true;
    }

    await this.link(packages, call);
    draft.putIfChanged(documentId.meta, this.nextMeta(signature));
    return draft.finish();
  }

  private remove(key: FileKey): void {
    const wasIndexed = this.draft.file(key) !== undefined;
    this.draft.setEntry(key, undefined);
    this.dropContent(key, PER_FILE);
    this.counts.removed++;
    this.changedParts.add('paths');
    if (wasIndexed) this.invalidation?.appearedOrVanished(key);
  }

  private accept({ entry, documents, manifest }: ParsedFile): void {
    const { draft } = this;
    const { key } = entry;
    const wasIndexed = draft.file(key) !== undefined;
    draft.setEntry(key, entry);
    if (!documents) return;
    const isIndexed = entry.skipped === undefined;
    const before = wasIndexed ? this.base?.readOnce<CodeFacts>(documentId.code(key)) : undefined;
    this.dropContent(key, isIndexed ? ['schema', 'checked'] : PER_FILE);
    for (const document of documents) draft.put(document);
    if (draft.json(documentId.schema(key)) !== undefined) this.needsAssembly = true;
    if (manifest) this.packages.set(key, manifest);
    if (isIndexed) this.counts.parsed++;
    if (wasIndexed !== isIndexed || this.base?.entry(key)?.role !== entry.role) this.changedParts.add('paths');
    if (wasIndexed !== isIndexed) this.invalidation?.appearedOrVanished(key);
    else if (before) this.invalidation?.edited(key, before, this.codeOf(key));
  }

  private dropContent(key: FileKey, parts: readonly (typeof PER_FILE)[number][]): void {
    for (const part of this.base ? parts : []) {
      if (!this.draft.remove(documentId[part](key))) continue;
      if (part === 'schema' || part === 'findings') this.needsAssembly = true;
      if (part === 'imports') this.changedParts.add('imports');
    }
    this.packages.delete(key);
    this.changedParts.add('files').add('symbols');
    const { path } = splitFileKey(key);
    if (affectsResolution(path) || isManifest(path) || key in this.inputs) this.linksEverything = true;
  }

  private async link(packages: PackageInfo[], call: CallOptions): Promise<void> {
    const { draft } = this;
    if (this.linksEverything) this.inputs = {};
    const keys = this.linksEverything ? draft.fileKeys() : [...(this.invalidation?.files ?? [])];
    const hasScripts = keys.some((key) => /\.([cm]?[jt]sx?|vue|svelte)$/i.test(key));
    const parser = hasScripts ? await parserFor('typescript') : undefined;
    const borrowed = parser && new BorrowedFiles(parser, (repo, path) => this.readInput(repo, path));
    const { linked, importsChanged, findingsChanged } = await linkFiles(
      draft,
      this.codeSource(packages, borrowed),
      keys,
      call,
    );
    this.counts.linked = linked;
    if (importsChanged) this.changedParts.add('imports');
    const needsAssembly = findingsChanged || this.needsAssembly || this.linksEverything;
    if (needsAssembly && assemble(draft, packages)) this.changedParts.add('surface');
  }

  private codeSource(packages: PackageInfo[], borrowed: BorrowedFiles | undefined): CodeSource {
    const { project, draft } = this;
    let keys: FileKey[] | undefined;
    return {
      repositories: project.repositories,
      env: project.config.env,
      packages,
      has: (key) => draft.file(key) !== undefined,
      keys: () => (keys ??= draft.fileKeys()),
      code: (key) => this.codeOf(key) ?? borrowed?.code(key),
      borrow: (key) => borrowed?.borrow(key) ?? false,
      read: (repo, path) => this.readInput(repo, path),
    };
  }

  /** Any change to a file that is read this way links everything again. */
  private readInput(repo: string, path: string): string | undefined {
    const key = fileKey(repo, path);
    this.inputs[key] ??= inputStamp(this.project, key);
    return readProjectFile(this.project, repo, path);
  }

  /** Facts wait as text, which costs the garbage collector far less than their objects would. */
  private codeOf(key: FileKey): CodeFacts | undefined {
    const json = this.draft.json(documentId.code(key));
    return json === undefined ? undefined : (JSON.parse(json) as CodeFacts);
  }

  private nextMeta(signature: string): IndexMeta {
    const before = this.base?.meta;
    const revision = randomUUID().slice(0, 8);
    const of = (part: IndexPart): string =>
      before && !this.changedParts.has(part) ? before.revisions[part] : revision;
    return {
      signature,
      env: JSON.stringify(this.project.config.env),
      inputs: this.inputs,
      revisions: {
        paths: of('paths'),
        files: of('files'),
        symbols: of('symbols'),
        imports: of('imports'),
        surface: of('surface'),
        packages: of('packages'),
      },
      updatedAt: before && this.changedParts.size === 0 ? before.updatedAt : new Date().toISOString(),
    };
  }
}
