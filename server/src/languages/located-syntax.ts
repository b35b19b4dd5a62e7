import type { Parser } from '../model/facts';
import { hashOf } from '../text/hash';
import { FINGERPRINT_VERSION, type Span, TokenStream } from './fingerprint';

export interface LocatedNode extends Span {
  line: number;
  endLine: number;
}

/** A file's tokens with the lines of each node, parents first, so that any lines can be fingerprinted. */
export interface LocatedSyntax {
  stream: TokenStream;
  nodes: LocatedNode[];
}

export interface LocatingParser extends Parser {
  locate(path: string, text: string): LocatedSyntax;
}

/** Builds it for languages whose parsers have no tree. */
export class SyntaxBuilder implements LocatedSyntax {
  readonly stream = new TokenStream();
  readonly nodes: LocatedNode[] = [];
  private readonly opened: LocatedNode[] = [];
  private lastLine = 1;

  get depth(): number {
    return this.opened.length;
  }

  leaf(text: string, line: number, endLine: number = line): void {
    this.nodes.push({ start: this.stream.length, end: this.stream.length + 1, line, endLine });
    this.stream.pushText(text);
    this.lastLine = endLine;
  }

  open(kind: string, line: number): void {
    this.leaf(`<${kind}`, line);
    this.opened.push(this.nodes.at(-1)!);
  }

  close(): void {
    const node = this.opened.pop();
    if (!node) return;
    this.stream.pushText('>');
    node.end = this.stream.length;
    node.endLine = this.lastLine;
  }
}

/** Each line without its spacing. In YAML, where indentation is structure, it starts with its depth. */
function plainLines(path: string, text: string): string[] {
  const isNested = /\.ya?ml$/i.test(path);
  const indents: number[] = [];
  return text.split('\n').map((line) => {
    const words = line.trim().replace(/\s{2,}|[^\S ]/g, ' ');
    if (!isNested || !words || words.startsWith('#')) return words;
    const indent = line.search(/\S/);
    while ((indents.at(-1) ?? -1) >= indent) indents.pop();
    return '\t'.repeat(indents.push(indent) - 1) + words;
  });
}

export function textFingerprint(path: string, text: string): string {
  return `${FINGERPRINT_VERSION}.${hashOf(plainLines(path, text).filter(Boolean).join('\n'))}`;
}

/** That of syntax has two hashes. */
export function isTextFingerprint(fingerprint: string): boolean {
  return /^\d+\.\w+$/.test(fingerprint);
}

/** For text without a parser: each line is one token, and only its spacing is layout. */
export function locateLines(text: string, path = ''): LocatedSyntax {
  const builder = new SyntaxBuilder();
  for (const [at, line] of plainLines(path, text).entries()) if (line) builder.leaf(line, at + 1);
  return builder;
}
