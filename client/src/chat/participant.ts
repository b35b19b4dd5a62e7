import * as vscode from 'vscode';
import { messageOf, type Context } from '../context';
import { answerQuestion } from './answer';
import { listRoutes, listStale, listTables } from './lists';
import { Reply, type ChatCommand } from './reply';

/** As in `package.json`. */
const SLASH_COMMANDS: Record<string, ChatCommand> = { routes: listRoutes, tables: listTables, stale: listStale };

/** Some forks have no chat API; everything else works there. */
export function registerChat(context: Context): vscode.Disposable[] {
  const participant = vscode.chat?.createChatParticipant?.(
    'aiContext.context',
    async (request, { history }, stream, token) => {
      if (context.server.state.phase === 'uninitialized') {
        stream.markdown('This project has no index yet.');
        stream.button({ title: 'Initialize', command: 'aiContext.init' });
        return {};
      }
      const reply = new Reply(context.server, stream);
      try {
        await (SLASH_COMMANDS[request.command ?? ''] ?? answerQuestion)({ ...context, request, history, reply, token });
        return { metadata: reply.metadata };
      } catch (error) {
        return token.isCancellationRequested ? {} : { errorDetails: { message: messageOf(error) } };
      }
    },
  );
  if (!participant) return [];
  participant.iconPath = vscode.Uri.joinPath(context.extension.extensionUri, 'media/icon.png');
  return [participant];
}
