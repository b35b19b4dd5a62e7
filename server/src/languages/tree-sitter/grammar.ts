import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { wasmPath } from '../../platform/assets';
import { retriedIfPaused, timeoutError, timeToParse, withinTime } from '../../platform/time-limit';
import { copyTree, firstErrorLine, type Syntax, type TreeShape } from './syntax';

/** Parses a text, and hands `use` its tree and the line of its first error, all within the time that a parse gets. */
export type TreeReader = <T>(text: string, use: (root: Syntax, errorLine: number | undefined) => T) => T;

let runtime: Promise<typeof TreeSitter> | undefined;

async function loadRuntime(): Promise<typeof TreeSitter> {
  // Node finds no named exports in this UMD module.
  const { default: treeSitter } = await import('@vscode/tree-sitter-wasm');
  await treeSitter.Parser.init({ locateFile: () => wasmPath('tree-sitter') });
  return treeSitter;
}

export async function loadGrammar(name: string, shape: TreeShape = {}): Promise<TreeReader> {
  const treeSitter = await (runtime ??= loadRuntime());
  const language = await treeSitter.Language.load(wasmPath(`tree-sitter-${name}`));
  const parser = new treeSitter.Parser().setLanguage(language);
  // The parser gives up by itself at the deadline. What follows runs on a plain copy, and can be stopped anywhere.
  const readOnce: TreeReader = (text, use) => {
    const deadline = performance.now() + timeToParse(text.length);
    const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
    if (!tree) {
      // It would otherwise resume this parse with the next file's text.
      parser.reset();
      throw timeoutError();
    }
    try {
      const [root, errorLine] = [copyTree(tree, language, shape), firstErrorLine(tree)];
      return withinTime(Math.max(1, deadline - performance.now()), () => use(root, errorLine));
    } finally {
      tree.delete();
    }
  };
  return (text, use) => retriedIfPaused(timeToParse(text.length), () => readOnce(text, use));
}
