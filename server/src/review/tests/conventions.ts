import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Comparison, FileChange } from '../../changes/compare';
import type { IndexedText } from '../../changes/indexed-text';
import { isScript, isTestPath, languageOf, semanticsOf } from '../../languages/file-kinds';
import { hasParser } from '../../languages/parsers';
import type { IndexedFile } from '../../model/graph';
import { type FileKey, keyOf, splitFileKey } from '../../model/ids';
import type { PackageInfo } from '../../model/project';
import type { ProjectIndex } from '../../model/project-index';
import { escapePattern, wholeWord } from '../../text/patterns';
import { searchNameOf } from '../../text/search-fields';
import { RANK, type TestPick } from './picks';

const NAMED_AS_TEST = /[._-](test|spec|cy|e2e(-spec)?)\.\w+$|(^|\/)(test_[^/]*|tests?)\.py$|Tests?\.\w+$/;
const CONFIGURES_RUNNER =
  /(^|\/)((jest|vitest|vite|playwright|cypress|karma|ava|babel)\.(conf|workspace)[^/]*|\.mocharc\.\w+|\.babelrc|pytest\.ini|tox\.ini|setup\.cfg)$/;
const LOCKS = /(^|\/)(package-lock\.json|pnpm-lock\.yaml|[^/]+\.lock)$/;

/** A file that a runner is given, as opposed to a helper, a fixture or a mock. */
export function isRunnable(index: ProjectIndex, { key, path, role, language }: IndexedFile): boolean {
  if (role !== 'test' || !hasParser(language) || /(^|\/)__(mocks|fixtures)__\//.test(path)) return false;
  return (
    NAMED_AS_TEST.test(path) ||
    (isScript(path) && index.symbolsIn(key).some(({ name }) => /^(describe|it|test)[.(]/.test(name)))
  );
}

function stemOfFile(path: string): string {
  return searchNameOf(path.replace(/[._-](test|spec|cy)(?=\.\w+$)/, '').replace(/(?<=^|\/)test_/, '')).toLowerCase();
}

/** The tests that have a file's name. Of several, those nearest to it. */
export function namedAfter(tests: readonly IndexedFile[], key: FileKey): TestPick[] {
  const { repo, path } = splitFileKey(key);
  if (isTestPath(path) || !hasParser(languageOf(path))) return [];
  const folders = new Set(path.split('/').slice(0, -1));
  const namesakes = tests.filter(
    (it) => it.repo === repo && semanticsOf(it.path) === semanticsOf(path) && stemOfFile(it.path) === stemOfFile(path),
  );
  const nearness = (test: IndexedFile): number => test.path.split('/').filter((it) => folders.has(it)).length;
  const nearest = Math.max(...namesakes.map(nearness));
  return namesakes
    .filter((it) => nearness(it) === nearest)
    .map((it) => ({ key: it.key, rank: RANK.named, reason: `It is named after ${path}.` }));
}

/** The tests with a line that matches `pattern`, among the files that hold `word`. */
export function testsSpelling(
  text: IndexedText,
  tests: readonly IndexedFile[],
  word: string,
  pattern: RegExp,
): FileKey[] {
  return text
    .filesWith(word)
    .filter((it) => tests.includes(it) && text.linesMatching(it.key, pattern).length > 0)
    .map((it) => it.key);
}

/** The tests that a runner ties to a changed file without an import: by a snapshot, a mock, or the name of a data file. */
export function byConvention(text: IndexedText, tests: readonly IndexedFile[], key: FileKey): TestPick[] {
  const { path } = splitFileKey(key);
  const picked = (keys: FileKey[], reason: string): TestPick[] =>
    keys.map((it) => ({ key: it, rank: RANK.static, reason }));
  if (path.endsWith('.snap')) return picked([key.replace(/__snapshots__\/(.*)\.snap$/, '$1')], 'Its snapshot changed.');
  const name = posix.basename(path);
  const spelling = (word: string, pattern: RegExp): FileKey[] => testsSpelling(text, tests, word, pattern);
  if (path.includes('__mocks__/')) {
    const stem = searchNameOf(path);
    const mocking = spelling(stem, new RegExp(`mock\\(\\s*['"]([^'"]*/)?${escapePattern(stem)}(\\.\\w+)?['"]`, 'i'));
    return picked(
      [...mocking, ...text.index.filesUsing(key.replace('__mocks__/', ''))],
      `It may run with the mock ${path}.`,
    );
  }
  return isTestPath(path) && !semanticsOf(path) ? picked(spelling(name, wholeWord(name)), `It names ${name}.`) : [];
}

/** A change that any test below a folder may notice. */
export interface WideChange {
  covers: (test: IndexedFile) => boolean;
  reason: string;
}

export function changesForAll(text: IndexedText, { before, after, files, symbols }: Comparison): WideChange[] {
  const below = ({ repo, path }: { repo: string; path: string }, reason: string, ecosystem?: string): WideChange => {
    const folder = path.slice(0, path.lastIndexOf('/') + 1).replace(/requirements\/$/, '');
    const speaks = (test: IndexedFile): boolean =>
      ecosystem === undefined || semanticsOf(test.path)?.ecosystem === ecosystem;
    return { reason, covers: (test) => test.repo === repo && test.path.startsWith(folder) && speaks(test) };
  };
  const settings = after
    .files()
    .filter(({ path }) => CONFIGURES_RUNNER.test(path) || posix.basename(path) === 'package.json');
  return files.flatMap((file): WideChange[] => {
    const { path } = file;
    const [old, now] = [before, after].map((index) => index.packages().find((it) => keyOf(it) === keyOf(file)));
    const versions = (manifest: PackageInfo | undefined): string[] =>
      manifest?.dependencies.map(({ name, range }) => name + range) ?? [];
    if (!isDeepStrictEqual(versions(old), versions(now)))
      return [below(file, `The dependencies in ${path} changed.`, (now ?? old)?.ecosystem)];
    if (LOCKS.test(path) || CONFIGURES_RUNNER.test(path)) return [below(file, `${path} changed.`)];
    const runsAlways =
      symbols.some((it) => it.after?.kind === 'module' && keyOf(it.after) === keyOf(file)) ||
      /autouse|def pytest_/.test(text.read(keyOf(file)) ?? '');
    if (posix.basename(path) === 'conftest.py')
      return runsAlways ? [below(file, `${path} runs before each test below it.`, 'python')] : [];
    return settings
      .filter((it) => loadsFirst(text, it, file))
      .map((it) => below(it, `${it.path} loads ${path} before the tests.`, 'npm'));
  });
}

function loadsFirst(text: IndexedText, settings: IndexedFile, { repo, path }: FileChange): boolean {
  const relative = posix.relative(posix.dirname(settings.path), path).replace(/\.\w+$/, '');
  if (repo !== settings.repo || relative.startsWith('..') || !isScript(path)) return false;
  const setting = new RegExp(
    `(setup|require"?\\s*[: ]|support)[^\\]\\n]*(\\[[^\\]]*)?['"/ ]${escapePattern(relative)}(\\.\\w+)?['"\\s]`,
    'i',
  );
  return setting.test(text.read(settings.key) ?? '');
}
