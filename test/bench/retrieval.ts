/**
 * How well `query` finds the files of a task, on any git checkout. The tasks are its newest commits: the subject is the
 * query, the source files that it changed are the answer, and the engine sees only the commit before them all.
 */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { openProject } from '../../server/src/engine/library';
import { languageOf, roleOf } from '../../server/src/languages/file-kinds';
import { git } from '../tools/sandbox';

const DEPTH = 50;
const MAX_ANSWER_FILES = 8;
const LEAST_WORDS = 3;
const NO_TASK = /^(?:revert|release|bump|merge|v?\d+\.\d+)|\b(?:deps|dependenc(?:y|ies))\b/i;

export interface RetrievalScores {
  tasks: number;
  recallAt5: number;
  recallAt10: number;
  /** The mean of one over the rank of the first right file. */
  meanReciprocalRank: number;
}

interface Task {
  commit: string;
  query: string;
  answer: string[];
}

/** Leaves the checkout as it is. Throws if its history holds no task. */
export async function benchmarkRetrieval(folder: string, taskCount = 100): Promise<RetrievalScores> {
  const candidates = tasksOf(folder, taskCount);
  const base = candidates.at(-1)?.commit;
  if (!base) throw new Error(`The history of ${folder} has no commit that can serve as a task.`);
  const scratch = mkdtempSync(join(tmpdir(), 'ai-context-bench-'));
  const home = process.env.AI_CONTEXT_HOME;
  process.env.AI_CONTEXT_HOME = join(scratch, 'state');
  try {
    const root = join(scratch, 'checkout');
    git(scratch, 'clone', '--quiet', '--shared', '--no-checkout', '--', resolve(folder), root);
    git(root, 'checkout', '--quiet', '--detach', `${base}^`);
    const present = new Set(git(root, 'ls-files', '-z').split('\0'));
    const tasks = candidates
      .map((task) => ({ ...task, answer: task.answer.filter((path) => present.has(path)) }))
      .filter(({ answer }) => answer.length > 0);
    const project = await openProject(root);
    await project.init({ instructions: false });

    const scores = { tasks: tasks.length, recallAt5: 0, recallAt10: 0, meanReciprocalRank: 0 };
    for (const { query, answer } of tasks) {
      const { items } = await project.query({ task: query, limit: DEPTH, depth: 0, quick: true });
      const hits = items.map(({ path }) => answer.includes(path));
      scores.recallAt5 += hits.slice(0, 5).filter(Boolean).length / answer.length / tasks.length;
      scores.recallAt10 += hits.slice(0, 10).filter(Boolean).length / answer.length / tasks.length;
      if (hits.includes(true)) scores.meanReciprocalRank += 1 / (hits.indexOf(true) + 1) / tasks.length;
    }
    return scores;
  } finally {
    if (home === undefined) delete process.env.AI_CONTEXT_HOME;
    else process.env.AI_CONTEXT_HOME = home;
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Newest first, along the first parents, so that the oldest one's parent lies before them all. */
export function tasksOf(folder: string, count: number): Task[] {
  const options = ['--first-parent', '--no-merges', '--no-renames', '--diff-filter=M', '--name-only', '-z'];
  const log = git(folder, 'log', ...options, `--max-count=${count * 5}`, '--format=%x01%H %s');
  const tasks = log
    .split('\x01')
    .slice(1)
    .map((record): Task => {
      const [title = '', ...paths] = record.split('\0').map((field) => field.trim());
      const [commit = '', ...words] = title.split(' ');
      const query = words
        .join(' ')
        .replace(/^\w+(?:\(([^)]*)\))?!?:|\(?#\d+\)?/g, '$1 ')
        .trim();
      return { commit, query, answer: paths.filter((path) => path && roleOf(path, languageOf(path), '') === 'source') };
    });
  return tasks
    .filter(({ query }) => query.split(/\s+/).length >= LEAST_WORDS && !NO_TASK.test(query))
    .filter(({ answer }) => answer.length > 0 && answer.length <= MAX_ANSWER_FILES)
    .slice(0, count);
}
