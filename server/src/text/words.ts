const WORD = /[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|[^\0-\x7f\P{L}]+/gu;

/** The lower-case words of a text, with identifiers split at their humps: `parseHTTPHeader` has three. */
export function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).filter((word) => word.length > 1 && word.length < 40).map((it) => it.toLowerCase());
}
