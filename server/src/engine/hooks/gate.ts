import { isAgentNote } from '../../agents/hooks/edited-paths';
import type { HookReply } from '../../agents/hooks/event';
import { messageOf } from '../../model/errors';
import { inlineCode } from '../../text/markdown';
import { checkPath, violations } from '../../work/scope';
import { TaskStore } from '../../work/task-store';
import type { Engine } from '../engine';

const MAX_NAMED = 5;

/** Holds an edit against the scope. It reads no index and takes no lock on one. */
export async function objectionTo(
  engine: Engine,
  paths: readonly string[],
  folder: string,
  canAsk: boolean,
): Promise<HookReply['objection']> {
  const scope = await activeScope(engine);
  const verdicts = paths
    .filter((path) => !isAgentNote(path, folder))
    .map((path) => checkPath(engine.project, scope, path, folder));
  const refused = violations(verdicts, scope.length > 0);
  if (refused.length === 0) return undefined;
  const stops = refused.filter(({ decision }) => decision === 'hard_stop');
  const causes = (stops.length ? stops : refused)
    .slice(0, MAX_NAMED)
    .map(({ path, reason }) => `${inlineCode(path.slice(0, 500))}: ${reason}`)
    .join(' ');
  if (stops.length)
    return { decision: 'deny', reason: `AI Context: ${causes} This is a hard stop; leave it to the user.` };
  if (canAsk) return { decision: 'ask', reason: `AI Context: ${causes}` };
  const remedy = 'Ask the user. If they agree to a wider scope, use declare_task_scope or `ai-context scope declare`.';
  return { decision: 'deny', reason: `AI Context: ${causes} ${remedy}` };
}

/** Where the task cannot be read, the hard stops still apply. */
async function activeScope(engine: Engine): Promise<string[]> {
  try {
    const state = await engine.findState();
    return (state && new TaskStore(state).active()?.scope) ?? [];
  } catch (error) {
    process.stderr.write(`ai-context: the scope is not checked: ${messageOf(error)}\n`);
    return [];
  }
}
