import { posix, relative, sep } from 'node:path';
import type { IndexedText } from '../../changes/indexed-text';
import { semanticsOf } from '../../languages/file-kinds';
import { keyOf } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { PackageInfo } from '../../model/project';

type TestFile = { repo: string; path: string };

/** By the package that shows it, in order of preference. */
const NODE_RUNNERS: [dependency: string, command: string][] = [
  ['vitest', 'npx vitest run'],
  ['jest', 'npx jest --runTestsByPath'],
  ['react-scripts', 'npx react-scripts test --watchAll=false --runTestsByPath'],
  ['mocha', 'npx mocha'],
  ['ava', 'npx ava'],
  ['jasmine', 'npx jasmine'],
  ['tap', 'npx tap'],
];

/** One command for each runner and package, to be run in the project's root. None is ever run here. */
export function commandsFor(text: IndexedText, tests: readonly TestFile[]): string[] {
  const { project } = text;
  const groups = new Map<string, string[]>();
  for (const test of tests) {
    const runner = runnerOf(text, test);
    if (!runner) continue;
    const root = project.repositories.find(({ id }) => id === test.repo)?.root ?? project.root;
    const folder = posix.join(relative(project.root, root).replaceAll(sep, '/'), runner.folder);
    const path = posix.relative(runner.folder, test.path);
    const command = folder === '.' ? runner.command : `cd ${shellWord(folder)} && ${runner.command}`;
    addToList(groups, command, shellWord(runner.argumentFor?.(path) ?? path));
  }
  return Array.from(
    groups,
    ([command, words]) => `${command} ${[...new Set(words)].join(command.endsWith('--spec') ? ',' : ' ')}`,
  );
}

interface Runner {
  /** Where it is run, in the repository. */
  folder: string;
  command: string;
  argumentFor?: (path: string) => string;
}

function runnerOf(text: IndexedText, test: TestFile): Runner | undefined {
  const { index } = text;
  const ecosystem = semanticsOf(test.path)?.ecosystem;
  const folderOf = ({ path }: TestFile): string => posix.dirname(path);
  const above = <T extends TestFile>(files: readonly T[]): T[] =>
    files
      .filter((it) => it.repo === test.repo && (folderOf(it) === '.' || test.path.startsWith(`${folderOf(it)}/`)))
      .sort((a, b) => folderOf(b).length - folderOf(a).length);
  const manifests = above(index.packages().filter((it) => it.ecosystem === ecosystem));
  const declares = (name: string) => (manifest: PackageInfo) =>
    manifest.dependencies.some((it) => it.name.startsWith(name));
  const folder = folderOf(manifests[0] ?? { ...test, path: '' });
  if (ecosystem === 'python') {
    const [manage] = above(index.files().filter(({ path }) => posix.basename(path) === 'manage.py'));
    if (!manage || index.packages().some(declares('pytest'))) return { folder, command: 'python -m pytest' };
    return {
      folder: folderOf(manage),
      command: 'python manage.py test',
      argumentFor: (path) => path.slice(0, -3).replaceAll('/', '.'),
    };
  }
  if (ecosystem !== 'npm')
    return test.path.endsWith('.go')
      ? { folder: '.', command: 'go test', argumentFor: (path) => `./${posix.dirname(path)}` }
      : undefined;
  const imports = (name: string): boolean => new RegExp(`['"]${name}['"]`).test(text.read(keyOf(test)) ?? '');
  if (imports('@playwright/test')) return { folder, command: 'npx playwright test' };
  if (/\.cy\.|cypress\//.test(test.path)) return { folder, command: 'npx cypress run --spec' };
  if (imports('bun:test')) return { folder, command: 'bun test' };
  const declared = manifests.flatMap((manifest) => NODE_RUNNERS.filter(([name]) => declares(name)(manifest)));
  const [, command] =
    NODE_RUNNERS.find(([name]) => imports(name)) ?? (imports('node:test') ? undefined : declared[0]) ?? [];
  return { folder, command: command ?? (imports('node:test') ? 'node --test' : 'npm test --') };
}

/** For a POSIX shell. A path never reads as an option. */
function shellWord(path: string): string {
  const word = path.startsWith('-') ? `./${path}` : path;
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
