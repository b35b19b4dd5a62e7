import { type LocatedSyntax, SyntaxBuilder } from '../located-syntax';
import { readBlocks } from './blocks';

export function locate(_path: string, text: string): LocatedSyntax {
  const builder = new SyntaxBuilder();
  for (const { keyword, name, line, entries } of readBlocks(text).blocks) {
    builder.open(keyword, line);
    builder.leaf(name, line);
    for (const entry of entries) {
      builder.open('entry', entry.line);
      for (const token of entry.tokens) builder.leaf(token, entry.line);
      builder.close();
    }
    builder.close();
  }
  return builder;
}
