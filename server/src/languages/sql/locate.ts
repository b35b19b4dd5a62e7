import { type LocatedSyntax, SyntaxBuilder } from '../located-syntax';
import { tokenize, withoutComments } from './tokens';

const STARTS_CLAUSE = new Set(['FROM', 'WHERE', 'JOIN', 'GROUP', 'HAVING', 'ORDER', 'LIMIT', 'VALUES', 'RETURNING']);

/** Each clause and each item of a list is a node, so that words added to its end change it. */
export function locate(_path: string, text: string): LocatedSyntax {
  const builder = new SyntaxBuilder();
  let inItem = false;
  const endItem = (): void => {
    if (inItem) builder.close();
    inItem = false;
  };
  for (const { kind, key, text: written, line } of withoutComments(tokenize(text))) {
    if (key === ',' || key === ';' || STARTS_CLAUSE.has(key)) endItem();
    if (key === ',' || key === ';') continue;
    if (key === ')') {
      endItem();
      builder.close();
      inItem = builder.depth > 0;
      continue;
    }
    if (!inItem) builder.open('item', line);
    inItem = key !== '(';
    if (key === '(') builder.open('list', line);
    else builder.leaf(key || `${kind} ${written}`, line, line + written.split('\n').length - 1);
  }
  while (builder.depth > 0) builder.close();
  return builder;
}
