import type { SymbolFact, SymbolKind } from '../../model/facts';
import { MODULE_SYMBOL } from '../../model/ids';
import type { Span, TokenStream } from '../fingerprint';
import { ts } from './compiler';
import type { SourceText } from './source-text';
import { modifiersOf } from './syntax';
import { tokenize } from './syntax-tokens';

export interface Declaration {
  name: string;
  kind: SymbolKind;
  /** All of its syntax. */
  node: ts.Node;
  nameNode?: ts.Node;
  /** Where its signature ends; the node's end by default. */
  headEnd?: number;
  /** Overload signatures that stand before `node`. */
  overloads?: ts.Node[];
  /** What its qualified name begins with; the containing symbol by default. */
  prefix?: string;
  exported?: boolean;
}

interface Entry {
  symbol: SymbolFact;
  spans: Span[];
  /** Its name and `export`, which are no part of its shape. */
  incidental: Span[];
}

/** Collects a file's symbols, and fingerprints them in one walk at the end. */
export class SymbolTable {
  private readonly entries: Entry[] = [];
  private readonly byName = new Map<string, SymbolFact>();
  private readonly spans = new Map<ts.Node, Span>();

  constructor(private readonly source: SourceText) {}

  get count(): number {
    return this.entries.length;
  }

  /** Returns its qualified name. */
  add(declaration: Declaration, container: string): string {
    const { name, kind, node, nameNode, overloads = [] } = declaration;
    const parent = container === MODULE_SYMBOL ? undefined : container;
    const prefix = declaration.prefix ?? parent;
    const qualifiedName = this.unique(prefix ? `${prefix}.${name}` : name);
    const modifiers = modifiersOf(node);
    const exporting = modifiers.filter(
      (modifier) => modifier.kind === ts.SyntaxKind.ExportKeyword || modifier.kind === ts.SyntaxKind.DefaultKeyword,
    );
    const head = Math.max(node.pos, modifiers.findLast(ts.isDecorator)?.end ?? 0, exporting.at(-1)?.end ?? 0);
    const first = overloads[0] ?? node;
    const symbol: SymbolFact = {
      name,
      qualifiedName,
      kind,
      parent,
      line: this.source.startLine(first),
      endLine: this.source.endLine(node),
      signature: this.source.oneLine(
        this.source.startOf({ pos: head, end: node.end }),
        declaration.headEnd ?? node.end,
      ),
      doc: this.source.docOf(first),
      exported: declaration.exported || exporting.length > 0 || undefined,
      fingerprint: '',
      shape: '',
    };
    this.byName.set(qualifiedName, symbol);
    this.entries.push({
      symbol,
      spans: [...overloads, node].map((part) => this.spanOf(part)),
      incidental: [...exporting, ...(nameNode ? [nameNode] : [])].map((part) => this.spanOf(part)),
    });
    return qualifiedName;
  }

  markExported(qualifiedName: string): void {
    const symbol = this.byName.get(qualifiedName);
    if (symbol) symbol.exported = true;
  }

  /** The qualified names added since there were `count`. */
  namesSince(count: number): string[] {
    return this.entries.slice(count).map(({ symbol }) => symbol.qualifiedName);
  }

  /** Filled in by `finish`. */
  spanOf(node: ts.Node): Span {
    let span = this.spans.get(node);
    if (!span) this.spans.set(node, (span = { start: 0, end: 0 }));
    return span;
  }

  finish(file: ts.SourceFile): { symbols: SymbolFact[]; stream: TokenStream } {
    const stream = tokenize(file, this.spans);
    for (const { symbol, spans, incidental } of this.entries) {
      symbol.fingerprint = stream.digest(spans);
      symbol.shape = stream.digest(spans.slice(-1), incidental);
    }
    return { symbols: this.entries.map(({ symbol }) => symbol), stream };
  }

  private unique(name: string): string {
    let candidate = name;
    for (let ordinal = 2; this.byName.has(candidate); ordinal++) candidate = `${name}~${ordinal}`;
    return candidate;
  }
}
