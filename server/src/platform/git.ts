import { execFile } from 'node:child_process';
import { devNull } from 'node:os';
import type { SimpleGit } from 'simple-git';
import { messageOf, UserError } from '../model/errors';
import { gitEnvironment } from './git-environment';

export { findCheckout, findGitFolders, readHead } from './git-files';
export type { GitCheckout, GitFolders, Head } from './git-files';

/** Settings given on the command line beat the repository's own, which could name programs to run. */
const NOTHING_RUNS = [
  'core.fsmonitor=',
  `core.hooksPath=${devNull}`,
  'log.showSignature=false',
  'format.pretty=medium',
  'gpg.program=',
  'gpg.openpgp.program=',
  'gpg.x509.program=',
  'gpg.ssh.program=',
  'gc.auto=0',
  'maintenance.auto=false',
  'submodule.recurse=false',
  'status.submoduleSummary=false',
  'diff.submodule=short',
  'diff.autoRefreshIndex=false',
  'core.quotePath=false',
  'color.ui=false',
];

const NO_DIFF_PROGRAMS = ['--no-ext-diff', '--no-textconv'];
/** The commands that we run, all read-only, with what keeps each from starting a driver or entering a submodule. */
const COMMANDS = {
  blame: ['--no-textconv'],
  diff: [...NO_DIFF_PROGRAMS, '--ignore-submodules=all'],
  'for-each-ref': [],
  log: NO_DIFF_PROGRAMS,
  'ls-files': [],
  'ls-tree': [],
  'merge-base': [],
  'rev-list': [],
  'rev-parse': [],
  show: NO_DIFF_PROGRAMS,
  status: ['--ignore-submodules=all'],
  'symbolic-ref': [],
} satisfies Record<string, string[]>;

export type GitCommand = keyof typeof COMMANDS;

/** These read the work tree, which git passes through the repository's filters. */
const FILTERED: readonly GitCommand[] = ['blame', 'diff', 'status'];
const SILENCE_LIMIT_MS = 60_000;

const STOPPED = 'it was stopped before its end';

const REMEDIES: [sign: RegExp, remedy: string][] = [
  [/dubious ownership|unsafe repository/, 'If you trust it, name it in `git config --global --add safe.directory`.'],
  [new RegExp(STOPPED), 'It may have run out of memory or time: try again.'],
  [/index file|bad index/, "Git's own index is damaged: delete .git/index and run `git reset`."],
  [
    /promisor|lazy fetch/,
    'This is a partial clone, and nothing is fetched for you: run `git fetch --refetch --no-filter`.',
  ],
];

/**
 * Runs one read-only git command in `root`, a folder of a checkout, and returns what it printed.
 * Nothing that the repository configures is run. Put users' text after `--end-of-options` or `--`.
 */
export async function runGit(root: string, command: GitCommand, args: readonly string[] = []): Promise<string> {
  try {
    const settings = FILTERED.includes(command) ? await withoutFilters(root) : [];
    const git = await openGit(root, settings);
    return await git.raw([command, ...COMMANDS[command], ...args]);
  } catch (error) {
    throw explainFailure(error, root, command);
  }
}

/** The one object id that a command prints. Undefined where git knows none; an error where it refuses the repository. */
export async function objectIdFrom(
  root: string,
  command: GitCommand,
  args: readonly string[],
): Promise<string | undefined> {
  const printed = await runGit(root, command, args).catch(async (error: unknown) => {
    if (messageOf(error).includes(STOPPED)) throw error;
    // Git fails alike for an unknown ref and for a repository that it will not open. This fails only for the second.
    await runGit(root, 'rev-parse', ['--git-dir']);
    return '';
  });
  return printed.trim() || undefined;
}

/** `git cat-file` for many objects in one process. It gives bytes, which simple-git would turn into text. */
export async function catFile(
  root: string,
  mode: '--batch' | '--batch-check',
  objects: readonly string[],
): Promise<Buffer> {
  if (objects.length === 0) return Buffer.alloc(0);
  const args = [...NOTHING_RUNS.flatMap((setting) => ['-c', setting]), 'cat-file', mode, '--buffer'];
  const options = {
    cwd: root,
    env: gitEnvironment(),
    maxBuffer: Infinity,
    timeout: SILENCE_LIMIT_MS,
    windowsHide: true,
  };
  return new Promise((resolve, reject) => {
    const git = execFile('git', args, { ...options, encoding: 'buffer' }, (error, output) =>
      error ? reject(explainFailure(error, root, 'cat-file')) : resolve(output),
    );
    // If git ends early, its exit says why.
    git.stdin?.on('error', () => {}).end(`${objects.join('\n')}\n`);
  });
}

function explainFailure(error: unknown, root: string, command: string): UserError {
  if (error instanceof UserError) return error;
  // The message starts with whatever git printed before it failed.
  const message = messageOf(error).trim();
  const reason = /^fatal: .*/m.exec(message)?.[0] ?? message.split('\n')[0] ?? '';
  if (reason.includes('uv_cwd'))
    return new UserError('state', 'The folder that this process runs in was deleted.', 'Start it from another one.', {
      cause: error,
    });
  if (reason.includes('ENOENT'))
    return new UserError('not-found', 'git was not found.', 'Install it and put it on the PATH.', { cause: error });
  const remedy = REMEDIES.find(([sign]) => sign.test(reason))?.[1] ?? 'Check that git works there.';
  return new UserError('state', `git ${command} failed in ${root}: ${reason}.`, remedy, { cause: error });
}

async function withoutFilters(root: string): Promise<string[]> {
  const git = await openGit(root, []);
  const keys = (await git.raw(['config', '--list', '--name-only', '-z'])).split('\0');
  const drivers = new Set(keys.flatMap((key) => /^filter\.(.*)\.[^.]+$/s.exec(key)?.[1] ?? []));
  return [...drivers].flatMap((driver) => {
    if (/[=\ufffd]/.test(driver)) {
      throw new UserError('refused', `A git filter in ${root} has a name that cannot be switched off.`, 'Rename it.');
    }
    return ['clean=', 'smudge=', 'process=', 'required=false'].map((setting) => `filter.${driver}.${setting}`);
  });
}

async function openGit(root: string, settings: string[]): Promise<SimpleGit> {
  const { simpleGit } = await import('simple-git');
  const config = [...NOTHING_RUNS, ...settings];
  const environment = gitEnvironment();
  return simpleGit({
    baseDir: root,
    config,
    // simple-git guards these keys because they can name programs; we set them to nothing.
    allowConfig: config.map((setting) => setting.slice(0, setting.indexOf('='))),
    allowEnvironment: Object.keys(environment).filter((name) => name.startsWith('GIT_')),
    timeout: { block: SILENCE_LIMIT_MS },
    // By default it stops reading 50 ms after git's exit, and takes a death by a signal for a success.
    completion: { onClose: true, onExit: false },
    errors: (error, { exitCode }) => (exitCode === null ? Buffer.from(`fatal: ${STOPPED}`) : error),
  }).env(environment);
}
