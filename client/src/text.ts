import * as vscode from 'vscode';

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString('en')} ${amount === 1 ? noun : plural}`;
}

/** Notifications turn `[a](b)` into a link, and quick picks `$(a)` into an icon. A word joiner keeps them text. */
export function literal(text: string): string {
  return text.replace(/(\]|\$)\(/g, '$1\u2060(');
}

/** Text as one paragraph of a hover. `appendText` alone makes every space unbreakable, so it would not wrap. */
export function markdownText(text: string): string {
  return new vscode.MarkdownString().appendText(literal(text).replace(/\s+/g, ' ')).value.replaceAll('&nbsp;', ' ');
}

/** A symbol's name without the number that only keeps its id unique. */
export function readableName(name: string): string {
  return name === '<module>' ? 'top level' : name.replace(/~\d+/g, '');
}
