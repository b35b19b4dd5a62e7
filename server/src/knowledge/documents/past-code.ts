import { join } from 'node:path';
import { Draft } from '../../indexer/draft';
import { IndexUpdate } from '../../indexer/index-update';
import { type FileToParse, parseFiles } from '../../indexer/parse-file';
import { languageOf } from '../../languages/file-kinds';
import type { Outline, SymbolFact } from '../../model/facts';
import { fileKey } from '../../model/ids';
import type { Project, Repository } from '../../model/project';
import type { Route, Table } from '../../model/surface';
import { mayOpen } from '../../project/read-file';
import { documentId } from '../../store/index-layout';
import type { IndexReader } from '../../store/index-reader';
import { readSurface } from '../../store/stored-surface';
import { mentioning } from './past-mentions';
import { fields, readCommitted } from './path-history';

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
}

const CODE = new Set(['typescript', 'javascript', 'vue', 'svelte', 'python', 'sql', 'prisma']);
const MAX_FILES = 80;

export function isCode(path: string): boolean {
  return CODE.has(languageOf(path));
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
  const differences = await fields(repository, 'diff', [
    '--name-status',
    '--no-renames',
    '--relative',
    '-z',
    commit,
    '--',
  ]);
  const added = new Set<string>();
  const changed: string[] = [];
  for (let at = 0; at + 1 < differences.length; at += 2) {
    const path = differences[at + 1] ?? '';
    const matters = (isCode(path) || /(^|\/)package\.json$/.test(path)) && mayOpen(project, join(root, path));
    if (matters && differences[at] === 'A') added.add(path);
    else if (matters) changed.push(path);
  }
  for (const path of await fields(repository, 'ls-files', ['-z', '--others', '--exclude-standard'])) added.add(path);

  const { holders, unread = [] } = wanted
    ? await mentioning(repository, commit, changed, [...wanted.names, ...wanted.surface])
    : {};
  const filesFor = (words: string[] | undefined): string[] => {
    const lists = words?.map((word) => [...(holders?.get(word) ?? [])]).sort((a, b) => a.length - b.length);
    return lists ? [...new Set(lists.flat())].slice(0, MAX_FILES) : changed;
  };
  const linked = filesFor(wanted?.surface);
  const past: PastCode = { symbols: [], routes: [], tables: [], manifests: new Map(), unread };
  const touched: FileToParse[] = [];
  for (const path of new Set([...linked, ...filesFor(wanted?.names)])) {
    const text = await readCommitted(project, repository, commit, path);
    if (text === undefined) continue;
    if (path.endsWith('.json')) past.manifests.set(path, text);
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

  // A migration that was added since may be what dropped or renamed a table.
  const migrations = wanted?.surface.length === 0 ? [] : [...added].filter((path) => /migrat|\.sql$/i.test(path));
  const removed = migrations.map((path) => fileKey(repo, path)).filter((key) => index.file(key));
  const changes = { touched: touched.filter(({ path }) => linked.includes(path)), removed, settingsChanged: false };
  if (changes.touched.length + removed.length === 0) return past;
  const draft = new Draft(index.documents);
  await new IndexUpdate(project, draft, changes).run('', {});
  const { routes, tables } = readSurface(draft);
  return { ...past, routes, tables };
}
