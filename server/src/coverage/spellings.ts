import type { IndexedText } from '../changes/indexed-text';
import { isMigration } from '../frameworks/shared/tables/migrations/paths';
import type { CodeGraph, GraphNode } from '../graph/questions/code-graph';
import { languageOf, semanticsOf, templateNameOf } from '../languages/file-kinds';
import type { IndexedFile, SymbolNode } from '../model/graph';
import { type FileKey, keyOf, lineKeyOf, type Location, symbolId } from '../model/ids';
import { traitsOf } from '../model/node-kinds';
import { ownerSymbol } from '../model/owner-symbol';
import { entriesByUrl } from '../model/surface';
import { CONFIG_FILES } from '../project/config';
import { escapePattern, wholeWord } from '../text/patterns';
import { searchNameOf } from '../text/search-fields';
import { wordsOf } from '../text/words';
import { settingsAskingFor } from './asking-settings';
import { type BlindSpot, blindSpot } from './blind-spot';
import { markupSpellings } from './markup-spellings';
import { languageSpots, skippedSpots } from './unread-files';

/** A name in more files than this is a common word, and its spelling says nothing. */
const MAX_FILES = 150;
/** A path or a statement is telling even where its words are common. */
const MAX_FILES_FOR_PATTERN = 1500;
/** Formats in which a platform or a tool may name code. */
const NAMES_CODE = new Set(['json', 'yaml', 'toml', 'xml', 'shell', 'terraform', 'text']);
/** The dots of Python's module names are no members. */
const IMPORTS_MODULE = /^\s*(from [\w.]+ import|import [\w.]+\s*(as \w+\s*)?$)/;
const IMPORTS = /^\s*(import|export|from)\b|\brequire\(|^\s*(type )?[\w$]+( as [\w$]+)?,?$|^\s*['"]\w+['"],$/;

/** The last line of defence: places that spell a symbol's name, and that no edge explains. */
export function symbolSpellings(text: IndexedText, symbol: SymbolNode): BlindSpot[] {
  const { index } = text;
  const { name } = symbol;
  if (symbol.kind === 'module' && languageOf(symbol.path) === 'html') return templateSpellings(text, symbol);
  const home = keyOf(symbol);
  if (symbol.kind === 'module') return fileSpellings(text, home);
  if (!/^[\w$]+$/.test(name)) return [];
  const hasSeveralWords = wordsOf(name).length > 1;
  const qualified = new RegExp(
    `\\b${escapePattern(searchNameOf(symbol.path))}(\\.\\w+)?[.:#]${escapePattern(name)}\\b`,
  );
  const word = wholeWord(name);
  const isOnlyOne = hasSeveralWords && index.symbolsNamed(name).filter((it) => it.name === name).length === 1;
  const explained = new Set([home, ...index.filesUsing(symbol.id), ...index.unresolvedCalls(name).map(keyOf)]);
  const spelling = candidates(text, name);
  const spelled = spelling.flatMap((file) => {
    if (explained.has(file.key)) return [];
    if (NAMES_CODE.has(file.language))
      return file.role === 'test' || isOwnFile(file) ? [] : text.linesMatching(file.key, isOnlyOne ? word : qualified);
    if (semanticsOf(file.path) !== semanticsOf(symbol.path) || !semanticsOf(file.path)) return [];
    const pattern = isOnlyOne ? word : new RegExp(`['"][\\w.]*${qualified.source}['"]`);
    return text.linesMatching(file.key, pattern).filter((it) => !IMPORTS.test(it.text) && !isInSentence(it.text, name));
  });
  const owner = ownerSymbol(index, symbol);
  const asMember = symbol.kind === 'property' || owner?.kind === 'interface' ? memberSpellings(text, symbol) : [];
  const places = [...spelled, ...asMember, ...markupSpellings(text, symbol, spelling)];
  return [...places.map((it) => spelledSpot('use', name, it)), ...skippedSpots(text, word)];
}

/** A field's readers have no edge, nor have those of an accessor on a value of no known type. */
function memberSpellings(text: IndexedText, symbol: SymbolNode): Location[] {
  const { index } = text;
  const home = keyOf(symbol);
  const linked = new Set(index.edgesTo(symbol.id).map(lineKeyOf));
  const knowing = new Set([home, ...index.filesUsing(home), ...index.filesUsing(symbolId(home, symbol.parent ?? ''))]);
  const spelling = candidates(text, symbol.name, MAX_FILES_FOR_PATTERN).filter(
    ({ path }) => semanticsOf(path) === semanticsOf(symbol.path),
  );
  const isCommon = spelling.length === 0 || spelling.length > MAX_FILES;
  const keys = isCommon ? knowing : new Set([...knowing, ...spelling.map(({ key }) => key)]);
  const name = escapePattern(symbol.name);
  const readOrDestructured = new RegExp(
    `\\.${name}(?![\\w$])|[{,] *${name}[,:].{0,200}\\} *[=:]|[{,] *${name} *\\} *[=:]`,
  );
  return [...keys]
    .flatMap((key) => text.linesMatching(key, readOrDestructured))
    .filter((it) => !linked.has(lineKeyOf(it)) && !IMPORTS_MODULE.test(it.text));
}

/** A script may be started by its path: as a child process, by a manifest, by a container or by a page. */
export function fileSpellings(text: IndexedText, script: FileKey): BlindSpot[] {
  const { index } = text;
  const file = index.file(script);
  if (!file || !semanticsOf(file.path) || templateNameOf(file.path) !== undefined) return [];
  const segments = file.path.split('/');
  const name = segments.at(-1) ?? '';
  const hasNamesake = index.files().some(({ key, path }) => key !== file.key && `/${path}`.endsWith(`/${name}`));
  const ending = hasNamesake ? segments.slice(-2).join('/') : name;
  if (hasNamesake && ending === name) return [];
  const naming = new RegExp(String.raw`['"\x60/\s]${escapePattern(ending)}(['"\x60\s]|$)`, 'm');
  const explained = new Set([file.key, ...index.filesUsing(file.key)]);
  const mayStart = (it: IndexedFile): boolean =>
    it.repo === file.repo && !explained.has(it.key) && !isOwnFile(it) && !/ignore$|tsconfig|\.mdx$/.test(it.path);
  return candidates(text, name)
    .filter(mayStart)
    .flatMap(({ key }) => text.linesMatching(key, naming))
    .filter((it) => !isInSentence(it.text, name))
    .map((it) => spelledSpot('use', name, it));
}

/** A template's name may reach what renders it by a way that is not followed. */
function templateSpellings(text: IndexedText, { id, path }: SymbolNode): BlindSpot[] {
  const name = templateNameOf(path);
  if (name === undefined) return [];
  const explained = new Set(text.index.surface().edges.flatMap((edge) => (edge.to === id ? keyOf(edge) : [])));
  return candidates(text, searchNameOf(name))
    .filter(({ key }) => !explained.has(key))
    .flatMap(({ key }) => text.linesMatching(key, new RegExp(`['"]${escapePattern(name)}['"]`)))
    .map((it) => spelledSpot('use', name, it));
}

/** The same for a node that code names in text: the end of a route's path, a table in SQL, a job or a variable. */
export function nodeSpellings(text: IndexedText, graph: CodeGraph, node: GraphNode): BlindSpot[] {
  const { word, pattern, kind } = spellingFor(node) ?? {};
  if (!word || !pattern || !kind) return [];
  const surface = text.index.surface();
  const users = new Set([keyOf(node), ...graph.incoming(node.id).map(keyOf)]);
  // Such a line is about another route that ends alike.
  const alike = kind === 'request' ? entriesByUrl(surface).filter((it) => spellingFor(it)?.word === word) : [];
  const others = alike.flatMap((route) => [route, ...graph.incoming(route.id)]);
  const explained = new Set([...users, ...others.map(keyOf)]);
  const files = candidates(text, word, MAX_FILES_FOR_PATTERN).filter(
    ({ key, role, path }) => role === 'source' && !users.has(key) && !isMigration(path),
  );
  const matching = files.filter(({ key }) => text.linesMatching(key, pattern).length > 0);
  const mayUse = ({ key, path, language }: IndexedFile): boolean =>
    !explained.has(key) && (semanticsOf(path) !== undefined || language === 'shell');
  const inCode = matching.filter(mayUse).flatMap(({ key }) => text.linesMatching(key, pattern));
  const route = surface.nodes.route.find(({ id }) => id === node.id);
  const inSettings = route ? settingsAskingFor(text, route.pattern) : [];
  const lines = [...inCode, ...inSettings.filter((it) => languageOf(it.path) !== 'shell')];
  return [
    ...languageSpots(matching),
    ...lines.map((it) => spelledSpot(kind, word, it)),
    ...skippedSpots(text, pattern),
  ];
}

function spellingFor({
  kind,
  name,
}: GraphNode): { word: string; pattern: RegExp; kind: BlindSpot['kind'] } | undefined {
  const traits = traitsOf(kind);
  if (traits?.role === 'resource') {
    // The look back is short and comes last, since a bundle may be one line of megabytes.
    const pattern = new RegExp(
      `\\b(FROM|INTO|UPDATE|JOIN|(from|into|join)(?<=\\b(select|delete|insert)\\b.{0,300})|update)\\s+[\\\\"\`[]*(\\w+\\.)?${escapePattern(name)}\\b`,
    );
    return { word: name, pattern, kind: 'query' };
  }
  if (traits?.role === 'setting') return { word: name, pattern: wholeWord(name), kind: 'use' };
  if (traits?.matchedBy !== 'url')
    return { word: name, pattern: new RegExp(`['"\`]${escapePattern(name)}['"\`]`), kind: 'use' };
  const segments = name.split('/').slice(1);
  // A procedure of tRPC may be called through a proxy of the project's own.
  const procedure = name.includes('trpc') ? /\/(\w+(\.\w+)+)$/.exec(name)?.[1] : undefined;
  if (procedure) return { word: procedure, pattern: new RegExp(`\\.${escapePattern(procedure)}\\(`), kind: 'request' };
  const word = segments
    .slice(-2)
    .filter((it) => !it.includes('{'))
    .join('/');
  const ending = segments.slice(-2).map((it) => (it.includes('{') ? '[$:{][^/\\s]*' : escapePattern(it)));
  return word
    ? { word, pattern: new RegExp(`['"\`}][^'"\`\\s.@~]*/${ending.join('/')}/?['"\`?]`), kind: 'request' }
    : undefined;
}

function candidates(text: IndexedText, name: string, most = MAX_FILES): IndexedFile[] {
  const mayBeCode = ({ role, path }: IndexedFile): boolean =>
    role !== 'generated' && (role !== 'document' || path.endsWith('.mdx'));
  const files = text.filesWith(name).filter(mayBeCode);
  return files.length > most ? [] : files;
}

function isOwnFile({ path }: IndexedFile): boolean {
  return CONFIG_FILES.includes(path) || /(^|\/)(locales?|i18n|lang|translations|\.ai-context)\//.test(path);
}

/** A test's title or a log's message. */
function isInSentence(line: string, name: string): boolean {
  const word = escapePattern(name);
  return new RegExp(
    `\\w ${word}[ .,:]\\w* ?\\w+ \\w|\\b(describe|it|test)\\(['"\`][^'"\`]*${word}|(//|#) .*${word}`,
  ).test(line);
}

export function spelledSpot(kind: BlindSpot['kind'], name: string, place: Location): BlindSpot {
  return blindSpot(kind, name, place, `${name} is spelled here, but no link explains it. Read this line.`);
}
