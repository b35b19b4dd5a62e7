import type { Message, Speaker } from '../model/memory';
import { compareText } from '../text/order';
import { stemsOf, termsOf } from '../text/words';
import { type Corpus, FULL_WEIGHT } from './corpus';

const MOST_TERMS = 40;

export interface Match {
  id: string;
  score: number;
  /** How much of the text's weight the chunk has, from 0 to 1. */
  share: number;
  terms: number;
}

/** BM25, with a premium on having more of the words. Best first. */
export function rankByKeywords(corpus: Corpus, text: string): Match[] {
  const matches = new Map<string, Match>();
  const stems = new Set(stemsOf(text));
  let whole = 0;
  for (const term of [...new Set(termsOf(text))].slice(0, MOST_TERMS)) {
    const postings = corpus.lookup(term);
    const rarity = Math.log(1 + (corpus.size - postings.length + 0.5) / (postings.length + 0.5));
    // A compound that no chunk has says nothing more than its words do.
    if (postings.length || stems.has(term)) whole += postings.length ? rarity : Math.log(1 + corpus.size / 1.5);
    for (const { id, weight } of postings) {
      const match = matches.get(id) ?? { id, score: 0, share: 0, terms: 0 };
      matches.set(id, match);
      match.score += (rarity * weight) / FULL_WEIGHT;
      match.share += rarity;
      match.terms++;
    }
  }
  return [...matches.values()]
    .map((it) => ({ ...it, share: it.share / whole, score: it.score * (0.5 + it.share / whole) }))
    .sort((a, b) => b.score - a.score || compareText(a.id, b.id));
}

/** The part of a chunk that has most of the wanted words: all of it if that fits, and else whole lines where they do. */
export function excerptOf(
  messages: readonly Message[],
  wanted: string,
  length: number,
  { oneSpeaker = false } = {},
): { role: Speaker; text: string } {
  const terms = new Set(termsOf(wanted));
  const pieces = messages.flatMap(({ role, text }, message) =>
    piecesOf(text, length).map((piece) => ({
      role,
      message,
      piece,
      hits: termsOf(piece).filter((it) => terms.has(it)),
    })),
  );
  let best = { from: 0, to: 0, score: -1 };
  for (let from = 0; from < pieces.length; from++) {
    const own = new Set(pieces[from]!.hits).size;
    if (from > 0 && own === 0) continue;
    let to = from + 1;
    for (let size = pieces[from]!.piece.length; to < pieces.length; to++) {
      if ((size += pieces[to]!.piece.length) > length || (oneSpeaker && pieces[to]!.role !== pieces[from]!.role)) break;
    }
    const score = new Set(pieces.slice(from, to).flatMap(({ hits }) => hits)).size;
    if (score > best.score) best = { from, to, score };
  }
  const shown = pieces.slice(best.from, best.to);
  const text = shown
    .map(({ role, message, piece }, at) => (at && shown[at - 1]!.message !== message ? `\n\n${role}: ${piece}` : piece))
    .join('');
  const isCut = (at: number): boolean => at > 0 && pieces[at]?.message === pieces[at - 1]?.message;
  const role = shown[0]?.role ?? 'assistant';
  return { role, text: `${isCut(best.from) ? '… ' : ''}${text.trim()}${isCut(best.to) ? ' …' : ''}` };
}

function piecesOf(text: string, length: number): string[] {
  if (text.length <= length) return [text];
  const cut = new RegExp(String.raw`[^]{1,${length}}(?:\s|$)|[^]{1,${length}}`, 'gu');
  return text.split(/(?<=\n|[.!?] )/).flatMap((piece) => (piece.length > length ? (piece.match(cut) ?? []) : [piece]));
}
