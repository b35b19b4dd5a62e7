import { languageNamed } from './index';
import type { LocatingParser } from './located-syntax';

const loaded = new Map<string, Promise<LocatingParser>>();

export function hasParser(language: string): boolean {
  return languageNamed(language) !== undefined;
}

/** Undefined for a format that is only listed and searched as text. */
export function parserFor(name: string): Promise<LocatingParser> | undefined {
  const language = languageNamed(name);
  if (language && !loaded.has(name)) loaded.set(name, language.loadParser());
  return loaded.get(name);
}
