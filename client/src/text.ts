import * as vscode from 'vscode';

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString('en')} ${amount === 1 ? noun : plural}`;
}

/** Notifications turn `[a](b)` into a link, and quick picks `$(a)` into an icon. A word joiner keeps them text. */
export function literal(text: string): string {
  return text.replace(/(\]|\$)\(/g, '$1\u2060(');
}

/** `Map.groupBy` is newer than the oldest Node that the package supports. */
export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** Text as one paragraph of a hover. `appendText` alone makes every space unbreakable, so it would not wrap. */
export function markdownText(text: string): string {
  return new vscode.MarkdownString().appendText(literal(text).replace(/\s+/g, ' ')).value.replaceAll('&nbsp;', ' ');
}
