import type { LocatingParser } from './located-syntax';

const typescript = async (): Promise<LocatingParser> => (await import('./typescript')).loadParser();

/** By language, as `languageOf` names it. A parser is loaded when its first file is met. */
const LOADERS: Record<string, () => Promise<LocatingParser>> = {
  typescript,
  javascript: typescript,
  vue: typescript,
  svelte: typescript,
  python: async () => (await import('./python')).loadParser(),
  sql: async () => (await import('./sql')).loadParser(),
  prisma: async () => (await import('./prisma')).loadParser(),
};

const loaded = new Map<string, Promise<LocatingParser>>();

export function hasParser(language: string): boolean {
  return language in LOADERS;
}

/** Undefined for a language that is only listed and searched as text. */
export function parserFor(language: string): Promise<LocatingParser> | undefined {
  const load = LOADERS[language];
  if (load && !loaded.has(language)) loaded.set(language, load());
  return loaded.get(language);
}
