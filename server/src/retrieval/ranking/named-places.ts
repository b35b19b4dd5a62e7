import { RouteMatcher } from '../../graph/route-matching';
import type { IndexedFile } from '../../model/graph';
import { NAMED_KINDS, NODE_KINDS, spellingOf } from '../../model/node-kinds';
import type { ProjectIndex } from '../../model/project-index';
import { entriesByUrl, entriesOf, type Entry } from '../../model/surface';
import { type Mention, mentionAt, NAMED_SCORE } from './named-code';
import { namedFolders } from './named-folders';

/** A file's name or path, and the line that a stack trace or a link gives with it. */
const FILE =
  /(?<![\p{L}\p{N}_.@$+~/[\]-])([\p{L}\p{N}_.@$+~/[\]()-]{1,400}\.[a-z]\w{0,9})(?![\w/])(?:(?::|", line |#L|\()(\d+))?/giu;
const URL_PATH =
  /(?:\b(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) +)?(?:https?:\/\/[^\s/]+|(?<![\w./\\:)\]-]))(\/[^\s"'`?#<>,;)]+)/gi;
/** As we write it; as a database's error does, with or without its schema, or before a column; and in prose. */
const TABLE =
  /\b(?:table:|such table: |(?:table|relation) ["`'])([\w$]+(?:\.[\w$]+)?)|\bcolumn:? ["`']?(?:[\w$]+\.)?([\w$]+)["`']?\.["`']?\w|\b(?!such )([\w$]+)["`']? table\b(?! ["`']|:\w)/gi;
/** With one of these, "the users table" is likely the database's. */
const STORAGE = /\b(columns?|fields?|schema|migrations?|index|constraints?|database|db|sql|(foreign|primary) key)\b/i;
const LIKELY_TABLE_SCORE = 2;
const FOREIGN = /(^|\/)(node_modules|site-packages|dist-packages)\/|\/lib\/python\d/;
const MAX_MENTIONS = 20;
const MAX_NAMESAKES = 4;
/** Each frame of a stack trace counts this much of the one nearer the error. */
const NEXT_FRAME = 0.75;

/** The files, folders, routes, screens and tables that a text names, also in a stack trace or a URL. */
export function namedPlaces(index: ProjectIndex, text: string): Mention[] {
  return [
    ...namedFiles(index, text),
    ...namedFolders(index, text),
    ...namedRoutes(index, text),
    ...namedEntries(index, text),
    ...namedTables(index, text),
  ];
}

function namedFiles(index: ProjectIndex, text: string): Mention[] {
  const written = [...text.replace(/\\+/g, '/').matchAll(FILE)].filter(([, path]) => isOurs(index, path ?? ''));
  // Python prints the frame that failed last.
  if (text.includes('most recent call last')) written.reverse();
  const mentions = new Map<string, Mention>();
  let score = NAMED_SCORE.place;
  for (const [, path = '', line] of written.slice(0, MAX_MENTIONS)) {
    const files = filesEndingLike(index, path.replace(/^[([@]+(?![^/]*[)\]])/, ''));
    if (files.length > MAX_NAMESAKES) continue;
    for (const file of files) {
      if (mentions.has(file.key)) continue;
      // A compiled file's lines are not its source's.
      const at = line && path.endsWith(file.path.slice(-3)) && Number(line) <= file.lines ? Number(line) : undefined;
      const reason = at ? `the task names its line ${at}` : 'the task names it';
      mentions.set(file.key, { key: file.key, line: at, score: score / files.length, reason });
    }
    if (line && files.length) score *= NEXT_FRAME;
  }
  return [...mentions.values()];
}

/** A deployed Python project lies among its libraries, under the path that it has here. */
function isOurs(index: ProjectIndex, path: string): boolean {
  const installed = /(?:site|dist)-packages(\/.+\/.+)/.exec(path)?.[1];
  return installed ? index.files().some((file) => `/${file.path}`.endsWith(installed)) : !FOREIGN.test(path);
}

/** The files that share the most trailing segments with a path, which may be another machine's or a build's. */
function filesEndingLike(index: ProjectIndex, path: string): IndexedFile[] {
  const segments = path.toLowerCase().split('/').reverse();
  const name = segments[0] ?? '';
  const names =
    segments.length > 1 && name.endsWith('.js') ? [name, ...['ts', 'tsx'].map((it) => name.slice(0, -2) + it)] : [name];
  let best: IndexedFile[] = [];
  let most = 0;
  for (const file of index.files()) {
    if (!names.includes(file.path.slice(file.path.lastIndexOf('/') + 1).toLowerCase())) continue;
    const own = file.path.toLowerCase().split('/').reverse();
    let shared = 1;
    while (shared < own.length && own[shared] === segments[shared]) shared++;
    const fit = shared + (shared === own.length ? 0.5 : 0);
    if (fit > most) [best, most] = [[file], fit];
    else if (fit === most) best.push(file);
  }
  return best;
}

function namedRoutes(index: ProjectIndex, text: string): Mention[] {
  const written = [...text.matchAll(URL_PATH)].filter(([, , path]) => !/\.\w+:\d+/.test(path ?? ''));
  if (written.length === 0) return [];
  const matcher = new RouteMatcher(entriesByUrl(index.surface()));
  return written.slice(0, MAX_MENTIONS).flatMap(([, verb, url = '']) => {
    const path = url.replace(/[.:]+$/, '').replace(/\/(?::\w+|\[\w+\]|\$\{\w+\})/g, '/{id}');
    const method = verb?.toUpperCase();
    const match = matcher.match(method, path) ?? matcher.match(undefined, path) ?? matcher.match(method, path, true);
    // A pattern without a literal part fits any path, a slash command's too.
    const found = match?.routes.filter(({ pattern }) => /\/[^{*]/.test(pattern)) ?? [];
    return found.slice(0, MAX_NAMESAKES).flatMap((entry) => mentionsOfEntry(index, entry));
  });
}

/** A name such as `user.joined` or `send-mail`. One that is a plain word counts only beside its kind: "the mail job". */
function namedEntries(index: ProjectIndex, text: string): Mention[] {
  const words = new Set(text.toLowerCase().match(/\w(?:[\w.:/-]*\w)?/g));
  const isNamed = ({ kind, name }: Entry): boolean =>
    words.has(spellingOf({ kind, name }).toLowerCase()) ||
    (words.has(name.toLowerCase()) && (/[^a-z]/.test(name) || words.has(kind)));
  const named = entriesOf(index.surface(), NAMED_KINDS).filter(isNamed);
  return named.slice(0, MAX_MENTIONS).flatMap((entry) => mentionsOfEntry(index, entry));
}

function mentionsOfEntry(index: ProjectIndex, entry: Entry): Mention[] {
  const { id, kind, handler: handlerId } = entry;
  if (NODE_KINDS[kind].isClient)
    return [mentionAt(entry, handlerId ?? '', NAMED_SCORE.place, `is the ${kind} ${entry.name}`)];
  const name = spellingOf(entry);
  const handler = handlerId ? index.symbol(handlerId) : undefined;
  if (!handler) return [mentionAt(entry, id, NAMED_SCORE.place, `declares ${name}`)];
  const handles = mentionAt(handler, handler.id, NAMED_SCORE.place, `handles ${name}`);
  const isApart = handler.path !== entry.path;
  return isApart ? [handles, mentionAt(entry, id, NAMED_SCORE.place / 2, `declares ${name}`)] : [handles];
}

function namedTables(index: ProjectIndex, text: string): Mention[] {
  if (!/table|relation|column/i.test(text)) return [];
  const guessScore = STORAGE.test(text) ? LIKELY_TABLE_SCORE : NAMED_SCORE.declaration;
  return [...text.matchAll(TABLE)].slice(0, MAX_MENTIONS).flatMap(([, marked, owner, plain]) => {
    const names = (marked ?? owner ?? plain ?? '').toLowerCase().split('.');
    // "The users table" may as well be one on a screen.
    const isGuess = plain !== undefined && !plain.includes('_');
    const score = isGuess ? guessScore : NAMED_SCORE.place;
    const tables = index.surface().nodes.table.filter((table) => names.includes(table.name.toLowerCase()));
    return tables.map((table) => ({
      ...mentionAt(table, table.id, score, `defines the table ${table.name}`),
      isGuess,
    }));
  });
}
