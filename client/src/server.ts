import * as vscode from 'vscode';
import { LanguageClient, RevealOutputChannelOn, State, TransportKind } from 'vscode-languageclient/node';
import type {
  ClientNotifications,
  InitializationOptions,
  InputOf,
  OperationName,
  OutputOf,
  ReviewOutcome,
  RunParams,
  RunResult,
  ServerNotifications,
  ServerState,
} from '../../server/src/hosts/lsp/protocol';
import { readSettings } from './settings';

/** The server's state, or why there is no server. */
export interface ProjectState extends Omit<ServerState, 'phase'> {
  phase: ServerState['phase'] | 'no-folder' | 'untrusted' | 'starting' | 'stopped';
}

export interface RunOptions {
  token?: vscode.CancellationToken;
  onProgress?: (message: string) => void;
}

const NO_PROJECT = { revision: 0, roots: {}, staleCount: 0 };

/** The language server's process and the typed way to it. */
export class Server implements vscode.Disposable {
  state: ProjectState = { ...NO_PROJECT, phase: 'starting' };
  private readonly stateChanged = new vscode.EventEmitter<ProjectState>();
  private readonly activity = new vscode.EventEmitter<string | undefined>();
  readonly onDidChangeState = this.stateChanged.event;
  /** What the server is doing on its own, or undefined when it has finished. */
  readonly onActivity = this.activity.event;
  private readonly reviewed = new vscode.EventEmitter<void>();
  readonly onDidReview = this.reviewed.event;
  /** Absent until the first review has ended. */
  review?: ReviewOutcome;
  private client?: LanguageClient;
  private starting = Promise.resolve();
  private readonly progressListeners = new Map<number, (message: string) => void>();
  private nextProgressId = 0;

  constructor(
    private readonly module: string,
    private readonly log: vscode.LogOutputChannel,
    private readonly workspaceState: vscode.Memento,
  ) {}

  /** Starts the server for the workspace as it is now, in place of any that runs. */
  restart(): Promise<void> {
    this.starting = this.starting
      .then(() => this.start())
      .catch((error: unknown) => {
        this.log.error('The language server did not start.', error);
        this.setState({ ...NO_PROJECT, phase: 'stopped' });
      });
    return this.starting;
  }

  async run<Name extends OperationName>(
    name: Name,
    input: InputOf<Name>,
    options?: RunOptions,
  ): Promise<OutputOf<Name>> {
    return (await this.request<Name>({ name, input }, options)).output;
  }

  /** The output together with the operation's own Markdown. */
  async render<Name extends OperationName>(
    name: Name,
    input: InputOf<Name>,
    options?: RunOptions,
  ): Promise<Required<RunResult<Name>>> {
    return (await this.request<Name>({ name, input, render: true }, options)) as Required<RunResult<Name>>;
  }

  notify<Method extends keyof ClientNotifications>(method: Method, params: ClientNotifications[Method]): void {
    if (this.client?.isRunning()) this.client.sendNotification(method, params).catch((error) => this.log.warn(error));
  }

  sendSettings(): void {
    this.notify('aiContext/settings', readSettings(this.workspaceState));
  }

  async stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    await client
      ?.dispose()
      .catch((error: unknown) => this.log.warn('The language server did not stop in time.', error));
  }

  dispose(): void {
    this.stateChanged.dispose();
    this.activity.dispose();
    this.reviewed.dispose();
  }

  private async request<Name extends OperationName>(
    params: RunParams,
    options: RunOptions = {},
  ): Promise<RunResult<Name>> {
    await this.starting;
    if (this.state.phase === 'untrusted') throw new Error('Trust this workspace to let AI Context read it.');
    if (this.state.phase === 'no-folder') throw new Error('Open a folder first.');
    if (!this.client || this.state.phase === 'stopped') {
      throw new Error('The language server has stopped. Run "AI Context: Restart Server".');
    }
    const progressId = this.nextProgressId++;
    if (options.onProgress) this.progressListeners.set(progressId, options.onProgress);
    const message = options.onProgress ? { ...params, progressId } : params;
    try {
      return await (options.token
        ? this.client.sendRequest('aiContext/run', message, options.token)
        : this.client.sendRequest('aiContext/run', message));
    } finally {
      this.progressListeners.delete(progressId);
    }
  }

  private async start(): Promise<void> {
    await this.stop();
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
    const phase = folders.length === 0 ? 'no-folder' : vscode.workspace.isTrusted ? 'starting' : 'untrusted';
    this.setState({ ...NO_PROJECT, phase });
    if (phase !== 'starting') return;
    this.client = this.createClient(folders.map(({ uri }) => uri.fsPath));
    await this.client.start();
  }

  /** The client starts a crashed server again, unless it crashes five times in three minutes. */
  private createClient(folders: string[]): LanguageClient {
    const client = new LanguageClient(
      'aiContext',
      'AI Context',
      { module: this.module, transport: TransportKind.ipc },
      {
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: (): InitializationOptions => ({ folders, settings: readSettings(this.workspaceState) }),
      },
    );
    client.onNotification('aiContext/state', (state: ServerNotifications['aiContext/state']) => {
      if (client === this.client) this.setState(state);
    });
    client.onNotification('aiContext/progress', ({ id, message }: ServerNotifications['aiContext/progress']) => {
      if (id === undefined) this.activity.fire(message);
      else if (message) this.progressListeners.get(id)?.(message);
    });
    client.onNotification('aiContext/review', (outcome: ServerNotifications['aiContext/review']) => {
      this.review = outcome;
      this.reviewed.fire();
    });
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client || newState === State.Running) return;
      this.activity.fire(undefined);
      this.setState({ ...NO_PROJECT, phase: newState === State.Starting ? 'starting' : 'stopped' });
    });
    return client;
  }

  private setState(state: ProjectState): void {
    this.state = state;
    this.stateChanged.fire(state);
  }
}
