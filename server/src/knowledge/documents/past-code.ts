import { join } from 'node:path';
import { Draft } from '../../indexer/draft';
import { IndexUpdate } from '../../indexer/index-update';
import { type FileToParse, parseFiles } from '../../indexer/parse-file';
import { isTestPath, languageOf } from '../../languages/file-kinds';
import { hasParser } from '../../languages/parsers';
import type { Outline, SymbolFact } from '../../model/facts';
import { fileKey, type FileKey } from '../../model/ids';
import type { Project, Repository } from '../../model/project';
import type { Route, Table } from '../../model/surface';
import { changedPaths, readAllCommitted } from '../../project/git-changes';
import { mayOpen, readProjectFile } from '../../project/read-file';
import { documentId } from '../../store/index-layout';
import type { IndexReader } from '../../store/index-reader';
import { readSurface } from '../../store/stored-surface';
import { mentioning } from './past-mentions';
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

/**
 * Indexes, in memory, today's project with the files that mention the wanted words, or else all that differ, put back
 * as `commit` had them. That costs a few files instead of a second checkout, and gives old routes their full paths.
 */
export async function pastCode(
  project: Project,
  repository: Repository,
  index: IndexReader,
  commit: string,
  wanted: WantedWords | undefined,
): Promise<PastCode> {
  const { id: repo, root } = repository;
  const differences = await changedPaths(repository, commit);
  const added = differences.flatMap(([path, status]) => (status === 'added' ? path : []));
  const needsCode = !wanted || wanted.names.length + wanted.surface.length > 0;
  const matters = (path: string): boolean =>
    (isManifest(path) || (needsCode && isCode(path) && !isTestPath(path))) && mayOpen(project, join(root, path));
  const changed = differences.flatMap(([path, status]) => (status !== 'added' && matters(path) ? path : []));

  const { holders, unread = [] } = wanted
    ? await mentioning(repository, commit, changed, [...wanted.names, ...wanted.surface, ...wanted.scripts])
    : {};
  const filesFor = (words: string[] | undefined, accepts: (path: string) => boolean): string[] => {
    const lists = words
      ?.map((word) => [...(holders?.get(word) ?? [])].filter(accepts))
      .sort((a, b) => a.length - b.length);
    return lists ? [...new Set(lists.flat())].slice(0, MAX_FILES) : changed.filter(accepts);
  };
  const linked = filesFor(wanted?.surface, isCode);
  const paths = new Set([...linked, ...filesFor(wanted?.names, isCode), ...filesFor(wanted?.scripts, isManifest)]);
  const past: PastCode = { symbols: [], routes: [], tables: [], manifests: new Map(), unread };
  const touched: FileToParse[] = [];
  for (const [path, text] of await readAllCommitted(project, repository, commit, [...paths])) {
    if (isManifest(path)) past.manifests.set(path, text);
    else
      touched.push({
        repo,
        path,
        absolute: join(root, path),
        size: text.length,
        mtimeMs: 0,
        ctimeMs: 0,
        bytes: Buffer.from(text),
      });
  }
  for (const { entry, documents } of await parseFiles(touched.map((file) => [file, undefined]))) {
    const outline = documents?.find(({ id }) => id === documentId.outline(entry.key));
    if (outline)
      past.symbols.push(...(JSON.parse(outline.json) as Outline).symbols.map((it) => ({ ...it, path: entry.path })));
  }

  const removed = laterMigrations(
    project,
    index,
    added.map((path) => fileKey(repo, path)),
    wanted?.surface,
  );
  const changes = { touched: touched.filter(({ path }) => linked.includes(path)), removed, settingsChanged: false };
  if (changes.touched.length + removed.length === 0) return past;
  const draft = new Draft(index.documents);
  await new IndexUpdate(project, draft, changes).run('', {});
  const { routes, tables } = readSurface(draft);
  return { ...past, routes, tables };
}

/** One that was added since may be what dropped or renamed a table. If none names a wanted word, all can stay. */
function laterMigrations(
  project: Project,
  index: IndexReader,
  added: FileKey[],
  words: string[] | undefined,
): FileKey[] {
  if (words?.length === 0) return [];
  const migrations = added.flatMap((key) => index.file(key) ?? []).filter(({ path }) => /migrat|\.sql$/i.test(path));
  const pattern = words && wordPattern(words, 'i');
  const matter =
    !pattern || migrations.some(({ repo, path }) => pattern.test(readProjectFile(project, repo, path) ?? ''));
  return matter ? migrations.map(({ key }) => key) : [];
}
