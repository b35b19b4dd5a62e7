import { splitToken, tokensOf } from './words';

const FIRST_SLOTS = 1 << 12;
/** A token's two hashes, and where the numbers of its terms begin in `lists`; 0 there marks a free slot. */
const SLOT_SIZE = 3;
const [UNSEEN, IN_TOKEN, BETWEEN] = [0, 1, 2];

/**
 * Counts what `termsOf` gives, several times as fast on a whole project. A token that it has met is known again by a
 * 64-bit hash taken while scanning, so that no string is made or looked up for it.
 */
export class TermCounter {
  /** Every term met so far; its place here is its number. */
  readonly terms: string[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly counts: number[] = [];
  private used: number[] = [];
  /** For each token, how many terms it has and then their numbers. */
  private readonly lists: number[] = [0];
  private slots = new Int32Array(FIRST_SLOTS * SLOT_SIZE);
  private readonly classes = new Uint8Array(1 << 16);
  tokensKnown = 0;

  /** Returns how many tokens the text has. */
  add(text: string): number {
    const { classes, lists, counts, used } = this;
    const { length } = text;
    let tokens = 0;
    for (let at = 0; at < length; at++) {
      const start = at;
      let low = 0x811c9dc5 | 0;
      let high = 0;
      for (; at < length; at++) {
        const code = text.charCodeAt(at);
        if ((classes[code] === UNSEEN ? this.classify(code) : classes[code]) === BETWEEN) break;
        low = Math.imul(low ^ code, 0x01000193);
        high = Math.imul(high + low, 0x297a2d39) ^ (high >>> 13);
      }
      if (at - start < 2) continue;
      tokens++;
      const list = this.slots[this.slotOf(low, high) + 2] || this.learn(text.slice(start, at), low, high);
      for (let place = list + lists[list]!; place > list; place--) {
        const term = lists[place]!;
        if (counts[term]!++ === 0) used.push(term);
      }
    }
    return tokens;
  }

  /** Hands over what was added since the last time. */
  drain(receive: (term: number, count: number) => void): void {
    const { used, counts } = this;
    this.used = [];
    for (const term of used) {
      receive(term, counts[term]!);
      counts[term] = 0;
    }
  }

  private classify(code: number): number {
    return (this.classes[code] = tokensOf(String.fromCharCode(code, code)).length > 0 ? IN_TOKEN : BETWEEN);
  }

  /** The token's slot, or the free one that it would get. */
  private slotOf(low: number, high: number): number {
    const { slots } = this;
    const mask = slots.length / SLOT_SIZE - 1;
    for (let index = (high >>> 8) & mask; ; index = (index + 1) & mask) {
      const slot = index * SLOT_SIZE;
      if (slots[slot + 2] === 0 || (slots[slot] === low && slots[slot + 1] === high)) return slot;
    }
  }

  private learn(token: string, low: number, high: number): number {
    const terms = splitToken(detached(token));
    const list = this.lists.push(terms.length) - 1;
    for (const term of terms) this.lists.push(this.numbers.get(term) ?? this.number(term));
    this.place(low, high, list);
    if (++this.tokensKnown * 2 * SLOT_SIZE > this.slots.length) {
      const old = this.slots;
      this.slots = new Int32Array(old.length * 4);
      for (let slot = 0; slot < old.length; slot += SLOT_SIZE)
        if (old[slot + 2]) this.place(old[slot]!, old[slot + 1]!, old[slot + 2]!);
    }
    return list;
  }

  private place(low: number, high: number, list: number): void {
    const slot = this.slotOf(low, high);
    this.slots[slot] = low;
    this.slots[slot + 1] = high;
    this.slots[slot + 2] = list;
  }

  private number(term: string): number {
    this.numbers.set(term, this.terms.length);
    this.counts.push(0);
    return this.terms.push(term) - 1;
  }
}

/** A longer part of a string would keep the whole text alive. Joining it to another makes V8 copy it. */
function detached(part: string): string {
  return ` ${part}`.slice(1);
}
