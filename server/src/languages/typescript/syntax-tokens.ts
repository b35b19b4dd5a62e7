import { type Span, TokenStream, tokenOf } from '../fingerprint';
import { ts } from './compiler';

const Kind = ts.SyntaxKind;
const END_OF_NODE = tokenOf(')');

let kindTokens: Int32Array | undefined;

/** Range markers such as `FirstKeyword` share their number with a real kind, whose name is the stable one. */
function tokensOfKinds(): Int32Array {
  const tokens = new Int32Array(Kind.Count + 1);
  for (const [name, kind] of Object.entries(Kind)) {
    if (typeof kind === 'number' && !/^(First|Last)[A-Z]/.test(name) && !tokens[kind]) tokens[kind] = tokenOf(name);
  }
  return tokens;
}

/** What tells two nodes of one kind apart, although it is no child of theirs. */
function detailOf(node: ts.Node, kinds: Int32Array): number | undefined {
  switch (node.kind) {
    case Kind.PrefixUnaryExpression:
    case Kind.PostfixUnaryExpression:
    case Kind.TypeOperator:
      return kinds[(node as ts.PrefixUnaryExpression).operator];
    case Kind.HeritageClause:
      return kinds[(node as ts.HeritageClause).token];
    case Kind.VariableDeclarationList: {
      const scoped: ts.NodeFlags = node.flags & ts.NodeFlags.BlockScoped;
      if (scoped === ts.NodeFlags.Const) return tokenOf('const');
      if (scoped === ts.NodeFlags.Let) return tokenOf('let');
      if (scoped === ts.NodeFlags.Using) return tokenOf('using');
      return tokenOf(scoped ? 'await using' : 'var');
    }
    case Kind.ForStatement: {
      const { initializer, condition } = node as ts.ForStatement;
      return (initializer ? 1 : 0) + (condition ? 2 : 0);
    }
    case Kind.TypeParameter:
      return (node as ts.TypeParameterDeclaration).constraint ? 1 : 0;
    case Kind.BindingElement:
      return (node as ts.BindingElement).propertyName ? 1 : 0;
    case Kind.ImportClause:
      return kinds[(node as ts.ImportClause).phaseModifier ?? Kind.Unknown];
    case Kind.ImportSpecifier:
    case Kind.ExportSpecifier:
    case Kind.ExportDeclaration:
      return (node as ts.ExportDeclaration).isTypeOnly ? 1 : 0;
    case Kind.ExportAssignment:
      return (node as ts.ExportAssignment).isExportEquals ? 1 : 0;
    case Kind.ImportType:
      return (node as ts.ImportTypeNode).isTypeOf ? 1 : 0;
    default:
      return undefined;
  }
}

/** Tokenizes `root`, and fills in the span of each node that `spans` lists. */
export function tokenize(root: ts.Node, spans: ReadonlyMap<ts.Node, Span>): TokenStream {
  const kinds = (kindTokens ??= tokensOfKinds());
  const stream = new TokenStream();
  // Most nodes are ruled out by their end offset, which is far cheaper than a look-up by identity.
  const mayBeListed = new Uint8Array(root.end + 1);
  for (const node of spans.keys()) mayBeListed[node.end] = 1;

  const write = (node: ts.Node): void => {
    switch (node.kind) {
      case Kind.Identifier:
      case Kind.PrivateIdentifier:
        return stream.pushText((node as ts.Identifier).escapedText as string);
      case Kind.StringLiteral:
      case Kind.NumericLiteral:
      case Kind.BigIntLiteral:
      case Kind.RegularExpressionLiteral:
      case Kind.NoSubstitutionTemplateLiteral:
      case Kind.TemplateHead:
      case Kind.TemplateMiddle:
      case Kind.TemplateTail:
        stream.push(kinds[node.kind] ?? 0);
        return stream.pushText((node as ts.LiteralLikeNode).text);
      case Kind.JsxText:
        if ((node as ts.JsxText).containsOnlyTriviaWhiteSpaces) return;
        for (const word of (node as ts.JsxText).text.match(/\S+/g) ?? []) stream.pushText(`>${word}`);
        return;
      case Kind.EmptyStatement:
      case Kind.SemicolonClassElement:
      case Kind.EndOfFileToken:
        return;
      case Kind.ParenthesizedExpression:
      case Kind.ParenthesizedType:
        return ts.forEachChild(node, visit);
      case Kind.UnionType:
      case Kind.IntersectionType:
        // A lone member after a leading `|` is layout.
        if ((node as ts.UnionTypeNode).types.length === 1) return ts.forEachChild(node, visit);
        break;
      case Kind.JsxExpression:
        // `{/* comment */}`
        if (!(node as ts.JsxExpression).expression) return;
        break;
      default:
    }
    stream.push(kinds[node.kind] ?? 0);
    const detail = detailOf(node, kinds);
    if (detail !== undefined) stream.push(detail);
    ts.forEachChild(node, visit);
    stream.push(END_OF_NODE);
  };

  const visit = (node: ts.Node): undefined => {
    const span = mayBeListed[node.end] ? spans.get(node) : undefined;
    if (span) span.start = stream.length;
    write(node);
    if (span) span.end = stream.length;
  };

  visit(root);
  return stream;
}
