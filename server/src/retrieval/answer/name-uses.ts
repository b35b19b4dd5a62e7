import type { FileRole } from '../../model/graph';
import type { FileKey, Location } from '../../model/ids';
import { readProjectFile } from '../../project/read-file';
import { compareText } from '../../text/order';
import { escapePattern, wholeWord } from '../../text/patterns';
import { compoundOf, stemOf, wordsOf } from '../../text/words';
import { looksLikeCode, writtenNames } from '../ranking/named-code';
import type { Search } from '../sources/source';

/** Every line that spells a name: in code, configuration, templates and documents. */
export interface NameUses {
  name: string;
  total: number;
  places: Location[];
}

const MAX_NAMES = 4;
/** A name in more files is a common word. */
const MAX_FILES = { written: 400, implied: 40 };
const MAX_PLACES = { alone: 1000, among: 40 };
const ROLE_ORDER: FileRole[] = ['source', 'data', 'document', 'test', 'generated'];

/**
 * The uses of the identifiers that a task writes. With `implied`, also of those that its adjacent words make in the
 * leading files: "free shipping" may be `freeShipping`, `free_shipping` and `FREE_SHIPPING` at once.
 */
export function usesOfNames(search: Search, implied: boolean): NameUses[] {
  const { task, leadingFiles } = search;
  const written = writtenNames(task.text).flatMap((name) => {
    const parts = name.split(/[.#]/);
    // Of `Cart.total` or `app.ts`, the last word alone could be anything.
    return parts.length === 1 ? parts : parts.filter(looksLikeCode);
  });
  const isAlone = task.text.trim().split(/\s+/).length === 1;
  const uses = [...new Set(written)].slice(0, MAX_NAMES).flatMap((name) => {
    const terms = wordsOf(name);
    const holders = search.index.postings(terms.length > 1 ? compoundOf(terms) : stemOf(terms[0] ?? ''));
    return holders.length > MAX_FILES.written ? [] : usesOf(search, holders, wholeWord(name));
  });
  const pairs = task.compounds
    .filter(({ word, postings }) => word.includes(' ') && postings.length <= MAX_FILES.implied)
    .filter(({ postings }) => postings.some(({ key }) => leadingFiles.includes(key)))
    .filter(({ word }) => !written.some((name) => wordsOf(name).join(' ').includes(word)));
  for (const { word, postings } of implied ? pairs.slice(0, MAX_NAMES - uses.length) : []) {
    const spellings = new RegExp(`(?<![\\w$])${word.split(' ').map(escapePattern).join('[_-]?')}(?![\\w$])`, 'i');
    uses.push(...usesOf(search, postings, spellings));
  }
  return uses.map((it) => ({ ...it, places: it.places.slice(0, isAlone ? MAX_PLACES.alone : MAX_PLACES.among) }));
}

/** One entry, or none if nothing spells it. */
function usesOf(search: Search, holders: readonly { key: FileKey }[], pattern: RegExp): NameUses[] {
  const { project, index } = search;
  const files = holders.flatMap(({ key }) => (search.inScope(key) && index.file(key)) || []);
  files.sort((a, b) => ROLE_ORDER.indexOf(a.role) - ROLE_ORDER.indexOf(b.role) || compareText(a.key, b.key));
  let name: string | undefined;
  const places = files.flatMap(({ repo, path }) => {
    const text = readProjectFile(project, repo, path) ?? '';
    name ??= pattern.exec(text)?.[0];
    return text.split('\n').flatMap((line, at) => (pattern.test(line) ? { repo, path, line: at + 1 } : []));
  });
  return name === undefined ? [] : [{ name, total: places.length, places }];
}
