import { TokenStream } from '../fingerprint';
import type { Syntax } from '../tree-sitter/syntax';
import { stringParts } from './strings';
import { bareString, isString } from './syntax';

const CLOSE = 1;
/** A tuple reads the same with or without its parentheses. */
const TUPLES = new Set(['expression_list', 'pattern_list', 'tuple_pattern']);
/** Parentheses that may be left out, as in `class A():`, make these appear and vanish. */
const TRANSPARENT = new Set(['argument_list']);
const NUMBERS = new Set(['integer', 'float']);

/** The file's syntax as tokens, without docstrings. It notes each node's span on the node. */
export function tokenize(root: Syntax, source: string): TokenStream {
  const stream = new TokenStream();
  const pending: (Syntax | string | { closes: Syntax })[] = [root];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (typeof node === 'string') stream.pushText(`"${node}`);
    else if ('closes' in node) {
      if (!TRANSPARENT.has(node.closes.type)) stream.push(CLOSE);
      node.closes.endToken = stream.length;
    } else {
      node.firstToken = node.endToken = stream.length;
      if (bareString(node)) continue;
      const { type, children } = node;
      if (children.length === 0 && !TRANSPARENT.has(type)) {
        const text = node.named && type !== 'module' ? source.slice(node.start, node.end).replace(/\s/g, '') : type;
        stream.pushText(NUMBERS.has(type) ? text.toLowerCase().replaceAll('_', '') : text);
        node.endToken = stream.length;
        continue;
      }
      if (isString(node))
        stream.pushText(/^r?b/i.test(source.slice(node.start, node.start + 2)) ? '<bytes' : '<string');
      else if (!TRANSPARENT.has(type)) stream.pushText(`<${TUPLES.has(type) ? 'tuple' : type}`);
      pending.push({ closes: node });
      const inner = isString(node) ? stringParts(node, source) : children;
      for (let at = inner.length - 1; at >= 0; at--) pending.push(inner[at] as Syntax | string);
    }
  }
  return stream;
}
