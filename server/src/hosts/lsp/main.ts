import { LSPErrorCodes, ResponseError, createConnection, type CancellationToken } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { loadOperation } from '../../engine/operations';
import { UserError, messageOf } from '../../model/errors';
import { allowEngineTuning, keepHeapSmall } from '../../platform/engine-tuning';
import { VERSION } from '../../platform/version';
import { createChannel } from './channel';
import { LiveProject } from './live-project';
import type { ClientNotifications, ErrorData, InitializationOptions, RunParams, RunResult } from './protocol';

allowEngineTuning();
void keepHeapSmall();

const connection = createConnection();
const channel = createChannel(connection);
let project: LiveProject;

connection.onInitialize(({ initializationOptions, workspaceFolders }) => {
  const given: Partial<InitializationOptions> = initializationOptions ?? {};
  const folders = given.folders ?? workspaceFolders?.map(({ uri }) => URI.parse(uri).fsPath) ?? [];
  if (folders.length === 0) return new ResponseError(LSPErrorCodes.RequestFailed, 'Open a folder.', { retry: false });
  project = new LiveProject(folders, given.settings ?? { preciseWhenIdle: true }, channel);
  return { capabilities: {}, serverInfo: { name: 'AI Context Engine', version: VERSION } };
});

connection.onInitialized(() => project.noteChange());
connection.onShutdown(() => project.close());
connection.onNotification('aiContext/changed', ({ paths }: ClientNotifications['aiContext/changed']) =>
  project.noteChange(paths),
);
connection.onNotification('aiContext/settings', (settings: ClientNotifications['aiContext/settings']) =>
  project.configure(settings),
);

connection.onRequest(
  'aiContext/run',
  async ({ name, input, progressId, render }: RunParams, token: CancellationToken): Promise<RunResult> => {
    const cancellation = new AbortController();
    const subscription = token.onCancellationRequested(() => cancellation.abort());
    if (token.isCancellationRequested) cancellation.abort();
    try {
      const onProgress = progressId === undefined ? undefined : channel.progress(progressId).report;
      const output = await project.run(name, input, { signal: cancellation.signal, onProgress });
      return {
        output: output as RunResult['output'],
        markdown: render ? (await loadOperation(name)).render(output) : undefined,
      };
    } catch (error) {
      if (cancellation.signal.aborted) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
      if (error instanceof UserError)
        throw new ResponseError<ErrorData>(LSPErrorCodes.RequestFailed, error.message, { code: error.code });
      channel.logError(error);
      throw new ResponseError(LSPErrorCodes.RequestFailed, messageOf(error));
    } finally {
      subscription.dispose();
    }
  },
);

connection.listen();
