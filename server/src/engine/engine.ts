import { UserError } from '../model/errors';
import type { CallOptions } from '../model/progress';
import type { Project, StateLocation } from '../model/project';
import { Indexer, type UpdateOptions, type UpdateResult } from '../indexer/indexer';
import { locateProject } from '../project/locate';
import type { IndexReader } from '../store/index-reader';
import { createState, findState } from '../store/location';
import { CorruptIndexError } from '../store/working-index/document-store';
import { type InputOf, loadOperation, type OperationName, type OutputOf } from './operations';
import { redactStateIfDue } from './redact-state';
import { validate } from './validate';

export interface EngineOptions {
  /** The folders of a multi-root workspace. */
  workspaceFolders?: string[];
  /** The process outlives one operation, so the configuration is read again for each. */
  longLived?: boolean;
  /** The host reports changes through `update`, so operations that follow each other closely share one scan. */
  watched?: boolean;
}

const WATCHED_SCAN_INTERVAL_MS = 5000;

/** One checkout, open for operations. Every host talks to the product through this. */
export class Engine {
  private location: StateLocation | undefined;
  private indexer: Indexer | undefined;
  private scannedAt = -Infinity;
  private lastRevisions: string | undefined;

  private constructor(
    readonly folder: string,
    private readonly options: EngineOptions,
    public project: Project,
    /** A mistake in the configuration. While there is one, only `doctor` runs. */
    public mistake: UserError | undefined,
  ) {}

  /** `folder` is any folder inside the project. Nothing is written. */
  static async open(folder: string, options: EngineOptions = {}): Promise<Engine> {
    return new Engine(folder, options, ...(await locate(folder, options)));
  }

  /** Validates the input and runs the operation. */
  async run<Name extends OperationName>(
    name: Name,
    input: InputOf<Name>,
    call: CallOptions = {},
  ): Promise<OutputOf<Name>> {
    const operation = await loadOperation(name);
    const checked = validate(name, operation.input, input);
    await this.reloadProject();
    if (this.mistake && name !== 'doctor') throw this.mistake;
    const state = this.mistake ? undefined : await this.findState().catch(() => undefined);
    const wasRedacted = state !== undefined && (await redactStateIfDue(this.project, state));
    try {
      const output = (await operation.run(this, checked, call)) as OutputOf<Name>;
      if (wasRedacted) await this.flushViews(call);
      return output;
    } catch (error) {
      if (!(error instanceof CorruptIndexError)) throw error;
      // Damage shows only when the damaged part is read, and operations read before they write.
      await this.update({ rebuild: true }, call);
      return (await operation.run(this, checked, call)) as OutputOf<Name>;
    }
  }

  /** Undefined until the project is initialized. */
  async findState(): Promise<StateLocation | undefined> {
    if (this.mistake) throw this.mistake;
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
    return (isRecent ? await this.storedIndex() : undefined) ?? (await this.catchUp({}, call)).index;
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

  /** Writes the JSON views of the index. A long-lived host calls it when idle. */
  async flushViews(call: CallOptions = {}): Promise<void> {
    const { publish } = await import('./publish');
    await publish(this, await this.index(call), call);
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
    if (!options.changed) this.scannedAt = performance.now();
    return result;
  }

  private async reloadProject(): Promise<void> {
    if (!this.options.longLived) return;
    const { root } = this.project;
    [this.project, this.mistake] = await locate(this.folder, this.options);
    if (this.project.root === root) return;
    this.close();
    this.location = undefined;
  }
}

async function locate(folder: string, options: EngineOptions): Promise<[Project, UserError | undefined]> {
  let mistake: UserError | undefined;
  const project = await locateProject(folder, { ...options, onMistake: (error) => (mistake = error) });
  return [project, mistake];
}
