/** At most the first `length` characters. It never ends in half of one. */
export function clip(text: string, length: number): string {
  return text.length > length ? text.slice(0, length).replace(/[\ud800-\udbff]$/, '') : text;
}

/** At most `length` characters, the last an ellipsis if it was cut. */
export function shorten(text: string, length: number): string {
  return text.length > length ? `${clip(text, length - 1)}…` : text;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
