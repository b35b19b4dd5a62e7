import { execFile } from 'node:child_process';
import { devNull } from 'node:os';
import type { SimpleGit } from 'simple-git';
import { messageOf, UserError } from '../model/errors';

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

const ENVIRONMENT = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  // A partial clone would fetch what it lacks, through a command that its configuration can name.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
  GIT_LITERAL_PATHSPECS: '1',
  LC_ALL: 'C',
};

/** All that git needs from our environment. Inside a git hook, `GIT_DIR` and its kin would point at another repository. */
const INHERITED =
  /^(?:PATH|PATHEXT|HOME|HOMEDRIVE|HOMEPATH|USERPROFILE|XDG_CONFIG_HOME|SYSTEMROOT|TMPDIR|TEMP|TMP|DEVELOPER_DIR)$/i;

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
  if (reason.includes('ENOENT'))
    return new UserError('not-found', 'git was not found.', 'Install it and put it on the PATH.', { cause: error });
  return new UserError('state', `git ${command} failed in ${root}: ${reason}.`, 'Check that git works there.', {
    cause: error,
  });
}

function gitEnvironment(): NodeJS.ProcessEnv {
  // Windows would otherwise prefer a git.exe that lies in the repository.
  if (process.platform === 'win32') process.env.NoDefaultCurrentDirectoryInExePath = '1';
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
  return { ...Object.fromEntries(inherited), ...ENVIRONMENT };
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
  return simpleGit({
    baseDir: root,
    config,
    // simple-git guards these keys because they can name programs; we set them to nothing.
    allowConfig: config.map((setting) => setting.slice(0, setting.indexOf('='))),
    allowEnvironment: Object.keys(ENVIRONMENT),
    timeout: { block: SILENCE_LIMIT_MS },
  }).env(gitEnvironment());
}
