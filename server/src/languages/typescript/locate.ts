import type { LocatedNode, LocatedSyntax } from '../located-syntax';
import { ts } from './compiler';
import type { SourceText } from './source-text';
import { tokenize } from './syntax-tokens';

export function locateNodes(file: ts.SourceFile, source: SourceText): LocatedSyntax {
  const spans = new Map<ts.Node, LocatedNode>();
  const visit = (node: ts.Node): undefined => {
    const line = source.startLine(node);
    // Text between tags runs up to the next tag's line.
    const end = ts.isJsxText(node) ? node.pos + node.text.trimEnd().length : node.end;
    if (!ts.isParenthesizedExpression(node))
      spans.set(node, { start: 0, end: 0, line, endLine: source.endLine({ pos: node.pos, end }) });
    ts.forEachChild(node, visit);
  };
  ts.forEachChild(file, visit);
  const stream = tokenize(file, spans);
  return { stream, nodes: [...spans.values()].filter(({ start, end }) => end > start) };
}
