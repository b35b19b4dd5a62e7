import { Indexer, type UpdateOptions, type UpdateResult } from '../../indexer/indexer';
import { UserError } from '../../model/errors';
import type { CallOptions } from '../../model/progress';
import type { Project, StateLocation } from '../../model/project';
import { locateProject } from '../../project/locate';
import type { IndexReader } from '../../store/index-reader';
import { createState, findState } from '../../store/location';
import { redactStateIfDue } from './redact-state';

export interface SessionOptions {
  /** The folders of a multi-root workspace. */
  workspaceFolders?: string[];
  /** The process outlives one operation, so the configuration is read again for each. */
  longLived?: boolean;
  /** The host reports changes through `update`, so operations that follow each other closely share one scan. */
  watched?: boolean;
}

const WATCHED_SCAN_INTERVAL_MS = 5000;

interface LocatedProject {
  project: Project;
  configError: UserError | undefined;
}

/** One checkout, open: its project, its state and its index. Operations run in it, and it knows none of them. */
export class Session {
  project: Project;
  /** While the configuration has one, only `doctor` runs. */
  configError: UserError | undefined;
  private location: StateLocation | undefined;
  private indexer: Indexer | undefined;
  private scannedAt = -Infinity;
  /** The last update could not be stored. */
  private isUnsaved = false;
  private lastRevisions: string | undefined;

  protected constructor(
    readonly folder: string,
    private readonly options: SessionOptions,
    { project, configError }: LocatedProject,
  ) {
    this.project = project;
    this.configError = configError;
  }

  /** Undefined until the project is initialized. */
  async findState(): Promise<StateLocation | undefined> {
    if (this.configError) throw this.configError;
    return (this.location ??= await findState(this.project));
  }

  async state(): Promise<StateLocation> {
    const state = await this.findState();
    if (state) return state;
    throw new UserError(
      'not-initialized',
      `${this.project.root} is not initialized.`,
      'Run `ai-context init` there, or "AI Context: Initialize" in the editor.',
    );
  }

  async initialize(options?: Parameters<typeof createState>[1]): Promise<StateLocation> {
    this.close();
    this.location = await createState(this.project, options);
    await redactStateIfDue(this.project, this.location);
    return this.location;
  }

  /** The index of the files as they are on disk now. */
  async index(call: CallOptions = {}): Promise<IndexReader> {
    const isRecent = this.options.watched && performance.now() - this.scannedAt < WATCHED_SCAN_INTERVAL_MS;
    return (isRecent && !this.isUnsaved ? await this.storedIndex() : undefined) ?? (await this.catchUp({}, call)).index;
  }

  /** The index as it was last written, without a look at the files. */
  async storedIndex(): Promise<IndexReader | undefined> {
    return (await this.findState()) && (await this.openIndexer()).stored(this.project);
  }

  /** Brings the index up to date. `changed` is true if it differs from what this engine saw last. */
  async update(options: UpdateOptions = {}, call: CallOptions = {}): Promise<UpdateResult & { changed: boolean }> {
    await this.reloadProject();
    const before = this.lastRevisions;
    const result = await this.catchUp(options, call);
    this.lastRevisions = JSON.stringify(result.index.documents.meta?.revisions);
    return { ...result, changed: this.lastRevisions !== before };
  }

  async openIndexer(): Promise<Indexer> {
    const state = await this.state();
    return (this.indexer ??= new Indexer(state));
  }

  close(): void {
    this.indexer?.close();
    this.indexer = undefined;
  }

  private async catchUp(options: UpdateOptions, call: CallOptions): Promise<UpdateResult> {
    const result = await (await this.openIndexer()).update(this.project, options, call);
    this.isUnsaved = result.isUnsaved ?? false;
    if (!options.changed) this.scannedAt = performance.now();
    return result;
  }

  protected async reloadProject(): Promise<void> {
    if (!this.options.longLived) return;
    const { root } = this.project;
    Object.assign(this, await locate(this.folder, this.options));
    if (this.project.root === root) return;
    this.close();
    this.location = undefined;
  }
}

export async function locate(folder: string, options: SessionOptions): Promise<LocatedProject> {
  let configError: UserError | undefined;
  const project = await locateProject(folder, { ...options, onConfigError: (error) => (configError = error) });
  return { project, configError };
}
