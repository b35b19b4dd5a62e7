import * as fs from 'node:fs';
import { join } from 'node:path';
import { Engine } from '../../server/src/engine/engine';
import { renderAnswer } from '../../server/src/retrieval/answer/render';
import { git } from '../tools/sandbox';
import { tasksOf } from './retrieval';
import { copyOf, percent } from './tools';

const TASKS = 100;
const TOKENS = 6000;

/** For each hunk, the old lines in it or within two of it that say something. */
function hunksOf(folder: string, commit: string, path: string) {
  const hunks = git(folder, 'show', '--format=', '-U2', commit, '--', path)
    .split(/^@@.*$/m)
    .slice(1);
  return hunks.map((hunk) => hunk.match(/^[ -].*$/gm)?.map((line) => line.slice(1).trim()) ?? []);
}

/** How much of a commit one answer to its subject shows. The engine sees only the commit before all of them. */
export async function benchmarkAnswers(folder: string) {
  const tasks = tasksOf(folder, TASKS);
  const root = copyOf(folder, `${tasks.at(-1).commit}^`);
  const engine = await Engine.open(root, { longLived: true });
  await engine.run('init', { instructions: false });
  const sums = { tasks: 0, named: 0, withSites: 0, shown: 0, strong: 0, tokens: 0 };
  for (const { commit, query, answer } of tasks) {
    const paths = answer.filter((path) => fs.existsSync(join(root, path)));
    if (paths.length === 0) continue;
    const result = await engine.run('query', { task: query, source: true, maxTokens: TOKENS });
    const text = renderAnswer(result);
    const sites = paths.flatMap((path) => {
      const lines = fs
        .readFileSync(join(root, path), 'utf8')
        .split('\n')
        .map((line) => line.trim());
      const isUnique = (line: string) => line.length >= 20 && lines.filter((it) => it === line).length === 1;
      const telling = hunksOf(folder, commit, path).map((hunk) =>
        hunk.filter((line) => isUnique(line) && !/^(import|from) /.test(line)),
      );
      return telling
        .filter(({ length }) => length > 0)
        .map((site) => text.includes(path) && site.some((line) => text.includes(line)));
    });
    sums.tasks++;
    sums.named += paths.filter((path) => text.includes(path)).length / paths.length;
    sums.strong += Number(result.strength === 'strong');
    sums.tokens += result.approxTokens;
    if (sites.length === 0) continue;
    sums.withSites++;
    sums.shown += sites.filter(Boolean).length / sites.length;
  }
  return [
    {
      tasks: sums.tasks,
      'files named': percent(sums.named, sums.tasks),
      'edit sites shown': percent(sums.shown, sums.withSites),
      strong: percent(sums.strong, sums.tasks),
      'mean tokens': Math.round(sums.tokens / sums.tasks),
    },
  ];
}
