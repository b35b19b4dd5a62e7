import { redactSecrets } from '../../text/redact';
import { clip } from '../../text/shorten';
import { SourceLines } from '../source-lines';
import type { ts } from './compiler';

const MAX_DOC = 600;
const COMMENT = /\/\*[^]*?\*\/|\/\/[^\n]*/g;
const TOOL_DIRECTIVE = /^\s*(eslint|@ts-|prettier-|biome-|oxlint|istanbul|tslint|c8 |v8 |#?region|#?endregion|\/\s*<)/;

/** Lines, signatures and comments of a file, by offset. */
export class SourceText extends SourceLines {
  /** Where a node's own text begins, past white space and comments. */
  startOf(node: ts.TextRange): number {
    const { text } = this;
    let at = node.pos;
    while (at < node.end) {
      const code = text.charCodeAt(at);
      if (code <= 32 || code === 0xa0 || code === 0xfeff) at++;
      else if (text.startsWith('//', at) || (at === 0 && text.startsWith('#!'))) at = this.after('\n', at);
      else if (text.startsWith('/*', at)) at = this.after('*/', at + 2);
      else break;
    }
    return Math.min(at, node.end);
  }

  startLine(node: ts.TextRange): number {
    return this.lineAt(this.startOf(node));
  }

  endLine(node: ts.TextRange): number {
    return this.lineAt(Math.max(node.end - 1, 0));
  }

  /** The comment directly above a node. */
  docOf(node: ts.TextRange): string | undefined {
    const start = this.startOf(node);
    if (start - node.pos < 5) return undefined;
    const trivia = this.text.slice(node.pos, start);
    if (!trivia.includes('/')) return undefined;
    const lines: string[] = [];
    let end = trivia.length;
    for (const { 0: comment, index } of [...trivia.matchAll(COMMENT)].reverse()) {
      const isDetached = /\n\s*\n/.test(trivia.slice(index + comment.length, end));
      const trailsPreviousLine = node.pos > 0 && comment.startsWith('//') && !trivia.slice(0, index).includes('\n');
      if (isDetached || trailsPreviousLine) break;
      end = index;
      const body = comment.startsWith('//') ? comment.slice(2) : comment.replace(/^\/\*+|\*+\/$/g, '');
      if (TOOL_DIRECTIVE.test(body)) continue;
      lines.unshift(...body.split('\n').map((line) => line.replace(/^\s*\*? ?/, '').trimEnd()));
      if (comment.startsWith('/*')) break;
    }
    return clip(redactSecrets(lines.join('\n').trim()), MAX_DOC) || undefined;
  }

  private after(mark: string, from: number): number {
    const found = this.text.indexOf(mark, from);
    return found < 0 ? this.text.length : found + mark.length;
  }
}
