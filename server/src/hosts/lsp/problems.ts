import type { Engine } from '../../engine/engine';
import { UserError } from '../../model/errors';
import type { ReviewFinding, ReviewRule } from '../../model/review';
import { ancestorsOf } from '../../platform/files';
import { findConfigFile } from '../../project/config';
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

/** These have warnings of their own, or mark nothing that is broken. */
const SHOWN_ELSEWHERE: ReviewRule[] = ['stale-knowledge', 'dead-reference', 'out-of-scope', 'constraint'];

/** Each error and warning of a review, at every broken place. */
export function problemsOfReview(findings: readonly ReviewFinding[]): Problem[] {
  const shown = findings.filter(({ severity, rule }) => severity !== 'note' && !SHOWN_ELSEWHERE.includes(rule));
  return shown.flatMap((finding) => {
    const { rule: code, severity, affected, edits = [] } = finding;
    const common = { code, message: `${finding.message} ${finding.remedy}`, isError: severity === 'error' };
    return (affected.length > 0 ? affected : [finding]).map(({ repo, path, line }): Problem => {
      const edit = edits.find((it) => it.repo === repo && it.path === path && it.line >= line);
      const isOwn = edit && !affected.some((it) => it.path === path && it.line > line && it.line <= edit.line);
      const literal = isOwn && {
        line: edit.line,
        column: edit.column,
        reference: edit.from,
        replacement: edit.to,
        edits,
      };
      return { ...common, repo, path, line, ...literal };
    });
  });
}

/** A mistake in the configuration, on its line. `folder` lies in the project. */
export function findConfigProblem(error: unknown, folder: string): { root: string; problem: Problem } | undefined {
  const isOfConfig = error instanceof UserError && error.code === 'configuration';
  const [, path, line, message] = (isOfConfig && /^(ai-context\.ya?ml):(\d+):? ([^]*)/.exec(error.message)) || [];
  const root = [...ancestorsOf(folder)].find((it) => findConfigFile(it));
  return root && path && message
    ? { root, problem: { repo: 'root', path, line: Number(line), message, isError: true } }
    : undefined;
}
