import { spawnSync } from 'node:child_process';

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
  /^(?:PATH|PATHEXT|HOME|HOMEDRIVE|HOMEPATH|USERPROFILE|XDG_CONFIG_HOME|SYSTEMROOT|TMPDIR|TEMP|TMP|DEVELOPER_DIR|GIT_CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_\d+|VALUE_\d+))$/i;

export function gitEnvironment(): NodeJS.ProcessEnv {
  // Windows would otherwise prefer a git.exe that lies in the repository.
  if (process.platform === 'win32') process.env.NoDefaultCurrentDirectoryInExePath = '1';
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
  return { ...Object.fromEntries(inherited), ...ENVIRONMENT };
}

/** For a plumbing command that runs nothing else, where the caller cannot wait. Undefined if git fails. */
export function askGitNow(folder: string, args: readonly string[]): string | undefined {
  const options = { cwd: folder, env: gitEnvironment(), timeout: 10_000, windowsHide: true };
  const { status, stdout } = spawnSync('git', args, { ...options, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}
