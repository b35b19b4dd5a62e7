import type { FileRole, IndexedFile } from '../model/graph';
import { languageNamed, LANGUAGES } from './index';
import type { Semantics } from './language';

/** The formats that have no parser. */
const EXTENSIONS: Record<string, string> = {
  markdown: 'md mdx mdc markdown',
  prose: 'txt rst adoc',
  json: 'json jsonc json5 jsonl',
  yaml: 'yaml yml',
  toml: 'toml',
  xml: 'xml xlf svg',
  csv: 'csv tsv',
  translations: 'po pot properties',
  css: 'css scss sass less',
  shell: 'sh bash zsh ps1',
  kotlin: 'kt kts',
  scala: 'scala',
  c: 'c h',
  cpp: 'cc cpp cxx hpp',
  swift: 'swift',
  dart: 'dart',
  elixir: 'ex exs',
  lua: 'lua',
  protobuf: 'proto',
  terraform: 'tf',
  binary:
    'png jpg jpeg gif webp avif ico bmp pdf zip gz tgz woff woff2 ttf otf eot mp3 mp4 webm mov wasm pyc so dll exe jar',
};

const DOCUMENTS = new Set(['markdown', 'prose']);
const DATA = new Set(['json', 'yaml', 'openapi', 'toml', 'xml', 'csv', 'translations', 'text']);
const TEST =
  /(^|\/)(__tests__|__mocks__|__fixtures__|e2e[-_]tests|cypress|runtime[-_]tests)\/|[.-](test|spec|cy|e2e)\.\w+$/i;
const TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|tests?[-_](int|integration|unit|e2e)|(integration|unit|functional)[-_]tests?)\//i;
/** Where folders are URLs, `test` may well be one. */
const ROUTE_FILE =
  /(^|\/)app\/(.*\/)?(route|page)\.[jt]sx?$|(^|\/)(pages|server)\/api\/|(^|\/)src\/routes\/(.*\/)?\+\w+|(^|\/)pages\/.*\.(vue|astro)$/;
const LOCK_FILE = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.lock)$/i;
const GENERATED_PATH = /(^|\/)(__generated__|generated|__snapshots__)\/|\.(gen|generated|min|pb)\.\w+$|\.(map|snap)$/i;
const GENERATED_HEADER = /@generated|(auto-?|code )generated|generated (by|from)\b.*\n?.*do not (edit|modify)/i;

const MAX_SEARCHED_DATA = 32_000;

let languages: Map<string, string> | undefined;

/** `binary` for files that need not be opened to know it, and `text` for an unknown extension. */
export function languageOf(path: string): string {
  languages ??= new Map([
    ...Object.entries(EXTENSIONS).flatMap(([name, all]) => all.split(' ').map((it) => [it, name] as const)),
    ...LANGUAGES.flatMap(({ name, extensions }) => extensions.map((it) => [it, name] as const)),
  ]);
  const byExtension = languages.get(/\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? '') ?? 'text';
  const named = DATA.has(byExtension) ? LANGUAGES.find(({ fileName }) => fileName?.test(path)) : undefined;
  return named?.name ?? byExtension;
}

/** Only its first line can tell what such a file is. */
export function mayBeCommand(path: string): boolean {
  return /(^|\/)[^./]+$/.test(path);
}

/** The language of a command's interpreter, where that is one with a parser. */
export function languageOfCommand(text: string): string | undefined {
  const line = /^#!.*/.exec(text)?.[0] ?? '';
  return LANGUAGES.find(({ interpreter }) => interpreter?.test(line))?.name;
}

/** TypeScript or JavaScript, plain or in a component or a page: what the TypeScript parser reads. */
export function isScript(path: string): boolean {
  return semanticsOf(path)?.name === 'javascript';
}

/** Undefined for a file whose calls are not linked. */
export function semanticsOf(path: string): Semantics | undefined {
  return languageNamed(languageOf(path))?.semantics;
}

export function isPlainScript(path: string): boolean {
  return ['typescript', 'javascript'].includes(languageOf(path));
}

export function isTestPath(path: string): boolean {
  if (TEST.test(path) || languageNamed(languageOf(path))?.testFile?.test(path)) return true;
  const routesStart = ROUTE_FILE.exec(path)?.index ?? path.length;
  return TEST_FOLDER.test(path.slice(0, routesStart + 1));
}

export function roleOf(path: string, language: string, text: string): FileRole {
  if (isTestPath(path)) return 'test';
  if (DOCUMENTS.has(language)) return 'document';
  if (LOCK_FILE.test(path) || GENERATED_PATH.test(path) || GENERATED_HEADER.test(text.slice(0, 300)))
    return 'generated';
  return DATA.has(language) ? 'data' : 'source';
}

/** Of translations, these are what users search for, and what other languages fall back on. */
export function isEnglish(path: string): boolean {
  return /(^|[/._-])en([-_][A-Z]{2})?[/.]/.test(path);
}

/** Lock files, source maps, drawings and the bulk of large data files would only drown a search. */
export function searchableText({ path, language }: IndexedFile, text: string): string {
  if (LOCK_FILE.test(path) || /\.(svg|map)$/i.test(path)) return '';
  const isBulk = DATA.has(language) && language !== 'text' && !isEnglish(path);
  return isBulk && text.length > MAX_SEARCHED_DATA
    ? text.slice(0, text.lastIndexOf('\n', MAX_SEARCHED_DATA) + 1)
    : text;
}

/** Code of which only the outline is read. */
export function isUnlinkedCode(path: string): boolean {
  const language = languageNamed(languageOf(path));
  return language !== undefined && !language.semantics && !language.isSchema;
}

/** What Django and Jinja call a template: its path below a folder of templates. */
export function templateNameOf(path: string): string | undefined {
  return /(?:^|\/)templates\/(.+)$/.exec(path)?.[1];
}

/** Django names a management command for its file. */
export function commandNameOf(path: string): string | undefined {
  return /(?:^|\/)management\/commands\/(\w+)\.py$/.exec(path)?.[1];
}

export function isComponentFile(path: string): boolean {
  return /\.([jt]sx|vue|svelte|astro)$/.test(path);
}

/** Linked code in a language that no browser runs. */
export function isNeverInBrowser(path: string): boolean {
  return languageOf(path) === 'python';
}
