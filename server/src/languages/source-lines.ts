import { redactSecrets } from '../text/redact';

const MAX_SIGNATURE = 240;

/** Lines and one-line excerpts of a file, by offset. */
export class SourceLines {
  private readonly lineStarts: number[] = [0];

  constructor(readonly text: string) {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.lineStarts.push(at + 1);
  }

  lineAt(offset: number): number {
    let low = 0;
    let high = this.lineStarts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** The text between two offsets as one short line, without what `comments` matches. */
  oneLine(start: number, end: number, comments = /\/\*[^]*?\*\/|(?<=^|\s)\/\/[^\n]*/g): string {
    const line = redactSecrets(this.text.slice(start, Math.min(end, start + 8 * MAX_SIGNATURE)))
      .replace(comments, ' ')
      .replace(/\s+/g, ' ')
      .replace(/,? (?=[)\]])|,(?= \})|(?<=[([]) /g, '')
      .trim()
      .replace(/\s*[;,]$/, '');
    return line.length > MAX_SIGNATURE ? `${line.slice(0, MAX_SIGNATURE - 1)}…` : line;
  }
}
