import { posix } from 'node:path';
import type { Commands, PackageInfo } from '../model/project';
import { isJsonObject, parseJsonObject } from '../platform/state-format';

/** A folder of a repository; `path` is relative to it. */
export interface ProjectFolder {
  path: string;
  has(name: string): boolean;
  read(name: string): string | undefined;
}

export interface Toolchain {
  runtime: string;
  packageManager?: string;
  commands: Commands;
  /** The commands are the project's own scripts, and not the tool's defaults. */
  isDeclared?: boolean;
}

const SCRIPT_NAMES: Record<keyof Commands, string[]> = {
  run: ['dev', 'start:dev', 'start', 'serve', 'run'],
  test: ['test', 'test:unit', 'tests'],
  build: ['build', 'compile'],
  lint: ['lint', 'lint:check'],
};
const NPM_LOCKS = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
  'pnpm-workspace.yaml': 'pnpm',
};
const PYTHON_LOCKS = { 'uv.lock': 'uv', 'poetry.lock': 'poetry', 'pdm.lock': 'pdm', Pipfile: 'pipenv' };
const BY_MARK: Record<string, Toolchain> = {
  'go.mod': {
    runtime: 'go',
    packageManager: 'go',
    commands: { test: 'go test ./...', build: 'go build ./...', lint: 'go vet ./...' },
  },
  'Cargo.toml': {
    runtime: 'rust',
    packageManager: 'cargo',
    commands: { test: 'cargo test', build: 'cargo build', lint: 'cargo clippy' },
  },
  'pom.xml': { runtime: 'jvm', packageManager: 'maven', commands: { test: 'mvn test', build: 'mvn package' } },
  gradlew: { runtime: 'jvm', packageManager: 'gradle', commands: { test: './gradlew test', build: './gradlew build' } },
  Gemfile: { runtime: 'ruby', packageManager: 'bundler', commands: {} },
  'composer.json': { runtime: 'php', packageManager: 'composer', commands: {} },
  'deno.json': { runtime: 'deno', commands: {} },
  'deno.jsonc': { runtime: 'deno', commands: {} },
};

/** The repository's main toolchain comes first: the one whose manifest lies highest, then that of its main language. */
export function detectToolchains(
  folderAt: (path: string) => ProjectFolder,
  packages: readonly PackageInfo[],
  languages: readonly string[],
): Toolchain[] {
  const ecosystems = languages[0] === 'python' ? (['python', 'npm'] as const) : (['npm', 'python'] as const);
  const found = ecosystems.flatMap((ecosystem) => {
    const own = packages.filter((info) => info.ecosystem === ecosystem);
    const path = own.map(folderOf).sort((a, b) => depthOf(a) - depthOf(b) || (a < b ? -1 : 1))[0];
    if (path === undefined) return [];
    const toolchain = ecosystem === 'npm' ? npmToolchain(folderAt(path)) : pythonToolchain(folderAt(path), own);
    return [{ depth: depthOf(path), toolchain: runFrom(path, toolchain) }];
  });
  const top = folderAt('.');
  for (const [mark, toolchain] of Object.entries(BY_MARK)) if (top.has(mark)) found.push({ depth: 0, toolchain });
  return found.sort((a, b) => a.depth - b.depth).map(({ toolchain }) => toolchain);
}

export function makeTargets(folder: ProjectFolder): Commands {
  const targets = new Set(folder.read('Makefile')?.match(/^[\w-]+(?=\s*:(?!=))/gm));
  return commandsFrom((name) => (targets.has(name) ? `make ${name}` : undefined));
}

function npmToolchain(folder: ProjectFolder): Toolchain {
  const manifest = parseJsonObject(folder.read('package.json')) ?? {};
  const named =
    typeof manifest.packageManager === 'string'
      ? /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(manifest.packageManager)?.[0]
      : undefined;
  const manager = named ?? managerByLock(folder, NPM_LOCKS) ?? 'npm';
  const scripts = isJsonObject(manifest.scripts) ? manifest.scripts : {};
  const commands = commandsFrom((name) => {
    const script = scripts[name];
    if (typeof script !== 'string' || script.includes('no test specified')) return undefined;
    // `bun test` is Bun's own runner, not the script.
    const needsRun = manager === 'bun' || name === 'run' || (manager === 'npm' && name !== 'test' && name !== 'start');
    return `${manager} ${needsRun ? 'run ' : ''}${name}`;
  });
  return { runtime: manager === 'bun' ? 'bun' : 'node', packageManager: manager, commands, isDeclared: true };
}

function pythonToolchain(folder: ProjectFolder, packages: readonly PackageInfo[]): Toolchain {
  const usesPoetry = /^\[tool\.poetry[\].]/m.test(folder.read('pyproject.toml') ?? '');
  const manager = managerByLock(folder, PYTHON_LOCKS) ?? (usesPoetry ? 'poetry' : 'pip');
  const prefix = manager === 'pip' ? '' : `${manager} run `;
  const uses = (name: string): boolean =>
    packages.some(({ dependencies }) => dependencies.some((other) => other.name === name));
  const commands: Commands = {};
  if (folder.has('manage.py')) {
    commands.run = `${prefix}python manage.py runserver`;
    commands.test = `${prefix}python manage.py test`;
  }
  if (uses('pytest') || uses('pytest-django') || folder.has('pytest.ini')) commands.test = `${prefix}pytest`;
  if (uses('ruff')) commands.lint = `${prefix}ruff check`;
  else if (uses('flake8')) commands.lint = `${prefix}flake8`;
  return { runtime: 'python', packageManager: manager, commands };
}

function commandsFrom(commandFor: (scriptName: string) => string | undefined): Commands {
  return Object.fromEntries(
    Object.entries(SCRIPT_NAMES).flatMap(([kind, names]) => {
      const command = names.map(commandFor).find(Boolean);
      return command ? [[kind, command]] : [];
    }),
  );
}

/** Someone will paste these into a shell, so a folder whose name would need escaping gets no commands. */
function runFrom(path: string, toolchain: Toolchain): Toolchain {
  if (path === '.') return toolchain;
  const entries = /^[\p{L}\p{N}_][\p{L}\p{N}_ ./@-]*$/u.test(path) ? Object.entries(toolchain.commands) : [];
  const folder = path.includes(' ') ? `"${path}"` : path;
  const commands = Object.fromEntries(entries.map(([kind, command]) => [kind, `cd ${folder} && ${command}`]));
  return { ...toolchain, commands, isDeclared: false };
}

function managerByLock(folder: ProjectFolder, locks: Record<string, string>): string | undefined {
  return Object.entries(locks).find(([name]) => folder.has(name))?.[1];
}

function folderOf({ path }: PackageInfo): string {
  return posix.dirname(path.replace(/(^|\/)requirements\/(?=[^/]+$)/, '$1'));
}

function depthOf(path: string): number {
  return path === '.' ? 0 : path.split('/').length;
}
