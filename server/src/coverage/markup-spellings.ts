import { posix } from 'node:path';
import type { IndexedText } from '../changes/indexed-text';
import { isScript, templateNameOf } from '../languages/file-kinds';
import type { IndexedFile, SymbolNode } from '../model/graph';
import { keyOf, lineKeyOf, type Location } from '../model/ids';
import { escapePattern } from '../text/patterns';

/** From the opening of a tag of Django, Jinja, Handlebars or EJS, and not past its end. */
export const IN_TAG = String.raw`(\{[{%]|<%)((?!%>)[^}]){0,400}`;
/** From the start of an attribute that holds code: a handler, or a binding of Angular, Vue or Alpine. */
const IN_ATTRIBUTE = String.raw`\s([@:(*[]|[vx]-|on[a-z])[\w.:()\]-]*="[^"]{0,400}`;
const MARKUP = /^(html|vue|svelte|astro|markdown)$/;

/** Lines of markup that may use a symbol. A template gets many of its names in ways that are not followed. */
export function markupSpellings(text: IndexedText, symbol: SymbolNode, spelling: readonly IndexedFile[]): Location[] {
  const { index } = text;
  const home = keyOf(symbol);
  const holdsMarkup = ({ key, language }: IndexedFile): boolean =>
    MARKUP.test(language) || (key === home && /\btemplate:/.test(text.read(key) ?? ''));
  const hasNamesake = ({ key }: IndexedFile): boolean =>
    key !== home && index.symbolsIn(key).some(({ name }) => name === symbol.name);
  const files = /^(function|method|property)$/.test(symbol.kind) ? spelling : [];
  const lines = files.flatMap((file) => {
    const use = file.repo === symbol.repo && holdsMarkup(file) && !hasNamesake(file) && useIn(text, symbol, file);
    return use ? text.linesMatching(file.key, new RegExp(use)) : [];
  });
  if (lines.length === 0) return [];
  const assembled = index.surface().edges.filter(({ to }) => to === symbol.id);
  const linked = new Set([...index.edgesTo(symbol.id), ...assembled].map(lineKeyOf));
  return lines.filter((place) => !linked.has(lineKeyOf(place)));
}

/** The pattern by which that file would use the symbol, if it can. */
function useIn(text: IndexedText, symbol: SymbolNode, file: IndexedFile): string | undefined {
  const name = escapePattern(symbol.name);
  const isServerOnly = !isScript(symbol.path);
  const isServerTemplate = templateNameOf(file.path) !== undefined;
  const inCode = isServerOnly ? IN_TAG : `(${IN_TAG}|${IN_ATTRIBUTE})`;
  if (isServerOnly && !isServerTemplate) return undefined;
  // MDX imports the components that it shows.
  if (file.language === 'markdown') return String.raw`(^|\n)import .*\b${name}\b.* from ['"](\.|[@~]/|@site/)`;
  if (symbol.name === symbol.qualifiedName) {
    const isBoundThere = new RegExp(String.raw`\b(import|const|let)\b[^=;]{0,300}\b${name}\b`).test(
      text.read(file.key) ?? '',
    );
    const called = String.raw`${inCode}((?<![\w.$-])\$?${name}\(|\|\s*${name}\b)`;
    // Handlebars calls a helper without brackets.
    return isBoundThere ? undefined : String.raw`${called}|\{\{#?${name} [\w'"]`;
  }
  if (isOwnTemplate(text, symbol, file)) return String.raw`${inCode}(?<![\w$-])${name}\b`;
  // In a component's file, a member's use is a call or a read like any other.
  return file.language === 'html' && isServerOnly === isServerTemplate ? String.raw`${inCode}\.${name}\b` : undefined;
}

/** A component's markup names the members of its class, and those of its mixins, with nothing before them. */
function isOwnTemplate(text: IndexedText, symbol: SymbolNode, file: IndexedFile): boolean {
  const home = keyOf(symbol);
  if (file.language === 'vue')
    return /\bmixins\b/.test(text.read(file.key) ?? '') && text.index.filesUsing(home).includes(file.key);
  const relative = posix.relative(posix.dirname(`/${symbol.path}`), `/${file.path}`);
  const naming = new RegExp(String.raw`templateUrl:\s*['"](\./)?${escapePattern(relative)}['"]`);
  return file.key === home || naming.test(text.read(home) ?? '');
}
