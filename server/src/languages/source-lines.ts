import { REDACTED, redactSecrets } from '../text/redact';
import { boundSecrets } from '../text/secrets/bound-values';
import type { TextRange } from '../text/secrets/literals';
import { shorten } from '../text/shorten';

const MAX_SIGNATURE = 240;

/** Lines and one-line excerpts of a file, by offset. */
export class SourceLines {
  private readonly lineStarts: number[] = [0];
  private secrets: TextRange[] | undefined;

  constructor(
    readonly text: string,
    private readonly firstLine = 1,
  ) {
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
    return low + this.firstLine;
  }

  /** Whether a value between two offsets is a secret by the name that it goes with, which may stand outside them. */
  holdsSecret(start: number, end: number): boolean {
    return this.secretsWithin(start, end).length > 0;
  }

  /** The text between two offsets as one short line, without what `comments` matches. */
  oneLine(start: number, end: number, comments = /\/\*[^]*?\*\/|(?<=^|\s)\/\/[^\n]*/g): string {
    const line = this.redacted(start, Math.min(end, start + 8 * MAX_SIGNATURE))
      .replace(comments, ' ')
      .replace(/\s+/g, ' ')
      .replace(/,? (?=[)\]])|,(?= \})|(?<=[([]) /g, '')
      .trim()
      .replace(/\s*[;,]$/, '');
    return shorten(line, MAX_SIGNATURE);
  }

  private redacted(start: number, end: number): string {
    let [text, at] = ['', start];
    for (const secret of this.secretsWithin(start, end)) {
      text += this.text.slice(at, secret.start) + REDACTED;
      at = secret.end;
    }
    return redactSecrets(text + this.text.slice(at, end));
  }

  private secretsWithin(start: number, end: number): TextRange[] {
    this.secrets ??= boundSecrets(this.text, false);
    return this.secrets.filter((it) => it.start >= start && it.start < end);
  }
}
