import type { Conversation } from '../../agents/hooks/conversation';
import type { InitializedCheckout } from '../../knowledge/checkout';
import { currentKnowledge } from '../../knowledge/current';
import type { CallOptions } from '../../model/progress';
import { readHead } from '../../platform/git-files';
import { escapeMarkdown, inlineCode } from '../../text/markdown';
import { count } from '../../text/plural';
import { briefingText } from '../../work/briefing';
import { tasksOfConversation } from '../../work/task-owner';
import { TaskTracker } from '../../work/task-tracker';
import { branchPolicyWarning } from '../../project/git-state';

const BRIEFING_TOKENS = 700;
const PROJECT_TOKENS = 250;
const MAX_REPOSITORIES = 8;

/** What an agent needs before its first step: what is indexed, how to ask, and the task in hand. */
export async function orientation(
  checkout: InitializedCheckout,
  conversation: Conversation,
  conversationId: string | undefined,
  call: CallOptions,
): Promise<string | undefined> {
  const { project, index } = checkout;
  const tracker = await TaskTracker.open(checkout, call);
  const [task] = tasksOfConversation(tracker.store.activeHere(), conversationId);
  if (task) await tracker.review(task);
  const { route: routes, table: tables } = index.surface().nodes;
  const stale = (await currentKnowledge(checkout)).entries.filter(
    ({ status, applies }) => applies && status === 'STALE',
  );
  const repositories = project.repositories.slice(0, MAX_REPOSITORIES);
  const branches = repositories.flatMap(({ id, root }) => {
    const branch = readHead(root)?.branch;
    return branch ? `${repositories.length > 1 ? `${escapeMarkdown(id)} on ` : ''}${inlineCode(branch)}` : [];
  });
  const lines = [
    `${escapeMarkdown(project.name)} is indexed by AI Context Engine: ${count(index.files().length, 'file')}, ${count(routes.length, 'route')}, ${count(tables.length, 'table')}.`,
    'The ai-context tool get_context, or `ai-context query "TASK" --source`, gives the lines that matter in one call. `ai-context trace|callers|impact TARGET` follow HTTP calls, jobs and queries. The source code wins over any claim.',
    ...(branches.length ? [`Branch: ${branches.join(', ')}.`] : []),
    ...repositories.flatMap((repository) => branchPolicyWarning(repository) ?? []).map(escapeMarkdown),
    ...(stale.length ? [`Stale, so not to be relied on: ${count(stale.length, 'recorded claim')}.`] : []),
    ...(task ? [`The task ${task.id} is active; get_briefing has all of it.`] : []),
    '',
    briefingText(tracker.sections(task), task ? BRIEFING_TOKENS : PROJECT_TOKENS).text,
  ];
  return conversation.claim([`orientation:${task?.id ?? ''}`]).size ? lines.join('\n').trim() : undefined;
}
