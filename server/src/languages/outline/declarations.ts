import type { SymbolFact, SymbolKind } from '../../model/facts';
import { redactSecrets } from '../../text/redact';
import { clip } from '../../text/shorten';
import type { Span, TokenStream } from '../fingerprint';
import type { SourceLines } from '../source-lines';
import { child, childrenIn, parts, spanOf, type Syntax } from '../tree-sitter/syntax';
import type { OutlineRules } from './index';
import { isComment } from './syntax-tokens';

const MAX_DOC = 600;
const CONTAINERS = new Set<SymbolKind>(['class', 'interface', 'enum', 'namespace']);
/** One declaration may give several names, each in one of these. */
const DECLARATOR = /^(?:variable_declarator|property_element|const_element)$/;
const ANNOTATION = /annotation$|^attribute_list$/;
const COMMENT_MARKS = /^[ \t]*(?:\/\*+|\/\/[/!]?|#|\*(?!\/))? ?|[ \t]*\*\/$|<\/?summary>/gm;

/** What declarations belong to. */
interface Container {
  qualifiedName: string;
  isType: boolean;
}

/** A declaration with what stands before it: its prefixes, and above those its comments. */
interface Site {
  node: Syntax;
  whole: Syntax;
  siblings: Syntax[];
  position: number;
}

/** Collects a file's symbols. It does not look inside functions. */
export class Declarations {
  readonly symbols: SymbolFact[] = [];
  /** Of the outermost ones, in order. */
  readonly spans: Span[] = [];
  private readonly taken = new Set<string>();

  constructor(
    private readonly rules: OutlineRules,
    private readonly source: SourceLines,
    private readonly stream: TokenStream,
  ) {}

  read(root: Syntax): this {
    this.readInside(root, undefined);
    // A method's type may be declared in another file.
    for (const symbol of this.symbols) if (!this.taken.has(symbol.parent ?? '')) delete symbol.parent;
    return this;
  }

  private readInside({ children: siblings }: Syntax, around: Container | undefined): void {
    siblings.forEach((whole, position) => {
      const inner = this.rules.wrappers?.includes(whole.type) ? parts(whole) : [];
      const node = inner.length === 1 && inner[0] ? inner[0] : whole;
      const owner = this.rules.ownerOf?.(node);
      const container = owner ? { qualifiedName: qualified(around, this.nameOf(owner)), isType: true } : around;
      const rule = node.named ? this.rules.declarations[node.type] : undefined;
      const kind = typeof rule === 'function' ? rule(node) : rule;
      if (kind === undefined) return this.readInside(node, container);
      for (const nameNode of namesOf(node)) {
        const symbol = this.declare({ node, whole, siblings, position }, nameNode, kind, container);
        const { qualifiedName } = symbol;
        if (CONTAINERS.has(symbol.kind)) this.readInside(node, { qualifiedName, isType: kind !== 'namespace' });
      }
    });
  }

  private declare(site: Site, nameNode: Syntax, rule: SymbolKind | 'constructor', container?: Container): SymbolFact {
    const { source, stream, rules } = this;
    const { node, whole, siblings } = site;
    let position = site.position;
    while (rules.prefixes?.includes(siblings[position - 1]?.type ?? '')) position--;
    const first = siblings[position] ?? whole;
    const span = { start: first.firstToken, end: whole.endToken };
    if (span.start >= (this.spans.at(-1)?.end ?? 0)) this.spans.push(span);

    // Named for its class, a constructor would make that name ambiguous.
    const path = rule === 'constructor' ? rule : this.nameOf(nameNode);
    const name = path.slice(path.lastIndexOf('.') + 1);
    const isMethod = rule === 'constructor' || (rule === 'function' && container?.isType);
    const symbol: SymbolFact = {
      name,
      qualifiedName: this.unique(qualified(container, path)),
      kind: isMethod ? 'method' : rule,
      parent: container?.qualifiedName,
      line: source.lineAt(first.start),
      endLine: source.lineAt(whole.end - 1),
      signature: source.oneLine(startPastAnnotations(whole), this.headEnd(node, nameNode, rule)),
      doc: this.docAbove(siblings, position),
      exported:
        (!container?.isType && rules.isExported(name, source.text.slice(whole.start, nameNode.start))) || undefined,
      fingerprint: stream.digest([span]),
      shape: stream.digest([span], [spanOf(nameNode)]),
    };
    this.symbols.push(symbol);
    return symbol;
  }

  private nameOf({ start, end }: Syntax): string {
    return this.source.text
      .slice(start, end)
      .replace(/^\$|^::|\s/g, '')
      .replaceAll('::', '.');
  }

  private unique(plain: string): string {
    let name = plain;
    for (let ordinal = 2; this.taken.has(name); ordinal++) name = `${plain}~${ordinal}`;
    this.taken.add(name);
    return name;
  }

  private headEnd(node: Syntax, nameNode: Syntax, kind: SymbolKind | 'constructor'): number {
    const body = child(node, 'body') ?? node.children.find(({ type }) => type === 'end');
    if (body) return node.children.findLast((it) => it.end <= body.start && !isComment(it))?.end ?? body.start;
    const brace = kind !== 'constructor' && CONTAINERS.has(kind) ? this.source.text.indexOf('{', nameNode.end) : -1;
    return brace >= 0 && brace < node.end ? brace : node.end;
  }

  /** The comments on the lines directly above. */
  private docAbove(siblings: Syntax[], position: number): string | undefined {
    const { text } = this.source;
    const comments: string[] = [];
    for (let at = position - 1; at >= 0; at--) {
      const [above, below] = [siblings[at], siblings[at + 1]] as [Syntax, Syntax];
      const startsItsLine = text.slice(text.lastIndexOf('\n', above.start) + 1, above.start).trim() === '';
      if (!isComment(above) || !startsItsLine || /\n\s*\n/.test(text.slice(above.end - 1, below.start))) break;
      comments.unshift(text.slice(above.start, above.end).trimEnd());
    }
    return clip(redactSecrets(comments.join('\n').replace(COMMENT_MARKS, '').trim()), MAX_DOC) || undefined;
  }
}

function qualified(container: Container | undefined, name: string): string {
  return container ? `${container.qualifiedName}.${name}` : name;
}

function namesOf(node: Syntax): Syntax[] {
  const own = [...childrenIn(node, 'name'), ...childrenIn(node, 'left')].filter(({ named }) => named);
  if (own.length > 0) return own;
  const inner = node.children.flatMap((it) => (it.type === 'variable_declaration' ? it.children : it));
  return inner.filter(({ type }) => DECLARATOR.test(type)).flatMap((it) => child(it, 'name') ?? parts(it)[0] ?? []);
}

function startPastAnnotations(node: Syntax): number {
  const leading = node.children.flatMap((it) => (it.type === 'modifiers' ? it.children : it));
  return leading.find((it) => !ANNOTATION.test(it.type) && !isComment(it))?.start ?? node.start;
}
