import { graphql, openapi } from './api-documents';
import { csharp } from './csharp';
import { go } from './go';
import { java } from './java';
import type { Language } from './language';
import { php } from './php';
import { prisma } from './prisma';
import { python } from './python';
import { ruby } from './ruby';
import { rust } from './rust';
import { sql } from './sql';
import { astro, html, javascript, svelte, typescript, vue } from './typescript';

export const LANGUAGES: readonly Language[] = [
  typescript,
  javascript,
  vue,
  svelte,
  astro,
  html,
  graphql,
  openapi,
  python,
  sql,
  prisma,
  go,
  java,
  csharp,
  ruby,
  php,
  rust,
];

const byName = new Map(LANGUAGES.map((language) => [language.name, language]));

/** Undefined for a format that is only listed and searched as text. */
export function languageNamed(name: string): Language | undefined {
  return byName.get(name);
}
