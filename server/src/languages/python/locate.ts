import type { LocatedNode, LocatedSyntax } from '../located-syntax';
import { SourceLines } from '../source-lines';
import type { Syntax } from '../tree-sitter/syntax';
import { lastOffset } from './symbols';
import { isString } from './syntax';
import { tokenize } from './syntax-tokens';

export function locateNodes(root: Syntax, text: string): LocatedSyntax {
  const stream = tokenize(root, text);
  const source = new SourceLines(text);
  const nodes: LocatedNode[] = [];
  const pending = root.children.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.endToken <= node.firstToken) continue;
    // A block belongs to the line that opens it, or a new first statement would change the second.
    const line = node.type === 'block' ? (nodes.at(-1)?.endLine ?? 1) : source.lineAt(node.start);
    if (node.type !== 'argument_list')
      nodes.push({ start: node.firstToken, end: node.endToken, line, endLine: source.lineAt(lastOffset(node)) });
    if (!isString(node)) for (const child of node.children.toReversed()) pending.push(child);
  }
  return { stream, nodes };
}
