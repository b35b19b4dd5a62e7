import { fnv1a } from '../text/hash';

/** Part of every fingerprint. Raise it when the same code would hash differently; recorded evidence then needs a migration. */
export const FINGERPRINT_VERSION = 1;

/** Positions in a `TokenStream`, end excluded. */
export interface Span {
  start: number;
  end: number;
}

/** Hash the names of syntax kinds with it, never their numbers, which change with the parser's version. */
export const tokenOf = fnv1a;

const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyz';

/** As `toString(36)` of the unsigned number, which V8 works out in floating point at many times the cost. */
export function inBase36(hash: number): string {
  let text = '';
  for (let rest = hash >>> 0; rest > 0; rest = Math.floor(rest / 36)) text = DIGITS[rest % 36] + text;
  return text || '0';
}

/** A file's syntax as a flat list of tokens. One walk fills it, and any span of it can then be fingerprinted. */
export class TokenStream {
  private tokens = new Int32Array(4096);
  length = 0;

  push(token: number): void {
    if (this.length === this.tokens.length) {
      const grown = new Int32Array(this.length * 2);
      grown.set(this.tokens);
      this.tokens = grown;
    }
    this.tokens[this.length++] = token;
  }

  pushText(text: string): void {
    this.push(tokenOf(text));
  }

  /** A 64-bit hash of the spans, leaving out `skipped`, which are in order and do not overlap. */
  digest(spans: readonly Span[], skipped: readonly Span[] = []): string {
    let low = 0x9e3779b9 | 0;
    let high = 0x85ebca6b | 0;
    let next = 0;
    for (const { start, end } of spans) {
      for (let at = start; at < end; at++) {
        const skip = next < skipped.length ? skipped[next] : undefined;
        if (skip && at >= skip.start) {
          at = Math.max(at, skip.end) - 1;
          next++;
          continue;
        }
        const token = this.tokens[at] ?? 0;
        low = Math.imul(low ^ token, 0x2c1b3c6d);
        low ^= low >>> 15;
        high = Math.imul(high + token + low, 0x297a2d39);
        high ^= high >>> 13;
      }
    }
    return `${FINGERPRINT_VERSION}.${inBase36(high)}.${inBase36(low)}`;
  }
}
