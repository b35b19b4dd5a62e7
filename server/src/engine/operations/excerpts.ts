import * as z from 'zod';
import type { SymbolNode } from '../../model/graph';
import { fileKey, type Location } from '../../model/ids';
import { readProjectFile } from '../../project/read-file';
import { rankFiles } from '../../retrieval/rank-files';
import { codeBlock, inlineCode } from '../../text/markdown';
import { redactSecrets } from '../../text/redact';
import { estimateTokens } from '../../text/tokens';
import { wordsOf } from '../../text/words';
import { defineOperation } from '../operation';

const MAX_FILES = 10;
const MAX_LINES = 60;
const LINES_BEFORE_MATCH = 10;

export interface Excerpt extends Location {
  reasons: string[];
  /** Absent once the budget is spent. */
  text?: string;
}

/** The lines around the one that holds most of the words; a declaration counts double. */
function bestWindow(
  lines: string[],
  symbols: readonly SymbolNode[],
  words: Set<string>,
): { line: number; text: string } {
  const hits = lines.map((line) => new Set(wordsOf(line).filter((word) => words.has(word))).size);
  const declared = new Set(symbols.filter(({ kind }) => kind !== 'module').map(({ line }) => line));
  const scores = hits.map((count, index) => count * (declared.has(index + 1) ? 2 : 1));
  const line = scores.reduce((best, score, index) => (score > scores[best]! ? index : best), 0) + 1;
  const first = Math.max(1, line - LINES_BEFORE_MATCH);
  const text = lines.slice(first - 1, first - 1 + MAX_LINES).map((own, index) => `${first + index}: ${own}`);
  return { line, text: text.join('\n') };
}

export const excerpts = defineOperation({
  description: 'The files that bear on a question, each with its most relevant lines, for a model to answer from.',
  input: z.object({
    task: z.string().min(1).describe('The task or question.'),
    maxTokens: z.int().positive().default(6000).describe('The budget for source text.'),
  }),
  async run(engine, { task, maxTokens }, call): Promise<{ items: Excerpt[] }> {
    const index = await engine.index(call);
    const words = new Set(wordsOf(task));
    let left = maxTokens;
    const items = rankFiles(index, task)
      .slice(0, MAX_FILES)
      .map(({ repo, path, reasons }) => {
        const lines = redactSecrets(readProjectFile(engine.project, repo, path) ?? '').split('\n');
        const { line, text } = bestWindow(lines, index.symbolsIn(fileKey(repo, path)), words);
        if (estimateTokens(text) > left) return { repo, path, line, reasons };
        left -= estimateTokens(text);
        return { repo, path, line, reasons, text };
      });
    return { items };
  },
  render: ({ items }) =>
    items
      .map(
        ({ repo, path, line, text }) =>
          `## ${inlineCode(`${repo}:${path}:${line}`)}${text ? `\n${codeBlock(text)}` : ''}`,
      )
      .join('\n\n') || 'Nothing in the index bears on that.',
});
