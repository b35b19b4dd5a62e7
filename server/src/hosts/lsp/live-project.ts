import { Engine } from '../../engine/engine';
import { loadOperation, type OperationName } from '../../engine/operations';
import { type WatchList, watchListOf } from '../../engine/session/watch-list';
import { messageOf, UserError } from '../../model/errors';
import type { CallOptions } from '../../model/progress';
import { unlessAborted } from '../../platform/abort';
import { count } from '../../text/plural';
import { ChangeFeed } from '../change-feed';
import { keepLauncher } from './agent-launcher';
import type { Channel } from './channel';
import type { Problem } from './diagnostics';
import { EditorPaths } from './editor-paths';
import { IdleWork } from './idle-work';
import { findConfigProblem, findProblems } from './problems';
import type { ServerState, Settings } from './protocol';

/** The workspace's project, kept fresh for as long as the editor is open. */
export class LiveProject {
  private opening?: Promise<Engine>;
  private watchList: WatchList = { folders: [], stamp: '' };
  private state?: ServerState;
  /** The kinds are found at different times. */
  private problems: Record<'records' | 'documents' | 'scope' | 'review', Problem[]> = {
    records: [],
    documents: [],
    scope: [],
    review: [],
  };
  /** Set where an answer may have changed although no file did. */
  private mustPublish = false;
  private readonly stopped = new AbortController();
  private readonly paths: EditorPaths;
  private readonly feed: ChangeFeed;
  private readonly idle: IdleWork;

  constructor(
    private readonly folders: string[],
    settings: Settings,
    private readonly channel: Channel,
  ) {
    this.paths = new EditorPaths(folders);
    this.feed = new ChangeFeed({
      update: (paths) => this.update(paths),
      folders: () => this.watchList.folders,
      log: (message) => channel.log(message),
    });
    this.idle = new IdleWork(
      () => this.engine(),
      settings,
      channel,
      () => this.republish(),
      (found) => this.showProblems(found, this.state?.roots ?? {}),
    );
  }

  /** Without paths, anything may have changed. */
  noteChange(paths?: string[]): void {
    if (paths) this.idle.postponeReview();
    this.feed.note(paths?.map((path) => this.paths.toEngine(path)));
    void this.feed.flush();
  }

  configure(settings: Settings): void {
    this.idle.configure(settings);
  }

  async run(name: OperationName, input: object, call: CallOptions): Promise<object> {
    // The update ahead may be long, or wait for the lock; a cancelled request need not see it out.
    await unlessAborted(this.feed.flush(), call.signal);
    const output = await (await this.engine()).run(name, input as never, call);
    if (await changesAnswers(name, input)) await this.republish();
    return output;
  }

  close(): void {
    this.stopped.abort();
    this.feed.close();
    this.idle.cancel();
  }

  private republish(): Promise<void> {
    this.mustPublish = true;
    this.feed.note();
    return this.feed.flush();
  }

  /** A failure, such as a mistake in the configuration, is not kept: the next call tries again. */
  private engine(): Promise<Engine> {
    const options = { workspaceFolders: this.folders, longLived: true, watched: true };
    return (this.opening ??= Engine.open(this.folders[0]!, options).catch((error: unknown) => {
      this.opening = undefined;
      throw error;
    }));
  }

  private async update(paths?: string[]): Promise<boolean> {
    const progress = this.channel.progress();
    try {
      const engine = await this.engine();
      const call = { signal: this.stopped.signal, onProgress: progress.report };
      const { changed, parsed } = await engine.update({ changed: paths }, call);
      const before = this.watchList.stamp;
      this.watchList = await watchListOf(engine, this.watchList);
      if (parsed > 0) this.channel.log(`Parsed ${count(parsed, 'file')}.`);
      if (changed || this.state?.phase === 'failed') this.idle.postpone();
      if (changed || this.mustPublish || this.watchList.stamp !== before || this.state?.phase !== 'ready')
        await this.publish(engine);
      return changed;
    } catch (error) {
      if (!this.stopped.signal.aborted) this.fail(error);
      return false;
    } finally {
      progress.end();
    }
  }

  private async publish(engine: Engine): Promise<void> {
    this.mustPublish = false;
    const roots = Object.fromEntries(
      engine.project.repositories.map(({ id, root }) => [id, this.paths.toEditor(root)]),
    );
    const { problems, staleCount } = await findProblems(engine);
    this.showProblems({ records: problems }, roots);
    this.idle.postponeScope();
    if (this.state?.phase !== 'ready') keepLauncher(this.channel);
    const isEmpty = !(await engine.index()).files().some(({ role }) => role === 'source');
    this.setState({ phase: 'ready', roots, staleCount, isEmpty });
  }

  private showProblems(found: Partial<LiveProject['problems']>, roots: Record<string, string>): void {
    this.problems = { ...this.problems, ...found };
    this.channel.diagnostics.publish(Object.values(this.problems).flat(), roots);
  }

  private fail(error: unknown): void {
    const uninitialized = error instanceof UserError && error.code === 'not-initialized';
    const [phase, problem] = uninitialized ? (['uninitialized'] as const) : (['failed', messageOf(error)] as const);
    // With nothing to watch, the feed tries again every few seconds.
    this.watchList = { folders: [], stamp: '' };
    this.idle.cancel();
    if (this.state?.phase === phase && this.state.problem === problem) return;
    if (!uninitialized) this.channel.logError(error);
    const mistake = findConfigProblem(error, this.folders[0]!);
    const records = mistake ? [mistake.problem] : [];
    this.showProblems({ records, documents: [], scope: [], review: [] }, mistake ? { root: mistake.root } : {});
    this.setState({ phase, problem, roots: {}, staleCount: 0 });
  }

  private setState(state: Omit<ServerState, 'revision'>): void {
    this.state = { ...state, revision: (this.state?.revision ?? 0) + 1, pid: process.pid };
    this.channel.state(this.state);
  }
}

/** Views ask again after such an operation, so none that a view itself asks may count, as Doctor without `fix`. */
async function changesAnswers(name: OperationName, input: { fix?: unknown }): Promise<boolean> {
  if (name === 'doctor') return input.fix === true;
  return name === 'refresh' || name === 'reset' || (await loadOperation(name)).writes === true;
}
