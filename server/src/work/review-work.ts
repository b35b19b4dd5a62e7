import type { Baseline } from '../changes/baseline';
import type { Bases } from '../changes/bases';
import { compare, type Comparison } from '../changes/compare';
import { indexAt } from '../changes/index-at';
import { indexAtBaseline } from '../changes/index-at-baseline';
import { baseOfWork } from '../changes/own-work';
import type { Checkout } from '../knowledge/checkout';
import type { CallOptions } from '../model/progress';
import type { Project } from '../model/project';
import type { ReviewFinding } from '../model/review';
import type { Task } from '../model/work';
import { baseOf } from '../project/git-changes';
import { Change } from '../review/change';
import { Inspector } from '../review/inspector';
import { type Review, reviewChange } from '../review/report';
import type { IndexReader } from '../store/index-reader';
import { type ScopeVerdict, violations } from './scope';
import { checkDiff } from './scope-diff';

export interface ReviewRange {
  bases: Bases;
  /** Absent where the work tree is reviewed. */
  heads?: Bases;
  /** Where the work began with files that were not committed. */
  baseline?: Baseline;
  /** Empty where none is declared. */
  scope: readonly string[];
}

/** Reviews what was done since the bases, and holds it to a scope. */
export async function reviewWork(
  { project, index, state }: Checkout & { index: IndexReader },
  { bases, heads, baseline, scope }: ReviewRange,
  call: CallOptions = {},
): Promise<{ review: Review; comparison: Comparison; strayPaths: ScopeVerdict[] }> {
  const before = await (baseline
    ? indexAtBaseline(project, index, baseline, bases, call)
    : indexAt(project, index, bases, call));
  const after = heads ? await indexAt(project, index, heads, call) : index.withoutChecked();
  const strayPaths = baseline ? [] : violations(await checkDiff(project, scope, bases, heads), scope.length > 0);
  const comparison = compare(before, after);
  const change = new Change(...(await Inspector.ofBoth(project, before, after)), comparison, {
    state,
    strayPaths,
  });
  return { review: await reviewChange(change, call), comparison, strayPaths };
}

/** Where a task began in each git repository, or else the last commit. */
export async function basesOfTask(project: Project, task: Task | undefined): Promise<Bases> {
  const bases: Bases = new Map();
  for (const repository of project.repositories.filter(({ isGit }) => isGit)) {
    const { branch, commit } = task?.start[repository.id] ?? {};
    const hadNoCommit = branch !== undefined && commit === undefined;
    const base = commit && (await baseOfWork(repository, commit));
    bases.set(repository, hadNoCommit ? undefined : (base ?? (await baseOf(repository, 'HEAD'))));
  }
  return bases;
}

/** The errors and warnings of all that was done since a task began. */
export async function findingsOfTask(
  checkout: Checkout & { index: IndexReader },
  task: Task,
  call: CallOptions,
): Promise<ReviewFinding[]> {
  const bases = await basesOfTask(checkout.project, task);
  const { review } = await reviewWork(checkout, { bases, scope: task.scope }, call);
  return review.items.filter(({ severity }) => severity !== 'note');
}
