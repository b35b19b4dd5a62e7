import type { Project } from '../model/project';
import { readProjectFile } from '../project/read-file';
import { redactFile } from '../text/redact';

/** A line of source as it is on disk, but for secrets. */
export interface Excerpt {
  line: number;
  text: string;
}

const PRIVATE_KEY = /(-----BEGIN [A-Z0-9 ]*PRIVATE KEY[^]*?-----END [A-Z0-9 ]*-----)/g;

export function sourceLines(project: Project, { repo, path }: { repo: string; path: string }): Excerpt[] {
  const text = readProjectFile(project, repo, path);
  if (!text) return [];
  // A key of many lines becomes one word, so its line breaks are put back to keep the numbers true.
  const spaced = text.replace(PRIVATE_KEY, (key) => key + '\n'.repeat(key.split('\n').length - 1));
  const lines = redactFile(path, spaced).replace(/\n$/, '').split('\n');
  return lines.map((it, at) => ({ line: at + 1, text: it }));
}

/** Numbered, with one space for each level of indentation. */
export function numbered(lines: readonly Excerpt[]): string {
  const indentOf = ({ text }: Excerpt): number => text.length - text.trimStart().length;
  const levels = [...new Set(lines.map(indentOf))].sort((a, b) => a - b);
  return lines.map((it) => `${it.line}: ${' '.repeat(levels.indexOf(indentOf(it)))}${it.text.trim()}`).join('\n');
}
