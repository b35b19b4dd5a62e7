import { END_MARKER, START_MARKER } from '../../model/markers';
import type { BuildTool } from './dead-targets';
import { isExampleData, isGivenAsExample, isListedAsExample } from './examples';
import { globsIn } from './rule-globs';
import { TreeDrawing } from './tree-drawings';

export type ReferenceKind = 'path' | 'symbol' | 'route' | 'table' | 'script' | 'glob' | 'target' | 'variable';

/** Something in a document that may name a part of the project. */
export interface Reference {
  /** A `name` may turn out to be a symbol, a table or a column. */
  kind: 'path' | 'name' | 'route' | 'script' | 'glob' | 'drawn' | 'make' | 'just';
  text: string;
  line: number;
  /** From 1. */
  column: number;
  /** A route's method, where one is given. */
  method?: string;
  /** For a line of a tree drawing: the drawing's first line, the path below that, and the folders on the way. */
  drawn?: { root: string; below: string; parents: string[] };
  /** What the words around a name say that it is. */
  hint?: 'code' | 'table' | 'example';
}

const MAX_LINE = 2000;
/** A line that tells of the past, or warns against something, is right to name what is gone. */
const ABOUT_THE_PAST =
  /\b((was|were|been|now|got|is|are) (\w+ )?(removed|deleted|renamed|replaced|dropped|retired|gone)|no longer|formerly|previously|used to be|renamed from|replaces|deprecated|obsolete|(do not|don't|never) (use|recreate|reintroduce|re-add)|the old)\b/i;
const SCRIPT =
  /\b(?:(?:npm|pnpm|yarn|bun)(?: +(?:(?:--filter|-F|-w|--workspace|workspace|--prefix|-C|--cwd)[ =]\S+|-\S+))* +run(?:-script)?|(?:pnpm|yarn|bun)(?: +(?:--filter|-F|workspace|-C|--cwd)[ =]\S+)*|npm(?= +(?:test|start)\b)) +([A-Za-z][\w:.-]*\w)(?![\w:/*<{.-]*[/*<{])/dg;
const TARGET =
  /(?:(?<=`)|^\s*(?:\$ )?|&& )(make|just)(?: +(?:-C +\S+|-\S+|\w+=\S+))* +([A-Za-z][\w.-]*\w)(?![\w=/.-]*[=/*<{])/dg;
const ROUTE = /(?:\b(GET|POST|PUT|PATCH|DELETE)`? +`?|(?<=`))(\/[\w{}:[\]<>./-]*[\w}\]>])/dg;
const PATH =
  /(?<![\w/:@.$~*{}<>)\]-])(?:@(?=\S*\.md))?((?:\.{0,2}\/)?(?:(?:[\w@.+$-]|\(\w[\w-]*\)|\[+[\w.]+\]+)+\/)*(?:[\w@.+$-]|\[+[\w.]+\]+)*[\w/])(?![\w*{<$/-]|\.[\w*{<])/dg;
const SCOPED_PACKAGE = /^@[\w-]+\/[\w/-]*\w$/;
const ASSIGNED_VARIABLE = /(?<=^|[\s`$]|\$\{|env\.)([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)(?:(?==)|(?<=[${.]\w+))(?!\w)/dg;
const NAME = /`(?:new |<|@)?([A-Za-z_$][\w$]*(?:\.[A-Za-z_$][\w$]*)?)(\([^`]*\)| ?\/?>|<[^`]*>)?`/dg;

/** The references in Markdown. Code blocks mostly hold examples, so only their commands and paths count. */
export function referencesIn(text: string, isWanted: (line: string) => boolean = () => true): Reference[] {
  const references = globsIn(text);
  let drawing = new TreeDrawing();
  let fence: string | undefined;
  let language = '';
  let isOurs = false;
  text.split('\n').forEach((content, at, lines) => {
    if (content.includes(START_MARKER) || content.includes(END_MARKER)) isOurs = !content.includes(END_MARKER);
    const [, mark, label = ''] = /^\s*(`{3,}(?=[^`]*$)|~{3,})\s*([\w-]*)/.exec(content) ?? [];
    if (mark && (fence === undefined || mark.startsWith(fence))) {
      fence = fence === undefined ? mark : undefined;
      language = label;
      drawing = new TreeDrawing();
    } else if (!isOurs && content.length <= MAX_LINE) {
      if ((fence === undefined && !isWanted(content)) || ABOUT_THE_PAST.test(content)) return;
      const drawn = fence === undefined ? undefined : drawing.read(content, at + 1);
      if (drawn) return void references.push(drawn);
      if (!isWanted(content)) return;
      // A path with its folder points at a real file even when it is offered as an example.
      const isExample = ({ kind, text: it, column }: Reference): boolean =>
        fence === undefined
          ? (kind === 'name' ||
              (kind === 'path' && !/.\/./.test(it) && !content.slice(0, column - 1).endsWith(']('))) &&
            (isGivenAsExample(content, column - 1) || isListedAsExample(lines, at))
          : (kind === 'path' || kind === 'script') && isExampleData(content, column - 1, language);
      for (const it of onLine(content, at + 1, fence !== undefined).filter((found) => !isExample(found))) {
        const isOffered = it.kind === 'path' && fence === undefined && isGivenAsExample(content, it.column - 1);
        references.push(isOffered ? { ...it, hint: 'example' } : it);
      }
    }
  });
  return references;
}

function onLine(written: string, line: number, isInBlock: boolean): Reference[] {
  // Blanked rather than cut, so that columns stay.
  const content = written.replace(/\b[a-z]+:\/\/[^\s)`>]+/g, (url) => ' '.repeat(url.length));
  const found: Reference[] = [];
  const add = (kind: Reference['kind'], match: RegExpExecArray, group: number, more: Partial<Reference> = {}): void => {
    found.push({ kind, text: match[group] ?? '', line, column: (match.indices?.[group]?.[0] ?? 0) + 1, ...more });
  };
  for (const match of content.matchAll(SCRIPT)) add('script', match, 1);
  for (const match of content.matchAll(TARGET))
    if (isInBlock || content.slice(0, match.index).split('`').length % 2 === 0) add(match[1] as BuildTool, match, 2);
  for (const match of content.matchAll(PATH)) {
    const [, path = ''] = match;
    if (SCOPED_PACKAGE.test(path)) continue;
    const before = content.slice(0, match.index);
    const isMarked =
      !isInBlock && (before.split('`').length % 2 === 0 || before.endsWith('](') || match[0].startsWith('@'));
    const [hasFolder, hasExtension] = [/.\//.test(path), /\.[A-Za-z]\w{0,9}$/.test(path)];
    if (
      isMarked
        ? hasFolder || hasExtension
        : hasFolder && (hasExtension || path.replace(/^\//, '').split('/').length > 2)
    )
      add('path', match, 1);
  }
  for (const match of content.matchAll(ASSIGNED_VARIABLE)) add('name', match, 1, { hint: 'code' });
  if (isInBlock) return found;
  for (const match of content.matchAll(ROUTE)) add('route', match, 2, { method: match[1] });
  const isAboutTables = /\b(tables?|collections?|columns?)\b/i.test(content);
  for (const match of content.matchAll(NAME)) {
    const [, name = '', call] = match;
    const looksLikeCode = call !== undefined || /[a-z][A-Z]|[A-Za-z]_[A-Za-z]|^[A-Z][a-z]{2}/.test(name);
    if (isAboutTables || looksLikeCode || name.includes('.'))
      add('name', match, 1, { hint: isAboutTables ? 'table' : looksLikeCode ? 'code' : undefined });
  }
  return found;
}
