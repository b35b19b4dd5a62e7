import { COMPONENT_SCRIPT } from '../../model/code-facts';
import { SourceLines } from '../source-lines';
import { addElement } from './elements';
import { MarkupWalk } from './markup';
import type { Dialect } from './markup-scanner';
import { htmlOfPug } from './pug';
import { splitComponent } from './script-blocks';
import {
  handedRoutesIn,
  lineEndsOf,
  templateCallsIn,
  templatePartsIn,
  withoutTemplateTags,
  withRouteNames,
} from './server-templates';
import type { Walk } from './walk';

/** A file of markup with scripts in it. */
export interface Component {
  dialect: Dialect;
  /** Each on the lines where it stands. */
  script: string;
  usesJsx: boolean;
  /** All around the scripts, for the fingerprint. */
  markup: string;
  /** The whole file, as far as tags are to be looked for. */
  template: string;
  handedRoutes?: { url: string; line: number }[];
}

const FRONT_MATTER = /^(\s*---)([^]*?\n)---/;
const SCRIPT_FILE = /^<script\b[^>]*?\ssrc=["']([^"':]+)["']/m;
const BUILT_IN_TAG =
  /^(?:end\w+|if|elif|else|for|empty|block|extends|include|load|with|set|static|url|(?:block)?trans(?:late)?|csrf_token)$/;

/** Undefined for a plain script. */
export function componentOf(path: string, text: string): Component | undefined {
  if (/\.[cm]?[jt]sx?$|(^|\/)[^./]+$/i.test(path)) return undefined;
  if (/\.(?:vue|svelte)$/i.test(path))
    return { ...splitComponent(text), dialect: /\.vue$/i.test(path) ? 'vue' : 'braces', template: text };
  if (/\.astro$/i.test(path)) return astroComponent(text);
  const template = withRouteNames(/\.(pug|jade)$/i.test(path) ? htmlOfPug(text) : text);
  const page = splitComponent(template);
  return {
    ...page,
    script: withoutTemplateTags(page.script),
    dialect: 'html',
    template,
    handedRoutes: handedRoutesIn(text),
  };
}

function astroComponent(text: string): Component {
  const [whole = '', fence = '', code = ''] = FRONT_MATTER.exec(text) ?? [];
  const rest = splitComponent(text.slice(whole.length));
  const template = lineEndsOf(whole) + text.slice(whole.length);
  return { ...rest, script: `${lineEndsOf(fence)}${code};${rest.script}`, dialect: 'braces', template };
}

export function walkTemplate(walk: Walk, { template, dialect, handedRoutes = [] }: Component): void {
  new MarkupWalk(walk, template, dialect).all();
  if (dialect === 'vue') importScriptFile(walk, template);
  if (dialect !== 'html') return;
  for (const { url, line } of handedRoutes) addElement(walk, 'a', [['href', url]], line);
  const calls = templateCallsIn(template).filter(({ name }) => !BUILT_IN_TAG.test(name));
  const parts = templatePartsIn(template);
  const lines = new SourceLines(calls.length + parts.length > 0 ? template : '');
  if (parts.length > 0) walk.code.templateParts = parts.map(({ name, offset }) => [name, lines.lineAt(offset)]);
  for (const { name, offset } of calls) (walk.code.templateCalls ??= []).push([name, lines.lineAt(offset)]);
}

/** A component whose script is a file of its own gives that file's default export under a name of ours. */
function importScriptFile(walk: Walk, template: string): void {
  const tag = SCRIPT_FILE.exec(template);
  if (!tag?.[1]) return;
  const index = walk.addImport(tag[1], new SourceLines(template).lineAt(tag.index));
  walk.exports.set(COMPONENT_SCRIPT, { kind: 'import', index, name: 'default' });
}
