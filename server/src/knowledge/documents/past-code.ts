import { NOT_IN_CLONE } from '../../changes/commit-files';
import { symbolsOfFiles } from '../../changes/file-at';
import { rollbackTo, rolledBack } from '../../changes/index-at';
import type { FileToParse } from '../../indexer/parse-file';
import { isTestPath, languageOf } from '../../languages/file-kinds';
import { hasParser } from '../../languages/parsers';
import type { SymbolFact } from '../../model/facts';
import type { FileKey } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { Project, Repository } from '../../model/project';
import type { Route, Table } from '../../model/surface';
import { readProjectFile } from '../../project/read-file';
import type { IndexReader } from '../../store/index-reader';
import { decodeText } from '../../text/decode';
import { wordPattern } from './source-mentions';

/** What the project had at an earlier commit, as far as some words are concerned. */
export interface PastCode {
  symbols: (SymbolFact & { path: string })[];
  routes: Route[];
  tables: Table[];
  /** The text of each `package.json` that has changed since. */
  manifests: Map<string, string>;
  /** Files whose old text the clone lacks. */
  unread: string[];
}

/** Parsing settles names; only the words of routes and tables are worth the cost of linking. */
export interface WantedWords {
  names: string[];
  surface: string[];
  /** Only manifests are read for these: `install` is in half the code. */
  scripts: string[];
}

const MAX_FILES = 80;

function isManifest(path: string): boolean {
  return /(^|\/)package\.json$/.test(path);
}

export function isCode(path: string): boolean {
  return hasParser(languageOf(path));
}

/** A comment or an import declares nothing. */
const DECLARES_NOTHING = /^[ \t]*(?:\/[/*]|\* |#[ !]|import |\} from |from \S+ import )/;

/**
 * Today's project with only those files put back, as `commit` had them, that have since lost a line with one of the
 * wanted words. A document may rest on dozens of commits, and a whole index of each would cost too much.
 */
export async function pastCode(
  project: Project,
  repository: Repository,
  index: IndexReader,
  commit: string,
  wanted: WantedWords,
): Promise<PastCode> {
  const needsCode = wanted.names.length + wanted.surface.length > 0;
  const matters = (path: string): boolean => isManifest(path) || (needsCode && isCode(path) && !isTestPath(path));
  const rollback = await rollbackTo(project, index, repository, commit, matters);
  const pattern = wordPattern([...wanted.names, ...wanted.surface, ...wanted.scripts], 'g');
  const holders = new Map<string, FileToParse[]>();
  for (const file of rollback.restored)
    for (const word of lostWords(project, file, pattern)) addToList(holders, word, file);
  const filesFor = (words: string[], accepts: (path: string) => boolean): FileToParse[] => {
    const lists = words.map((word) => holders.get(word)?.filter(({ path }) => accepts(path)) ?? []);
    return [...new Set(lists.sort((a, b) => a.length - b.length).flat())].slice(0, MAX_FILES);
  };

  const restored = filesFor(wanted.surface, isCode);
  const outlines = await symbolsOfFiles([...new Set([...restored, ...filesFor(wanted.names, isCode)])]);
  const past: PastCode = {
    symbols: [...outlines].flatMap(([path, symbols]) => symbols.map((it) => ({ ...it, path }))),
    routes: [],
    tables: [],
    manifests: new Map(filesFor(wanted.scripts, isManifest).map((file) => [file.path, textOf(file)])),
    unread: rollback.skipped.filter(({ reason }) => reason === NOT_IN_CLONE).map(({ path }) => path),
  };
  const removed = laterMigrations(project, index, rollback.removed, wanted.surface);
  if (restored.length + removed.length === 0) return past;
  const { nodes } = (await rolledBack(project, index, { restored, removed, skipped: [] })).surface();
  return { ...past, routes: nodes.route, tables: nodes.table };
}

function textOf({ bytes }: FileToParse): string {
  return (bytes && decodeText(bytes)) ?? '';
}

/** The words in a file's path, and those that `pattern` finds in the lines that it no longer has. */
function lostWords(project: Project, file: FileToParse, pattern: RegExp): Set<string> {
  const words = new Set(file.path.split(/[/.]/));
  const old = textOf(file);
  if (old.search(pattern) < 0) return words;
  const kept = new Set(readProjectFile(project, file.repo, file.path)?.split('\n'));
  for (const line of old.split('\n').filter((it) => !kept.has(it) && !DECLARES_NOTHING.test(it)))
    for (const word of line.match(pattern) ?? []) words.add(word);
  return words;
}

/** One that was added since may be what dropped or renamed a table. If none names a wanted word, all can stay. */
function laterMigrations(project: Project, index: IndexReader, added: FileKey[], words: string[]): FileKey[] {
  if (words.length === 0) return [];
  const migrations = added.flatMap((key) => index.file(key) ?? []).filter(({ path }) => /migrat|\.sql$/i.test(path));
  const pattern = wordPattern(words, 'i');
  const matter = migrations.some(({ repo, path }) => pattern.test(readProjectFile(project, repo, path) ?? ''));
  return matter ? migrations.map(({ key }) => key) : [];
}
