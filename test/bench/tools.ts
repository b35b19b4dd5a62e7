import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { git } from '../tools/sandbox';

export const dist = resolve(__dirname, '../../dist');
export const cli = [process.execPath, join(dist, 'cli.js')];
export const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'ai-context-bench-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
// Nothing that is measured may touch the user's own state.
Object.assign(process.env, { AI_CONTEXT_HOME: join(scratch, 'state') });

/** A working copy that a benchmark may edit. */
export function copyOf(folder: string, commit = 'HEAD') {
  const copy = join(fs.mkdtempSync(join(scratch, 'copy-')), basename(folder));
  git(scratch, 'clone', '--quiet', '--shared', '--no-checkout', folder, copy);
  git(copy, 'checkout', '--quiet', '-B', 'bench', git(folder, 'rev-parse', commit));
  return copy;
}

export const scriptsOf = (root: string) =>
  git(root, 'ls-files', '-z')
    .split('\0')
    .filter((path) => /\.[cm]?[jt]sx?$/.test(path) && !path.endsWith('.d.ts'));

/** Source files from all over the project, the same ones in every run. */
export function sampleOf(root: string, amount: number) {
  const files = scriptsOf(root).filter(
    (path) => path.includes('/') && !/test|spec|\.min\.|(^|\/)(\.|dist|build|vendor|public)/i.test(path),
  );
  return Array.from({ length: amount }, (_, at) => files[Math.floor(((at + 0.5) * files.length) / amount)]);
}

export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
export const percent = (part: number, whole: number) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : 'n/a');

const GNU_TIME = '/usr/bin/time';

/** Runs a whole process. The peak memory is that of its largest process, and needs GNU time. */
export function timed(command: string[], cwd: string, { env = {}, input = '' } = {}) {
  const report = join(scratch, 'time');
  const hasTime = process.platform === 'linux' && fs.existsSync(GNU_TIME);
  const [program, ...args] = hasTime ? [GNU_TIME, '-f', '%M', '-o', report, ...command] : command;
  const started = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    cwd,
    input,
    // With extra certificates to read, Node takes more than twice as long to start, which flatters every ratio to that.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, HOME: scratch, ...env },
    maxBuffer: Infinity,
  });
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`${command.join(' ')} exited with ${status}: ${String(stderr)}`);
  return { seconds, megabytes: hasTime ? Math.round(Number(fs.readFileSync(report, 'utf8')) / 1024) : NaN };
}
