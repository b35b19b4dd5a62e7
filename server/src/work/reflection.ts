import { type Comparison } from '../changes/compare';
import { headsOf } from '../knowledge/checkout';
import { currentKnowledge } from '../knowledge/current';
import type { SymbolNode } from '../model/graph';
import { keyOf } from '../model/ids';
import type { ReviewFinding } from '../model/review';
import type { Task } from '../model/work';
import { baseOf, changedPaths } from '../project/git-changes';
import type { Review } from '../review/report';
import type { IndexReader } from '../store/index-reader';
import { duplicatesOf } from './change-review';
import { unmetRequirements } from './requirements';
import { basesOfTask, reviewWork } from './review-work';
import type { TaskTracker } from './task-tracker';

export interface Reflection {
  id: string;
  question: string;
  /** True is the good answer. Null where it takes judgment. */
  answer: boolean | null;
  reason: string;
  details: string[];
  /** The provider's name, where a model gave the answer. */
  answeredBy?: string;
}

export interface ReflectionReport {
  root: string;
  task?: string;
  goal?: string;
  /** No answer is false. */
  ok: boolean;
  items: Reflection[];
  /** What changed, by name and signature. */
  changes: string[];
  /** Absent in a report that a program made itself. */
  review?: Review;
}

const JUDGMENT = {
  'goal-met': 'Does the change do what the goal asks, and nothing else?',
  'conventions-kept': "Does it follow the project's conventions, constraints and decisions?",
  'simplest-design': 'Is it the simplest design that works?',
  'tests-adequate': 'Would the tests fail if the change were wrong?',
};

function verdict(id: string, question: string, problems: string[], ifNone: string, ifAny: string): Reflection {
  return { id, question, answer: problems.length === 0, reason: problems.length ? ifAny : ifNone, details: problems };
}

/** Reviews the work since the task began, or else what is not committed. */
export async function reflect(
  tracker: TaskTracker,
  index: IndexReader,
  task: Task | undefined,
): Promise<ReflectionReport> {
  const { project } = tracker.checkout;
  const bases = await basesOfTask(project, task);
  const dirty: string[] = [];
  for (const repository of bases.keys())
    dirty.push(...(await changedPaths(repository, await baseOf(repository, 'HEAD'))).map(([path]) => path));
  const scope = task?.scope ?? [];
  const {
    review,
    comparison: changes,
    strayPaths,
  } = await reviewWork({ ...tracker.checkout, index }, { bases, scope });
  const described = (isWanted: (finding: ReviewFinding) => boolean): string[] =>
    review.items
      .filter(isWanted)
      .flatMap(({ path, line, message, affected }) =>
        (affected.length > 0 ? affected : [{ path, line }]).map((at) => `${at.path}:${at.line} ${message}`),
      );
  const isOfCallers = ({ rule }: ReviewFinding): boolean => rule === 'broken-reference' || rule === 'broken-request';
  const unmet = task ? await unmetRequirements(tracker.checkout, task) : [];
  const fromGit = [
    verdict('tree-clean', 'Is the tree clean?', dirty, 'Everything is committed.', 'These files are not committed.'),
    verdict(
      'scope-kept',
      'Was the scope kept?',
      strayPaths.map(({ path, reason }) => `${path}: ${reason}`),
      scope.length > 0 ? 'Every change is in scope.' : 'No scope is declared, and no hard stop was touched.',
      'These changes are not allowed by it.',
    ),
    verdict(
      'callers-updated',
      'Were the callers of changed signatures and routes updated?',
      described(isOfCallers),
      'None was left untouched.',
      'These were left untouched.',
    ),
    verdict(
      'nothing-broken',
      'Are columns, fields, jobs and guards still whole?',
      described((finding) => finding.severity === 'error' && !isOfCallers(finding)),
      review.complete ? 'The review finds no error.' : 'The review finds no error in what the index sees.',
      'The review finds these errors.',
    ),
    verdict(
      'no-duplicates',
      'Is every new symbol really new?',
      duplicatesOf(index, changes),
      'None repeats an old one by its code or its name.',
      'These repeat existing ones.',
    ),
    testsOf(review, changes),
  ];
  const items: Reflection[] = [
    verdict(
      'requirements-met',
      'Are the requirements met?',
      unmet.map(({ id, problems }) => `${id}: ${problems.join('; ')}`),
      task?.requirements.length ? 'Each is implemented and validated.' : 'None is recorded.',
      'These are not.',
    ),
    verdict(
      'right-branch',
      'Is each repository on the right branch?',
      wrongBranches(tracker, task),
      'Each is where it should be.',
      'These are not.',
    ),
    ...fromGit.map((it) =>
      bases.size ? it : { ...it, answer: null, reason: 'Without git, the changes are not known.' },
    ),
    verdict(
      'knowledge-fresh',
      'Is the knowledge still true?',
      await staleKnowledge(tracker),
      'Nothing is stale.',
      'These went stale.',
    ),
    ...Object.entries(JUDGMENT).map(([id, question]) => ({
      id,
      question,
      answer: null,
      reason: 'This takes judgment.',
      details: [],
    })),
  ];
  return {
    root: project.root,
    task: task?.id,
    goal: task?.goal,
    ok: items.every(({ answer }) => answer !== false),
    items,
    changes: describeChanges(changes),
    review,
  };
}

const FILE_STATUS = { added: 'added', changed: 'modified', removed: 'deleted' };

function describeChanges({ files, symbols }: Comparison): string[] {
  return files.flatMap(({ repo, path, change }) => {
    const isHere = (symbol?: SymbolNode): symbol is SymbolNode => symbol?.repo === repo && symbol.path === path;
    const written = symbols.flatMap(({ change, after }) =>
      isHere(after) ? `  ${change === 'added' ? 'new' : change}: ${after.signature || after.name}` : [],
    );
    const removed = symbols.flatMap(({ before, after }) =>
      isHere(before) && !after ? `  removed: ${before.qualifiedName}` : [],
    );
    return [`${FILE_STATUS[change]} ${path}`, ...written, ...removed];
  });
}

function wrongBranches({ checkout }: TaskTracker, task: Task | undefined): string[] {
  return checkout.project.repositories.flatMap(({ id, branchPolicy, isGit }) => {
    const branch = headsOf(checkout).get(id)?.branch;
    const wanted = branchPolicy ? 'dev' : task?.start[id]?.branch;
    const why = branchPolicy ? 'its policy is dev-only' : `the task began on ${wanted}`;
    return isGit && wanted !== undefined && branch !== wanted
      ? [`${id} is on ${branch ?? 'no branch'}, but ${why}`]
      : [];
  });
}

function testsOf({ tests }: Review, { after: index, symbols }: Comparison): Reflection {
  const changed = symbols.filter(({ after }) => after && index.file(keyOf(after))?.role !== 'test');
  const details = tests.map(({ path }) => path);
  const reason = details.length
    ? 'Run these.'
    : changed.length
      ? 'No test reaches the changed code.'
      : 'No code changed.';
  return {
    id: 'tests-exist',
    question: 'Do tests reach the change?',
    answer: details.length > 0 || changed.length === 0,
    reason,
    details,
  };
}

async function staleKnowledge({ checkout }: TaskTracker): Promise<string[]> {
  const { entries, decisions } = await currentKnowledge(checkout);
  return [...entries, ...decisions]
    .filter(({ status, applies }) => status === 'STALE' && applies)
    .map((it) => `${it.id}: ${'claim' in it ? it.claim : it.title}`);
}
