import { symbolsOfFiles } from '../../changes/file-at';
import { rolledBack } from '../../changes/index-at';
import type { FileToParse } from '../../indexer/parse-file';
import type { SymbolFact } from '../../model/facts';
import type { IndexedFile } from '../../model/graph';
import { type FileKey, fileKey } from '../../model/ids';
import type { Project } from '../../model/project';
import type { Route, Table } from '../../model/surface';
import { readProjectFile } from '../../project/read-file';
import { lookupKey } from '../../store/index-layout';
import type { IndexReader } from '../../store/index-reader';
import { isCode, isManifest, type PastFiles, type Standing, textOf } from './past-files';
import { wordPattern } from './source-mentions';

/** What the project had at an earlier commit, as far as some words are concerned. */
export interface PastCode {
  symbols: (SymbolFact & { path: string })[];
  routes: Route[];
  tables: Table[];
  /** The wanted names that were environment variables. */
  variables: string[];
  /** The text of each `package.json` that has changed since. */
  manifests: Map<string, string>;
  /** Files whose old text the clone lacks. */
  unread: string[];
}

/** Parsing settles names; only the words of routes and tables are worth the cost of linking. */
export interface WantedWords {
  names: string[];
  /** The words of each route or table. */
  surface: string[][];
  /** Only manifests are read for these: `install` is in half the code. */
  scripts: string[];
}

const MAX_FILES = 80;

/**
 * Today's project with only those files put back, as `commit` had them, that have since lost a line with one of the
 * wanted words. A document may rest on dozens of commits, and a whole index of each would cost too much.
 */
export async function pastCode(
  project: Project,
  index: IndexReader,
  files: PastFiles,
  commit: string,
  wanted: WantedWords,
): Promise<PastCode> {
  const needsCode = wanted.names.length + wanted.surface.length > 0;
  const { losing, addedSince, unread } = await files.at(commit, needsCode);
  const holding = (word: string, standing: Standing): FileToParse[] =>
    losing.flatMap(({ file, lost }) => (lost[standing].has(word) ? file : []));
  const filesFor = (words: string[], standing: Standing, accepts: (path: string) => boolean): FileToParse[] => {
    const lists = [...new Set(words)].map((word) => holding(word, standing).filter(({ path }) => accepts(path)));
    return [...new Set(lists.sort((a, b) => a.length - b.length).flat())].slice(0, MAX_FILES);
  };

  const routeWords = new Set(index.surface().nodes.route.flatMap(({ pattern }) => pattern.split('/')));
  const couldExist = (words: string[]): boolean =>
    words.every((it) => routeWords.has(it) || holding(it, 'surface').length > 0);
  const restored = filesFor(wanted.surface.filter(couldExist).flat(), 'surface', isCode);
  const outlines = await symbolsOfFiles([...new Set([...restored, ...filesFor(wanted.names, 'declared', isCode)])]);
  const past: PastCode = {
    symbols: [...outlines].flatMap(([path, symbols]) => symbols.map((it) => ({ ...it, path }))),
    routes: [],
    tables: [],
    manifests: new Map(filesFor(wanted.scripts, 'any', isManifest).map((file) => [file.path, textOf(file)])),
    variables: wanted.names.filter((name) => holding(name, 'any').some((file) => readsVariable(textOf(file), name))),
    unread,
  };
  const removed = laterMigrations(project, addedSince, wanted.surface.flat());
  if (restored.length + removed.length === 0) return past;
  // An importer that neither declares nor uses anything of a framework today is taken not to have done so then.
  const linksOnly = new Set([
    ...restored.map(({ repo, path }) => fileKey(repo, path)),
    ...index.documents.filesWith(lookupKey.hasFindings),
  ]);
  const { nodes } = (await rolledBack(project, index, { restored, removed, skipped: [], linksOnly })).surface();
  return { ...past, routes: nodes.route, tables: nodes.table };
}

function readsVariable(code: string, name: string): boolean {
  const read = new RegExp(
    String.raw`env\w*(\.get|\.\w+)?\W{1,3}${name}\b|\b${name}\b[^=;]*\} = \w*\.?(meta\.)?env\b`,
    'i',
  );
  return /^[A-Z][A-Z\d_]+$/.test(name) && read.test(code);
}

/** One that was added since may be what dropped or renamed a table. If none names a wanted word, all can stay. */
function laterMigrations(project: Project, added: IndexedFile[], words: string[]): FileKey[] {
  if (words.length === 0) return [];
  const migrations = added.filter(({ path }) => /migrat|\.sql$/i.test(path));
  const pattern = wordPattern(words, 'i');
  const matter = migrations.some(({ repo, path }) => pattern.test(readProjectFile(project, repo, path) ?? ''));
  return matter ? migrations.map(({ key }) => key) : [];
}
