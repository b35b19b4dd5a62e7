import type { FileFacts, ParseOptions } from '../../model/facts';
import type { LocatedSyntax, LocatingParser } from '../located-syntax';
import { moduleSymbol } from '../module-symbol';
import { SourceLines } from '../source-lines';
import { loadGrammar } from '../tree-sitter/grammar';
import { spanOf, type Syntax } from '../tree-sitter/syntax';
import { expression, passedValue } from './expressions';
import { locateNodes } from './locate';
import { block } from './statements';
import { docstringOf, SymbolTable } from './symbols';
import { TREE_SHAPE } from './syntax';
import { tokenize } from './syntax-tokens';
import { Walk } from './walk';

export async function loadParser(): Promise<LocatingParser> {
  const read = await loadGrammar('python', TREE_SHAPE);
  return {
    keepsTime: true,
    parse: (_path, text, options): FileFacts =>
      read(text, (root, errorLine) => factsOf(root, text, errorLine, options)),
    locate: (_path, text): LocatedSyntax => read(text, (root) => locateNodes(root, text)),
  };
}

function isDeclaration({ type, children }: Syntax): boolean {
  return /_definition$|import_/.test(type) || children[0]?.type === 'assignment';
}

function factsOf(
  root: Syntax,
  text: string,
  errorLine: number | undefined,
  { withDetails }: ParseOptions = {},
): FileFacts {
  const stream = tokenize(root, text);
  const source = new SourceLines(text);
  const walk = new Walk(source, new SymbolTable(source, stream), { expression, passedValue, block });
  if (withDetails) walk.code.details = { mentions: [], branches: [] };
  block(walk, root);
  walk.finish();
  const { code } = walk;
  code.exports = [...walk.moduleNames.current];
  code.units = Array.from(walk.sources, ([name, statements]) => [name, stream.digest([...statements].map(spanOf))]);

  const fingerprint = stream.digest(root.children.filter((it) => !isDeclaration(it)).map(spanOf));
  const endLine = source.lineAt(Math.max(0, text.trimEnd().length - 1));
  const module = moduleSymbol(endLine, fingerprint, docstringOf(root, text));
  const symbols = [module, ...walk.symbols.symbols.sort((a, b) => a.line - b.line)];
  return { outline: { symbols, fingerprint: stream.digest(root.children.map(spanOf)), errorLine }, code };
}
