import { existsSync } from 'node:fs';
import { ResponseError } from 'vscode-languageclient/node';
import type { ErrorData } from '../../../server/src/hosts/lsp/protocol';
import { subjectOf } from '../commands/target';
import { inEditorTerms } from '../editor-terms';
import { evidenceOf } from '../knowledge/record';
import { linkTo, uriOf } from '../locations';
import type { Server } from '../server';
import type { ChatCommand, ChatTurn } from './reply';
import { activeSelection, earlierTarget } from './subject';

const LIMIT = 30;
const MAX_CANDIDATES = 6;

/** What was typed; else the selection, what the conversation is about, or the symbol at the cursor. */
async function targetOf(turn: ChatTurn, typed: string): Promise<string> {
  const named = typed.trim().replace(/^([`"'])(.*)\1$/, '$2');
  return (
    named ||
    ((await activeSelection(turn.server))?.target ??
      earlierTarget(turn.history) ??
      (await subjectOf(turn, undefined)).target)
  );
}

/** For a target that names nothing, or several things: what it may mean, each as a follow-up. */
async function offerCandidates({ server, reply }: ChatTurn, text: string, error: unknown): Promise<undefined> {
  const code = error instanceof ResponseError ? (error as ResponseError<ErrorData>).data?.code : undefined;
  const isLoose = code === 'not-found' || code === 'ambiguous';
  const { items = [] } = isLoose ? await server.run('find', { text, symbols: true, limit: MAX_CANDIDATES }) : {};
  if (items.length === 0) throw error;
  reply.markdown('Which of these do you mean?\n');
  for (const item of items) reply.item(item.name, item);
  reply.metadata.candidates = items.map(({ id, name }) => ({ target: id, name }));
  return undefined;
}

/** Makes a link of each `path:line`. Without a repository in front, it lies in the one that has such a file. */
function withLinks(server: Server, markdown: string): string {
  const repos = Object.keys(server.state.roots);
  return markdown.replace(
    /`(?:([^`:/]+):)?([^`:]+\.\w+):(\d+)`/g,
    (written, named: string | undefined, path: string, line: string) => {
      const repo = repos.find((it) => (named ? it === named : existsSync(uriOf(server, { repo: it, path }).fsPath)));
      return repo ? linkTo(server, { repo, path, line: Number(line) }, written.slice(1, -1)) : written;
    },
  );
}

/** These answers are facts, so no model rewrites them. */
function askAbout(operation: 'impact' | 'trace' | 'why'): ChatCommand {
  return async (turn) => {
    const { server, request, reply, token } = turn;
    const target = await targetOf(turn, request.prompt);
    const answer = await server
      .render(operation, { target, limit: LIMIT }, { token })
      .catch((error: unknown) => offerCandidates(turn, target, error));
    if (!answer) return;
    const { output, markdown } = answer;
    reply.metadata.target = target;
    for (const item of 'items' in output ? output.items : []) {
      for (const place of 'steps' in item ? item.steps : [item]) reply.reference(place);
    }
    reply.markdown(withLinks(server, inEditorTerms(markdown)));
  };
}

export const showImpact = askAbout('impact');
export const showTrace = askAbout('trace');
export const showWhy = askAbout('why');

export const remember: ChatCommand = async (turn) => {
  const { server, request, reply, token } = turn;
  const claim = request.prompt.trim();
  if (!claim) return reply.markdown('Select the code that shows it, and write the claim after `/remember`.');
  // The evidence is never the conversation's: the user must be looking at it.
  const { target, name } = await evidenceOf(turn, undefined);
  const { created } = await server.run('knowledge.add', { claim, evidence: [target] }, { token });
  reply.metadata.target = target;
  reply.markdown(`${created ? 'Recorded.' : 'This claim is recorded already.'} It turns stale when this changes:`);
  reply.item(name);
};
