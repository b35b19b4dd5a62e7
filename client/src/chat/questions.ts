import { subjectOf } from '../commands/target';
import { evidenceOf } from '../knowledge/record';
import type { ChatCommand, ChatTurn } from './reply';
import { activeSelection, earlierTarget } from './subject';

const LIMIT = 30;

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

/** These answers are facts, so no model rewrites them. */
function askAbout(operation: 'impact' | 'trace' | 'why'): ChatCommand {
  return async (turn) => {
    const { server, request, reply, token } = turn;
    const target = await targetOf(turn, request.prompt);
    const { output, markdown } = await server.render(operation, { target, limit: LIMIT }, { token });
    reply.metadata.target = target;
    for (const item of 'items' in output ? output.items : []) {
      for (const place of 'steps' in item ? item.steps : [item]) reply.reference(place);
    }
    reply.markdown(markdown);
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
  const { markdown } = await server.render('knowledge.add', { claim, evidence: [target] }, { token });
  reply.metadata.target = target;
  reply.markdown(`${markdown}\n\nIt turns stale when this changes:`);
  reply.item(name);
};
