import { TokenStream } from '../fingerprint';
import type { LocatedNode } from '../located-syntax';
import type { SourceLines } from '../source-lines';
import type { Syntax } from '../tree-sitter/syntax';

const CLOSE = 1;
/** The tree holds what they say. */
const SEPARATOR = /^[,;]?$/;
/** These begin with their first statement, which would make a new first one a change to the second. */
const TRANSPARENT = new Set(['body_statement', 'statement_list']);
const PLAIN_STRING = /^(['"])([^\\'"$#]*)\1$/;

export function isComment({ type }: Syntax): boolean {
  return type.endsWith('comment');
}

/** The file's syntax as tokens, without comments. It notes each node's span on the node. */
export function tokenize(root: Syntax, source: SourceLines): TokenStream {
  const stream = new TokenStream();
  let readUpTo = 0;
  // A grammar may keep a token out of its tree, so all text up to each point is taken in.
  const read = (end: number): void => {
    const text = source.text.slice(readUpTo, end).trim();
    if (!SEPARATOR.test(text)) stream.pushText(text);
    readUpTo = Math.max(readUpTo, end);
  };
  const visit = (node: Syntax): void => {
    read(node.start);
    node.firstToken = node.endToken = stream.length;
    if (isComment(node)) return void (readUpTo = node.end);
    const isListed = node !== root && !TRANSPARENT.has(node.type);

    const literal = /string|heredoc_content/.test(node.type) ? source.text.slice(node.start, node.end) : undefined;
    if (literal !== undefined) stream.pushText(literal.replace(PLAIN_STRING, '"$2"'));
    else if (node.children.length === 0) read(node.end);
    else {
      if (isListed) stream.pushText(`<${node.type}`);
      node.children.forEach(visit);
      read(node.end);
      if (isListed) stream.push(CLOSE);
    }
    readUpTo = Math.max(readUpTo, node.end);
    node.endToken = stream.length;
  };
  visit(root);
  return stream;
}

/** The nodes of a tokenized tree with their lines, parents first. */
export function locateNodes({ children }: Syntax, source: SourceLines, located: LocatedNode[] = []): LocatedNode[] {
  for (const node of children.filter((it) => it.endToken > it.firstToken)) {
    const [line, endLine] = [source.lineAt(node.start), source.lineAt(node.end - 1)];
    if (!TRANSPARENT.has(node.type)) located.push({ start: node.firstToken, end: node.endToken, line, endLine });
    locateNodes(node, source, located);
  }
  return located;
}
