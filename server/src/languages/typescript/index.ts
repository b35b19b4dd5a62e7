import type { Language, Semantics } from '../language';
import { NodeResolver } from './resolver';

/** What may stand before a package's name, in Deno and in a browser's module. */
const REGISTRY =
  /^((node|npm|jsr):|https:\/\/(esm\.(sh|run)(\/v\d+)?|deno\.land\/x|cdn\.skypack\.dev|unpkg\.com|cdn\.jsdelivr\.net\/npm)\/)/;

const semantics: Semantics = {
  name: 'javascript',
  ecosystem: 'npm',
  packageOf(specifier) {
    const bare = specifier.replace(REGISTRY, '').replace(/^@hono\/hono\b/, 'hono');
    return bare.startsWith('.') ? bare : (/^(@[^/]+\/)?[^/@]*/.exec(bare)?.[0] ?? bare) || bare;
  },
  createResolver: (tree) => new NodeResolver(tree),
  moduleVariables: new Map([
    ['exports', 'exports'],
    ['module', 'module'],
    ['__filename', 'file'],
    ['__dirname', 'folder'],
    ['import.meta', 'meta'],
  ]),
  builtInNames:
    /^(window|document|location|history|navigator|name|open|close|alert|confirm|print|Image|Node|Text|Range|Option)$/,
  classNameMember: 'name',
  assignmentDeclaresField: (path) => !/\.[cm]?tsx?$/.test(path),
};

function script(title: string, extensions: string[]): Language {
  const loadParser: Language['loadParser'] = async () => (await import('./parser')).loadParser();
  return { name: title.toLowerCase(), title, extensions, loadParser, semantics };
}

export const typescript = script('TypeScript', ['ts', 'tsx', 'mts', 'cts']);
export const javascript = {
  ...script('JavaScript', ['js', 'jsx', 'mjs', 'cjs']),
  interpreter: /\b(node|bun|deno|tsx|ts-node|zx)\b/,
};
export const vue = script('Vue', ['vue']);
export const svelte = script('Svelte', ['svelte']);

function page(title: string, extensions: string[]): Language {
  return { ...script(title, extensions), loadParser: async () => (await import('./parser')).loadPageParser() };
}

export const astro = page('Astro', ['astro']);
export const html = page(
  'HTML',
  'html htm hbs handlebars mustache ejs pug jade liquid njk twig jinja jinja2 j2'.split(' '),
);
