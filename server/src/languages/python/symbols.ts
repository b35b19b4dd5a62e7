import type { SymbolFact, SymbolKind } from '../../model/facts';
import { MODULE_SYMBOL } from '../../model/ids';
import { redactSecrets } from '../../text/redact';
import { clip } from '../../text/shorten';
import type { TokenStream } from '../fingerprint';
import type { SourceLines } from '../source-lines';
import { child, spanOf, type Syntax } from '../tree-sitter/syntax';
import { plainString } from './strings';
import { bareString } from './syntax';

const MAX_DOC = 600;
const COMMENT = /(?<=^|\s)#[^\n]*/g;

export interface Declaration {
  kind: SymbolKind;
  nameNode: Syntax;
  /** The definition or assignment itself. */
  node: Syntax;
  /** The same with its decorators. */
  whole?: Syntax;
  /** The `@overload` signatures above it. */
  overloads?: Syntax[];
}

export function docstringOf(body: Syntax | undefined, source: string): string | undefined {
  const string = bareString(body?.children[0]);
  if (!string) return undefined;
  const lines = plainString(string, source).trim().split('\n');
  return clip(redactSecrets(lines.map((line) => line.trim()).join('\n')), MAX_DOC) || undefined;
}

/** The last line of code: a block's node also takes in the comments that follow it. */
export function lastOffset(node: Syntax): number {
  const last = node.children.at(-1);
  return last && /_(statement|definition|clause)$|^block$/.test(node.type) && last.named
    ? lastOffset(last)
    : node.end - 1;
}

export class SymbolTable {
  readonly symbols: SymbolFact[] = [];
  private readonly taken = new Set<string>();

  constructor(
    private readonly source: SourceLines,
    private readonly stream: TokenStream,
  ) {}

  /** Returns its qualified name. */
  add({ kind, nameNode, node, whole = node, overloads = [] }: Declaration, container: string): string {
    const { source, stream } = this;
    const name = source.text.slice(nameNode.start, nameNode.end);
    const parent = container === MODULE_SYMBOL ? undefined : container;
    const plain = parent ? `${parent}.${name}` : name;
    let qualifiedName = plain;
    for (let ordinal = 2; this.taken.has(qualifiedName); ordinal++) qualifiedName = `${plain}~${ordinal}`;
    this.taken.add(qualifiedName);
    const body = child(node, 'body');
    const headEnd = body ? (node.children.findLast(({ type }) => type === ':')?.start ?? body.start) : node.end;
    this.symbols.push({
      name,
      qualifiedName,
      kind,
      parent,
      line: source.lineAt((overloads[0] ?? whole).start),
      endLine: source.lineAt(lastOffset(node)),
      signature: source.oneLine(node.start, headEnd, COMMENT),
      doc: docstringOf(body, source.text),
      exported: (!parent && !name.startsWith('_')) || undefined,
      fingerprint: stream.digest([...overloads, whole].map(spanOf)),
      shape: stream.digest([spanOf(whole)], [spanOf(nameNode)]),
    });
    return qualifiedName;
  }
}
