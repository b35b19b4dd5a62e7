import { win32 } from 'node:path';
import type { HookReply } from '../../agents/hooks/event';
import { ProjectPlaces } from '../../memory/places';
import { messageOf } from '../../model/errors';
import type { Project } from '../../model/project';
import { CONFIG_FILES } from '../../project/config';
import { inlineCode } from '../../text/markdown';
import { checkPath, placeOutside, type ScopeVerdict, violations } from '../../work/scope';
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
    .filter((path) => isOurConcern(engine.project, path, folder))
    .map((path) => checkPath(engine.project, scope, path, folder));
  const refused = violations(verdicts, scope.length > 0);
  if (refused.length === 0) return objectionToMistake(engine, verdicts, canAsk);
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

/** A scratch file, a plan or a note elsewhere is left to the client's permissions; another worktree's file is not. */
function isOurConcern(project: Project, path: string, folder: string): boolean {
  const outside = placeOutside(project, path, folder);
  return outside === undefined || new ProjectPlaces(project).fileAt(outside) !== undefined;
}

/** With a mistake in the configuration, neither `off_limits` nor the scope is known. Mending that file stays free. */
function objectionToMistake({ mistake }: Engine, edits: ScopeVerdict[], canAsk: boolean): HookReply['objection'] {
  if (!mistake || edits.every(({ path }) => CONFIG_FILES.includes(win32.basename(path)))) return undefined;
  const cause = inlineCode(messageOf(mistake).slice(0, 500));
  return {
    decision: canAsk ? 'ask' : 'deny',
    reason: `AI Context: off_limits and the scope cannot be checked until ai-context.yaml is mended: ${cause}`,
  };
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
