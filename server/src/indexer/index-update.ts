import { randomUUID } from 'node:crypto';
import { Codebase } from '../graph/codebase';
import { isScript, isTestPath } from '../languages/file-kinds';
import { parserFor } from '../languages/parsers';
import type { CodeFacts } from '../model/code-facts';
import { type FileKey, fileKey } from '../model/ids';
import type { CallOptions } from '../model/progress';
import type { PackageInfo, Project } from '../model/project';
import { asBulkWork } from '../platform/engine-tuning';
import type { ScannedFile } from '../project/scan';
import type { IndexDocuments } from '../store/index-documents';
import {
  documentId,
  FILE_PARTS,
  type FileEntry,
  type FilePart,
  type IndexMeta,
  type IndexPart,
} from '../store/index-layout';
import { compareText } from '../text/order';
import { type FileChanges, linkSettingsOf } from './file-changes';
import { Draft } from './draft';
import { Invalidation } from './invalidation';
import { linkFiles } from './link-files';
import { affectLinks, changedSubpaths } from './manifest-changes';
import { isPlainText, type ParsedFile, type ParseJob } from './parse-file';
import { ParsePool } from './parse-pool';
import { projectCode } from './project-code';
import { SurfaceUpdate } from './surface-update';

export interface UpdateCounts {
  /** Files whose content was new. */
  parsed: number;
  linked: number;
  removed: number;
}

/** Works out the index's next state, in a draft, from a set of changed files. */
export class IndexUpdate {
  private readonly counts: UpdateCounts = { parsed: 0, linked: 0, removed: 0 };
  private readonly base: IndexDocuments | undefined;
  private readonly invalidation: Invalidation | undefined;
  private readonly surface: SurfaceUpdate;
  private readonly packages: Map<FileKey, PackageInfo>;
  private readonly changedParts = new Set<IndexPart>();
  private linksEverything: boolean;
  private inputs: IndexMeta['inputs'];

  constructor(
    private readonly project: Project,
    private readonly draft: Draft,
    private readonly changes: FileChanges,
  ) {
    const base = (this.base = draft.base);
    this.invalidation = base && new Invalidation(base);
    this.surface = new SurfaceUpdate(draft, new Set(changes.touched.map(({ repo, path }) => fileKey(repo, path))));
    this.linksEverything = !base || changes.settingsChanged;
    this.inputs = { ...base?.meta?.inputs };
    const packages = base?.get<PackageInfo[]>(documentId.packages) ?? [];
    this.packages = new Map(packages.map((it) => [fileKey(it.repo, it.path), it]));
  }

  async run(signature: string, call: CallOptions): Promise<UpdateCounts> {
    const { touched } = this.changes;
    // The parser's code cache is only valid before V8's flags are changed.
    if (touched.some(({ path }) => isScript(path))) await parserFor('typescript');
    return asBulkWork(touched.length, () => this.apply(signature, call));
  }

  private async apply(signature: string, call: CallOptions): Promise<UpdateCounts> {
    const { draft, changes, base } = this;
    for (const key of changes.removed) this.remove(key);
    const jobs = inParsingOrder(changes.touched).map((file): ParseJob => [
      file,
      base?.entry(fileKey(file.repo, file.path)),
    ]);
    const pool = new ParsePool(jobs, (parsed) => this.accept(parsed));
    try {
      // A first index links every file anyway, so it can begin while the workers are still parsing.
      await pool.finish(call, !base && pool.hasWorkers ? (path) => !isScript(path) && !isPlainText(path) : undefined);
      await this.link(pool, call);
      await pool.finish({ signal: call.signal });
    } finally {
      pool.stop();
    }
    if (changes.listing) draft.putIfChanged(documentId.listing, changes.listing);
    if (changes.skipped) draft.putIfChanged(documentId.skipped, changes.skipped);
    draft.putIfChanged(documentId.meta, this.nextMeta(signature));
    return this.counts;
  }

  private remove(key: FileKey): void {
    const wasIndexed = this.draft.file(key) !== undefined;
    this.draft.setEntry(key, undefined);
    this.dropContent(key, FILE_PARTS);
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
    // It was looked for on disk, for an import that led nowhere. From now on its importers depend on it in the index.
    if (isIndexed && isScript(key)) delete this.inputs[key];
    this.dropContent(key, isIndexed ? ['schema', 'checked'] : FILE_PARTS);
    for (const document of documents) draft.put(document);
    if (draft.json(documentId.schema(key)) !== undefined) this.surface.needsAssembly();
    if (manifest) this.packages.set(key, manifest);
    if (isIndexed) this.counts.parsed++;
    if (wasIndexed !== isIndexed || this.base?.entry(key)?.role !== entry.role) this.changedParts.add('paths');
    if (wasIndexed !== isIndexed) this.invalidation?.appearedOrVanished(key);
    else if (before) this.invalidation?.edited(key, before, draft.readOnce(documentId.code(key)));
  }

  private dropContent(key: FileKey, parts: readonly FilePart[]): void {
    if (this.base && parts.includes('findings')) this.surface.setFindings(key, []);
    for (const part of this.base ? parts : []) {
      if (!this.draft.remove(documentId[part](key))) continue;
      if (part === 'schema') this.surface.needsAssembly();
      if (part === 'imports') this.changedParts.add('imports');
    }
    this.packages.delete(key);
    this.changedParts.add('files').add('symbols');
    if (key in this.inputs || resolverSettingsIn(this.base?.entry(key)) !== resolverSettingsIn(this.draft.file(key)))
      this.linksEverything = true;
  }

  private async link(pool: ParsePool, call: CallOptions): Promise<void> {
    const { project, draft, surface } = this;
    const packages = [...this.packages].sort(([a], [b]) => compareText(a, b)).map(([, info]) => info);
    if (draft.putIfChanged(documentId.packages, packages)) {
      this.changedParts.add('packages');
      const before = this.base?.get<PackageInfo[]>(documentId.packages) ?? [];
      this.linksEverything ||= affectLinks(before, packages, draft.fileKeys());
      for (const subpath of changedSubpaths(before, packages)) this.invalidation?.leadsElsewhere(subpath);
      surface.needsAssembly();
    }
    if (this.linksEverything) {
      this.inputs = {};
      surface.needsAssembly();
    }
    const outdated = this.linksEverything ? draft.fileKeys() : this.outdatedFiles(packages, pool);
    const parsed = outdated.filter((key) => this.changes.linksOnly?.has(key) ?? true);
    const keys = [...parsed.sort(), ...pool.pendingKeys.filter(isScript)];
    const parser = keys.some(isScript) ? await parserFor('typescript') : undefined;
    const source = projectCode({
      project,
      draft,
      packages,
      pool,
      parser,
      inputs: this.inputs,
      contents: this.changes.contents,
    });
    const { linked, importsChanged } = await asBulkWork(keys.length, () =>
      linkFiles(draft, source, { keys, pool }, surface, call),
    );
    this.counts.linked = linked;
    if (importsChanged) this.changedParts.add('imports');
    if (surface.finish(packages)) this.changedParts.add('surface');
  }

  private outdatedFiles(packages: readonly PackageInfo[], pool: ParsePool): FileKey[] {
    const { project, base, invalidation } = this;
    if (!base || !invalidation) return [];
    const { contents } = this.changes;
    const codeIn = (draft: Draft): Codebase =>
      new Codebase(projectCode({ project, draft, packages, pool, parser: undefined, inputs: {}, contents }));
    return invalidation.outdatedFiles(codeIn(new Draft(base)), codeIn(this.draft));
  }

  private nextMeta(signature: string): IndexMeta {
    const before = this.base?.meta;
    const revision = randomUUID().slice(0, 8);
    const of = (part: IndexPart): string =>
      before && !this.changedParts.has(part) ? before.revisions[part] : revision;
    return {
      signature,
      settings: linkSettingsOf(this.project),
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

function resolverSettingsIn(entry: FileEntry | undefined): string | undefined {
  return entry?.skipped === undefined ? entry?.resolverSettings : undefined;
}

/** As the linker needs them: scripts, then tests, which nothing imports. Other files even out the threads at the end. */
function inParsingOrder(files: readonly ScannedFile[]): ScannedFile[] {
  const groups: ScannedFile[][] = [[], [], []];
  for (const file of files) groups[isScript(file.path) ? Number(isTestPath(file.path)) : 2]?.push(file);
  return groups.flat();
}
