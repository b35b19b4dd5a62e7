import { spawnSync } from 'node:child_process';
import { git } from '../tools/sandbox';
import { cli, copyOf, quantile, timed } from './tools';

const COMMITS = 25;

/** Reviews each of the newest commits, and prints every error, for a reader to judge. */
export function benchmarkReview(folder: string) {
  const commits = git(folder, 'rev-list', `-${COMMITS}`, '--min-parents=1', '--max-parents=1', 'HEAD').split('\n');
  const root = copyOf(folder);
  const firstIndex = timed([...cli, 'init', '--no-instructions'], root).seconds;
  const runs = commits.map((commit) => {
    git(root, 'reset', '--quiet', '--hard', commit);
    timed([...cli, 'refresh'], root);
    const started = performance.now();
    const [program, ...args] = [...cli, 'review', '--base', 'HEAD~1', '--json'];
    const { items, files } = JSON.parse(String(spawnSync(program, args, { cwd: root, maxBuffer: Infinity }).stdout));
    const seconds = (performance.now() - started) / 1000;
    const errors = items.filter(({ severity }) => severity === 'error');
    for (const { path, line, message } of errors) console.log(`${commit.slice(0, 9)} ${path}:${line} ${message}`);
    return { seconds, files: files.length, findings: items.length, errors: errors.length };
  });
  const median = (field: string) =>
    quantile(
      runs.map((run) => run[field]),
      0.5,
    );
  return [
    {
      commits: runs.length,
      'with an error': runs.filter(({ errors }) => errors > 0).length,
      'median files': median('files'),
      'median findings': median('findings'),
      'median s': median('seconds').toFixed(1),
      'first index s': firstIndex.toFixed(1),
    },
  ];
}
