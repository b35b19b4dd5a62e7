import type { SymbolNode } from '../../model/graph';
import { fileKey, type FileKey, type Location, type NodeId } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { compoundOf, wordsOf } from '../../text/words';

/** Something in the project that a task names outright. */
export interface Mention {
  key: FileKey;
  line?: number;
  node?: NodeId;
  /** A word that is written exactly so somewhere in the file. */
  spelling?: string;
  /** The words may as well mean something else. */
  isGuess?: boolean;
  score: number;
  reason: string;
}

/** Words alone seldom score above 2. */
export const NAMED_SCORE = { alone: 8, place: 3, declaration: 0.2, use: 0.05 };

const IDENTIFIER = /(?<![\p{L}\p{N}_$])[\p{L}_$][\p{L}\p{N}_$]*(?:[.#][\p{L}_$][\p{L}\p{N}_$]*)*/gu;
const MAX_IDENTIFIERS = 24;
const MAX_DECLARATIONS = 8;
const MAX_USERS = 12;

export function mentionAt({ repo, path, line }: Location, node: NodeId, score: number, reason: string): Mention {
  return { key: fileKey(repo, path), line, node, score, reason };
}

function withoutQuotes(text: string): string {
  return text.trim().replace(/^[`'"]|(\(\))?[`'"]?\??$/g, '');
}

/** The words of a text that are written as code. */
export function writtenNames(text: string): string[] {
  const whole = withoutQuotes(text);
  const written = new Set<string>();
  for (const { 0: name, index: at } of text.matchAll(IDENTIFIER)) {
    const [before, after] = [text[at - 1] ?? '', text[at + name.length] ?? ''];
    const isInPath = /[\\/]/.test(before + after);
    const isMarked = before === '`' || after === '(' || name === whole;
    if (!isInPath && (isMarked || looksLikeCode(name) || name.includes('.'))) written.add(name);
  }
  return [...written].slice(0, MAX_IDENTIFIERS);
}

/** The symbols, and other identifiers such as an environment variable's, that a text spells out. */
export function namedCode(index: ProjectIndex, text: string): Mention[] {
  const whole = withoutQuotes(text);
  return writtenNames(text).flatMap((name) => {
    const score = name === whole ? NAMED_SCORE.alone : NAMED_SCORE.declaration;
    const declared = declarationsOf(index, name, name === whole);
    if (declared.length === 0) return name.split(/[.#]/).flatMap((part) => usesOf(index, part));
    const files = new Set(declared.map(({ repo, path }) => fileKey(repo, path))).size;
    if (files > MAX_DECLARATIONS && name !== whole) return [];
    return declared.map((symbol) => {
      const share = (symbol.kind === 'property' ? 0.5 : 1) / Math.sqrt(files);
      return mentionAt(symbol, symbol.id, score * share, `declares ${symbol.name}`);
    });
  });
}

export function looksLikeCode(name: string): boolean {
  return /[\p{Ll}\d]\p{Lu}|\p{Lu}{2}\p{Ll}{2}|[\p{L}\d]_+[\p{L}\d]/u.test(name);
}

function declarationsOf(index: ProjectIndex, written: string, inAnyCase: boolean): SymbolNode[] {
  const parts = written.split(/[.#]/);
  const name = parts.at(-1) ?? '';
  const named = index.symbolsNamed(name).filter(({ kind }) => kind !== 'module');
  const exact = named.filter((symbol) => symbol.name === name);
  const found = exact.length === 0 && inAnyCase ? named : exact;
  if (parts.length === 1) return found;
  const owner = parts.at(-2) ?? '';
  const members = found.filter(({ parent }) => parent?.split('.').at(-1)?.toLowerCase() === owner.toLowerCase());
  if (members.length) return members;
  // In `cart.total` the last word alone could be anything, and in `Cart.tsx` it is no member.
  if (looksLikeCode(name)) return found;
  return looksLikeCode(owner) ? declarationsOf(index, owner, false) : [];
}

function usesOf(index: ProjectIndex, name: string): Mention[] {
  // A brand such as `GitHub` has humps too, but no small first letter and no underscore.
  const words = wordsOf(name);
  if (!looksLikeCode(name) || words.length < 2 || (words.length === 2 && /^\p{Lu}[^_]*$/u.test(name))) return [];
  const users = index.postings(compoundOf(words)).toSorted((a, b) => b.weight - a.weight);
  const score = users.length > MAX_USERS ? 0 : NAMED_SCORE.use;
  return users.slice(0, MAX_USERS).map(({ key }) => ({ key, spelling: name, score, reason: `has ${name}` }));
}
