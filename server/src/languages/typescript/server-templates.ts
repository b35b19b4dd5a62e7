import { NAMED_ROUTE } from '../../model/surface';
import { SourceLines } from '../source-lines';

const COMMENT = /\{#[^]*?#\}|\{%-?\s*comment\b[^]*?\bendcomment\s*-?%\}/g;
const ROUTE_BY_NAME = /\{%-?\s*url\s+["']([\w:.-]+)["'][^%]*%\}|\{\{-?\s*url_for\(\s*["']([\w.-]+)["'][^}]*\}\}/g;
/** The attributes whose URL is read as a link's or a request's. One that is glued to a tag of the template is not. */
const OPENS_TARGET = /(?<![\w}-])(href|(form)?action|hx-\w+)\s*=\s*["']?$/i;
const TAG = /\{[{%]-?\s*(\w*)[^]*?[%}]\}|<%[^]*?%>/g;
/** Of Django and Jinja, of EJS, and of Handlebars. */
const PART = /(?:\{%-?\s*(?:extends|include|import|from)\s+|<%-\s*include\(\s*)["']([^"'\n]+)["']|\{\{>\s*([\w/-]+)/g;
/** A filter, a function, or a helper of Handlebars, which its arguments follow. */
const USED_NAME =
  /\|\s*(\w+)|(?<![.\w])(\w+)(?=\()|(?:^\{\{[{~#]* ?|[ =]\()(\w+) (?!(?:if|or|and|is|in|not) )(?=["'\w@.(])/g;

/** What a Django or Jinja template names: a filter, a tag, a global or another template. */
export interface TemplateCall {
  name: string;
  offset: number;
}

/** The page without the template's comments, and with a URL for each route that it names. Lines stay where they are. */
export function withRouteNames(text: string): string {
  return text
    .replace(COMMENT, lineEndsOf)
    .replace(
      ROUTE_BY_NAME,
      (tag, django?: string, jinja?: string) => `${NAMED_ROUTE}${django ?? jinja}${lineEndsOf(tag)}`,
    );
}

/** The routes that a page names for its scripts, as in `data-url` or a string. What is then done with them cannot be followed. */
export function handedRoutesIn(text: string): { url: string; line: number }[] {
  const page = text.replace(COMMENT, lineEndsOf).replace(/<!--[^]*?-->/g, lineEndsOf);
  const handed = [...page.matchAll(ROUTE_BY_NAME)].filter(
    ({ index }) => !OPENS_TARGET.test(page.slice(Math.max(0, index - 20), index)),
  );
  const lines = new SourceLines(handed.length > 0 ? page : '');
  return handed.map(({ 1: django, 2: jinja, index }) => ({
    url: NAMED_ROUTE + (django ?? jinja),
    line: lines.lineAt(index),
  }));
}

/** A page's script, with a plain value where its template would put one. */
export function withoutTemplateTags(script: string): string {
  return script.replace(TAG, (tag) => (tag.startsWith('{%') ? '' : '0') + lineEndsOf(tag));
}

export function templateCallsIn(text: string): TemplateCall[] {
  return [...text.matchAll(TAG)].flatMap(({ 0: tag, 1: first, index }) => [
    ...(first && tag.startsWith('{%') ? [{ name: first, offset: index }] : []),
    ...Array.from(tag.matchAll(USED_NAME), (it) => ({ name: it[1] ?? it[2] ?? it[3] ?? '', offset: index + it.index })),
  ]);
}

export function templatePartsIn(text: string): TemplateCall[] {
  return Array.from(text.matchAll(PART), ({ 1: quoted, 2: bare = '', index }) => ({
    name: quoted ?? bare,
    offset: index,
  }));
}

export function lineEndsOf(text: string): string {
  return text.replace(/[^\n]+/g, '');
}
