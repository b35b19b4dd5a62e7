import type { FileFacts } from '../../model/facts';
import { wasmPath } from '../../platform/assets';
import { retriedIfPaused, timeoutError, timeToParse, withinTime } from '../../platform/time-limit';
import type { LocatedSyntax, LocatingParser } from '../located-syntax';
import { moduleSymbol } from '../module-symbol';
import { SourceLines } from '../source-lines';
import { expression, passedValue } from './expressions';
import { locateNodes } from './locate';
import { block } from './statements';
import { docstringOf, spanOf, SymbolTable } from './symbols';
import { copyTree, firstErrorLine, type Syntax } from './syntax';
import { tokenize } from './syntax-tokens';
import { Walk } from './walk';

let loaded: Promise<LocatingParser> | undefined;

export function loadParser(): Promise<LocatingParser> {
  return (loaded ??= load());
}

async function load(): Promise<LocatingParser> {
  // Node finds no named exports in this UMD module.
  const { default: treeSitter } = await import('@vscode/tree-sitter-wasm');
  await treeSitter.Parser.init({ locateFile: () => wasmPath('tree-sitter.wasm') });
  const language = await treeSitter.Language.load(wasmPath('tree-sitter-python.wasm'));
  const parser = new treeSitter.Parser().setLanguage(language);
  /** The parser gives up by itself at the deadline. What follows runs on a plain copy, and can be stopped anywhere. */
  const readOnce = <T>(text: string, use: (root: Syntax, errorLine: number | undefined) => T): T => {
    const deadline = performance.now() + timeToParse(text.length);
    const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
    if (!tree) {
      // It would otherwise resume this parse with the next file's text.
      parser.reset();
      throw timeoutError();
    }
    try {
      const [root, errorLine] = [copyTree(tree, language), firstErrorLine(tree)];
      return withinTime(Math.max(1, deadline - performance.now()), () => use(root, errorLine));
    } finally {
      tree.delete();
    }
  };
  const read: typeof readOnce = (text, use) => retriedIfPaused(timeToParse(text.length), () => readOnce(text, use));
  return {
    parse: (_path, text): FileFacts => read(text, (root, errorLine) => factsOf(root, text, errorLine)),
    locate: (_path, text): LocatedSyntax => read(text, (root) => locateNodes(root, text)),
  };
}

function isDeclaration({ type, children }: Syntax): boolean {
  return /_definition$|import_/.test(type) || children[0]?.type === 'assignment';
}

function factsOf(root: Syntax, text: string, errorLine: number | undefined): FileFacts {
  const stream = tokenize(root, text);
  const source = new SourceLines(text);
  const walk = new Walk(source, new SymbolTable(source, stream), { expression, passedValue, block });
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
