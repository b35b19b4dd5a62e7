import { stemOf, withoutAccents } from '../../text/words';
import type { Task, Term } from './task';

/** Where a text comes closest to a task. Shares are of the task's mass. */
export interface BestStretch {
  /** The best line of the best stretch. */
  line: number;
  /** Of the words that lie within one stretch. */
  share: number;
}

interface Hit {
  at: number;
  term: number;
}

const STRETCH_CHARACTERS = 900;
const MAX_CHARACTERS = 200_000;
const MAX_HITS = 3000;
const REST_OF_WORD = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/y;
const IMPORT_LINE = /^(?:import|from)\s/;

/** Looks for a task's words alone, which is many times as fast as splitting the whole text into words. */
export class PassageFinder {
  private readonly terms: readonly Term[];
  private readonly numbers: Map<string, number>;
  private readonly beginnings: RegExp;

  constructor(private readonly task: Task) {
    this.terms = task.terms;
    this.numbers = new Map(this.terms.map(({ stem }, number) => [stem, number]));
    // A stem's last letter may be the stemmer's own: `retri`, `cach` + `e`.
    const starts = this.terms.map(({ stem }) => (stem.length > 3 ? stem.replace(/[ie]$/, '') : stem));
    this.beginnings = new RegExp(starts.sort((a, b) => b.length - a.length).join('|') || '(?!)', 'gi');
  }

  find(whole: string): BestStretch {
    const text = withoutAccents(whole.slice(0, MAX_CHARACTERS));
    const stretch = this.bestStretch(this.hitsIn(text));
    return {
      line: this.bestLine(text, stretch),
      share: this.weigh(new Set(stretch.map(({ term }) => term))) / this.task.mass,
    };
  }

  termsIn(text: string): Set<Term> {
    return new Set(this.hitsIn(withoutAccents(text)).map(({ term }) => this.terms[term]!));
  }

  private hitsIn(text: string): Hit[] {
    const hits: Hit[] = [];
    const { beginnings } = this;
    beginnings.lastIndex = 0;
    for (let match; hits.length < MAX_HITS && (match = beginnings.exec(text));) {
      const at = match.index;
      const isLatin = text.charCodeAt(at) < 128;
      beginnings.lastIndex = at + 1;
      if (isLatin && !startsWord(text, at)) continue;
      REST_OF_WORD.lastIndex = at;
      const word = (isLatin && REST_OF_WORD.exec(text)?.[0]) || match[0];
      // The second try finds `webHook` for "webhook".
      const term = this.numbers.get(stemOf(word.toLowerCase())) ?? this.acrossHump(word, match[0]);
      if (term !== undefined) hits.push({ at, term });
    }
    return hits;
  }

  private acrossHump(word: string, matched: string): number | undefined {
    return matched.length > word.length ? this.numbers.get(matched.toLowerCase()) : undefined;
  }

  private bestStretch(hits: Hit[]): Hit[] {
    const counts = this.terms.map(() => 0);
    let best = { score: 0, from: 0, to: 0 };
    let [from, weight] = [0, 0];
    for (let to = 0; to < hits.length; to++) {
      const hit = hits[to]!;
      if (counts[hit.term]!++ === 0) weight += this.terms[hit.term]!.rarity;
      for (; hit.at - hits[from]!.at > STRETCH_CHARACTERS; from++) {
        const { term } = hits[from]!;
        if (--counts[term]! === 0) weight -= this.terms[term]!.rarity;
      }
      // Of equals, the denser one, which is seldom the imports.
      const score = weight + (to - from) * 0.001;
      if (score > best.score) best = { score, from, to: to + 1 };
    }
    return hits.slice(best.from, best.to);
  }

  private bestLine(text: string, stretch: Hit[]): number {
    const termsByStart = new Map<number, Set<number>>();
    for (const { at, term } of stretch) {
      const start = text.lastIndexOf('\n', at) + 1;
      termsByStart.set(start, (termsByStart.get(start) ?? new Set<number>()).add(term));
    }
    let best = { start: 0, weight: 0 };
    for (const [start, terms] of termsByStart) {
      const weight = this.weigh(terms) * (IMPORT_LINE.test(text.slice(start, start + 8)) ? 0.1 : 1);
      if (weight > best.weight) best = { start, weight };
    }
    let line = 1;
    for (let at = text.indexOf('\n'); at >= 0 && at < best.start; at = text.indexOf('\n', at + 1)) line++;
    return line;
  }

  private weigh(terms: Set<number>): number {
    let weight = 0;
    for (const term of terms) weight += this.terms[term]!.rarity;
    return weight;
  }
}

function startsWord(text: string, at: number): boolean {
  const isUpper = (offset: number): boolean => text.charCodeAt(offset) >= 65 && text.charCodeAt(offset) <= 90;
  const isLower = (offset: number): boolean => text.charCodeAt(offset) >= 97 && text.charCodeAt(offset) <= 122;
  if (isLower(at - 1)) return isUpper(at);
  return !isUpper(at - 1) || (isUpper(at) && isLower(at + 1));
}
