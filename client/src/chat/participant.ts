import * as vscode from 'vscode';
import type { Subject } from '../commands/target';
import { messageOf, type Context } from '../context';
import { inEditorTerms } from '../editor-terms';
import { answerQuestion } from './answer';
import { listRoutes, listStale, listTables } from './lists';
import { remember, showImpact, showTrace, showWhy } from './questions';
import { Reply, type ChatCommand } from './reply';

/** As in `package.json`. */
const SLASH_COMMANDS: Record<string, ChatCommand> = {
  routes: listRoutes,
  tables: listTables,
  stale: listStale,
  impact: showImpact,
  trace: showTrace,
  why: showWhy,
  remember,
};

const FOLLOW_UPS = { impact: 'What would a change reach?', trace: 'Trace its flow', why: 'Why is it like this?' };

function followUps({ metadata }: vscode.ChatResult): vscode.ChatFollowup[] {
  const candidates = (metadata?.candidates ?? []) as Subject[];
  if (!metadata?.target)
    return candidates.map(({ target, name }) => ({ command: metadata?.command, label: name, prompt: target }));
  return Object.entries(FOLLOW_UPS)
    .filter(([command]) => command !== metadata.command)
    .map(([command, label]) => ({ command, label, prompt: metadata.target }));
}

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
        return { metadata: { ...reply.metadata, command: request.command } };
      } catch (error) {
        return token.isCancellationRequested ? {} : { errorDetails: { message: inEditorTerms(messageOf(error)) } };
      }
    },
  );
  if (!participant) return [];
  participant.followupProvider = { provideFollowups: followUps };
  participant.iconPath = vscode.Uri.joinPath(context.extension.extensionUri, 'media/icon.png');
  return [participant];
}
