import type { Engine } from '../../engine/engine';
import { violations } from '../../work/scope';
import type { Problem } from './diagnostics';

/** What the Problems panel shows: each stale claim or decision, at the evidence that changed, or else at its first. */
export async function findProblems(engine: Engine): Promise<{ problems: Problem[]; staleCount: number }> {
  const { items } = await engine.run('knowledge.list', { status: 'STALE' });
  const decisions = await engine.run('decision.list', { status: 'STALE' });
  const problems = [...items, ...decisions.items].flatMap((record) => {
    const { id, reason, evidence } = record;
    const changed = evidence.filter(({ stale }) => stale);
    const message = [
      'claim' in record ? `Stale knowledge: "${record.claim}"` : `Stale decision: "${record.title}"`,
      reason,
    ]
      .filter(Boolean)
      .join(' ');
    return (changed.length > 0 ? changed : evidence.slice(0, 1)).map(({ repo, path, line }) => ({
      repo,
      path,
      line,
      code: id,
      message,
    }));
  });
  return { problems, staleCount: items.length };
}

/** Uncommitted edits that the active task's scope does not allow. Without a task the user's own edits are no problem. */
export async function findScopeProblems(engine: Engine): Promise<Problem[]> {
  const { items: tasks } = await engine.run('task.list', {});
  const hasTask = tasks.some(({ here, status }) => here && status === 'active');
  if (!hasTask || !engine.project.repositories.some(({ isGit }) => isGit)) return [];
  const { items, declared } = await engine.run('scope.check', { diff: true });
  return violations(items, declared).map(({ repo = '', path, reason }) => ({
    repo,
    path,
    line: 1,
    message: `This file was changed. ${reason}`,
  }));
}
