import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export type Files = Record<string, string | Uint8Array>;

/** Writes files, and their folders, from a map of relative paths. */
export function writeFiles(root: string, files: Files) {
  fs.mkdirSync(root, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), content);
  }
}

/** Runs git with none of the machine's configuration, and returns its trimmed output. */
export function git(root: string, ...args: string[]) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')));
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  return execFileSync('git', [...identity, '-c', 'init.defaultBranch=main', '-c', 'core.autocrlf=false', ...args], {
    cwd: root,
    env: { ...env, GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: join(tmpdir(), 'no-such-git-config') },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
  }).trim();
}

/** Commits everything, and returns the commit's hash. */
export function commitAll(root: string, message = 'Change') {
  git(root, 'add', '--all');
  git(root, 'commit', '--quiet', '--allow-empty', '--message', message);
  return git(root, 'rev-parse', 'HEAD');
}

/** Each would lead past the temporary home, to the logs and settings of whoever runs the tests. */
const NO_AGENT_HOMES = Object.fromEntries(
  'CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME COPILOT_HOME XDG_CONFIG_HOME XDG_DATA_HOME APPDATA'
    .split(' ')
    .map((name) => [name, '']),
);

/** A temporary folder that is also this process's home and state folder until `dispose`. */
export class Sandbox {
  readonly root = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'ai-context-test-')));
  readonly home = join(this.root, 'home');
  readonly stateHome = join(this.root, 'state');
  private readonly overrides = {
    HOME: this.home,
    USERPROFILE: this.home,
    AI_CONTEXT_HOME: this.stateHome,
    ...NO_AGENT_HOMES,
  };
  private readonly saved = Object.keys(this.overrides).map((name) => [name, process.env[name]] as const);

  constructor() {
    fs.mkdirSync(this.home);
    Object.assign(process.env, this.overrides);
  }

  /** For child processes. */
  get env() {
    return { ...process.env, ...this.overrides };
  }

  path(...parts: string[]) {
    return join(this.root, ...parts);
  }

  /** A folder of these files, without git. Returns its path. */
  project(files: Files = {}, name = 'shop') {
    writeFiles(this.path(name), files);
    return this.path(name);
  }

  /** The same, as a git repository with one commit on `main`. */
  gitProject(files: Files = {}, name = 'shop') {
    const root = this.project(files, name);
    git(root, 'init', '--quiet');
    commitAll(root, `Start ${name}`);
    return root;
  }

  dispose() {
    for (const [name, value] of this.saved) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Call it inside `describe`: the result stands for a new sandbox in each test, or for one in the whole suite. */
export function useSandbox(scope: 'test' | 'suite' = 'test'): Sandbox {
  let current: Sandbox;
  (scope === 'test' ? beforeEach : before)(() => void (current = new Sandbox()));
  (scope === 'test' ? afterEach : after)(() => current.dispose());
  return new Proxy({} as Sandbox, { get: (_, name) => Reflect.get(current, name) });
}
