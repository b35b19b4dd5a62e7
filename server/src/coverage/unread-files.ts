import { posix } from 'node:path';
import type { IndexedText } from '../changes/indexed-text';
import { languageNamed } from '../languages';
import { hasHashedName } from '../languages/built-code';
import { isUnlinkedCode, languageOf } from '../languages/file-kinds';
import { hasParser } from '../languages/parsers';
import type { IndexedFile } from '../model/graph';
import { fileKey } from '../model/ids';
import { addToList } from '../model/list-map';
import type { SkippedFile } from '../model/project';
import { MINIFIED, TOO_LARGE } from '../project/file-kinds';
import { NOT_CHECKED_OUT } from '../project/sparse-checkout';
import { type BlindSpot, blindSpot } from './blind-spot';

/** Languages of applications that have no parser at all. */
const UNPARSED = new Set(['kotlin', 'scala', 'swift', 'dart', 'elixir', 'c', 'cpp', 'lua']);

/** Code whose calls, routes and queries are not linked. */
export function isUnlinked({ path, language }: IndexedFile): boolean {
  return isUnlinkedCode(path) || UNPARSED.has(language);
}

/** One blind spot for each language of these files that is not linked. */
export function languageSpots(files: readonly IndexedFile[]): BlindSpot[] {
  const byLanguage = new Map<string, IndexedFile[]>();
  for (const file of files) if (isUnlinked(file)) addToList(byLanguage, file.language, file);
  return Array.from(byLanguage, ([name, all]) => {
    const title = languageNamed(name)?.title ?? name;
    const message = `Calls, routes and queries in ${title} are not linked. Search the text for them; a committed OpenAPI file gives the routes.`;
    return blindSpot('language', name, { ...(all[0] as IndexedFile), line: 1 }, message, all.length);
  });
}

/**
 * Code that was skipped, or not wholly linked. With `pattern`, only files whose text matches; a built file is then
 * taken for a copy of code that is indexed.
 */
export function skippedSpots(text: IndexedText, pattern?: RegExp): BlindSpot[] {
  const skipped = text.index.skipped().filter(({ path }) => hasParser(languageOf(path)) || !posix.extname(path));
  const others = skipped.filter((file) => !isBuilt(file));
  return [
    ...others.flatMap((file) => skippedSpot(text, file, pattern)),
    ...(pattern ? [] : builtSpots(skipped.filter(isBuilt))),
  ];
}

function isBuilt({ path, reason }: SkippedFile): boolean {
  return hasParser(languageOf(path)) && (reason === MINIFIED || (reason === TOO_LARGE && hasHashedName(path)));
}

/** One for each folder, since a build writes hundreds. */
function builtSpots(files: readonly SkippedFile[]): BlindSpot[] {
  const byFolder = new Map<string, SkippedFile[]>();
  for (const file of files) addToList(byFolder, fileKey(file.repo, posix.dirname(file.path)), file);
  return Array.from(byFolder.values(), (all) => partlyReadSpot(all[0] as SkippedFile, all.length));
}

function skippedSpot(text: IndexedText, file: SkippedFile, pattern?: RegExp): BlindSpot[] {
  const { repo, path, reason } = file;
  if (reason === NOT_CHECKED_OUT) {
    const message = `${path} is not read: ${reason}. \`git sparse-checkout add\` brings it in.`;
    return [blindSpot('file', path, { repo, path, line: 1 }, message)];
  }
  if (!hasParser(languageOf(path))) return [];
  const content = pattern && text.read(fileKey(repo, path));
  return content !== undefined && !pattern?.test(content) ? [] : [partlyReadSpot(file)];
}

function partlyReadSpot({ repo, path, reason }: SkippedFile, count?: number): BlindSpot {
  const message = `${path} is not wholly read: ${reason}. Search its text, or name it under exclude: in ai-context.yaml.`;
  return blindSpot('file', path, { repo, path, line: 1 }, message, count);
}
