import { win32 } from 'node:path';
import type { HookReply } from '../../agents/hooks/event';
import { ProjectPlaces } from '../../memory/places';
import type { UserError } from '../../model/errors';
import type { Project } from '../../model/project';
import { CONFIG_FILES } from '../../project/config';
import { inlineCode } from '../../text/markdown';
import { shorten } from '../../text/shorten';
import { checkPath, landingPlace, placeOutside, type ScopeVerdict, violations } from '../../work/scope';
import { GatedCheckouts } from './gated-checkouts';

const MAX_NAMED = 5;

/**
 * Holds an edit against the scope of every checkout that has a say. It reads no index and takes no lock on one.
 * Relative paths start from the first of the agent's `folders`.
 */
export async function objectionTo(
  paths: readonly string[],
  folders: readonly [string, ...string[]],
  canAsk: boolean,
  conversation?: string,
): Promise<HookReply['objection']> {
  const [folder] = folders;
  const checkouts = new GatedCheckouts(folders, conversation);
  const refused: ScopeVerdict[] = [];
  let blockingError: UserError | undefined;
  for (const path of paths) {
    for (const { project, scope, configError } of await checkouts.of(landingPlace(path, folder))) {
      if (!isOurConcern(project, path, folder)) continue;
      refused.push(...violations([checkPath(project, scope, path, folder)], scope.length > 0));
      // Mending the configuration stays free.
      if (!CONFIG_FILES.includes(win32.basename(path))) blockingError ??= configError;
    }
  }
  if (refused.length === 0) return blockingError && objectionToUnknownRules(blockingError, canAsk);

  const stops = refused.filter(({ decision }) => decision === 'hard_stop');
  const causes = (stops.length ? stops : refused)
    .slice(0, MAX_NAMED)
    .map(({ path, reason }) => `${inlineCode(shorten(path, 500))}: ${reason}`)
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

function objectionToUnknownRules(configError: UserError, canAsk: boolean): HookReply['objection'] {
  const cause = inlineCode(shorten(configError.message, 500));
  return {
    decision: canAsk ? 'ask' : 'deny',
    reason: `AI Context: off_limits and the scope cannot be checked until ai-context.yaml is mended: ${cause}`,
  };
}
