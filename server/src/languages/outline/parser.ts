import type { FileFacts } from '../../model/facts';
import { type LocatingParser, textFingerprint } from '../located-syntax';
import { moduleSymbol } from '../module-symbol';
import { SourceLines } from '../source-lines';
import { loadGrammar } from '../tree-sitter/grammar';
import { Declarations } from './declarations';
import type { OutlineRules } from './index';
import { locateNodes, tokenize } from './syntax-tokens';

export async function loadParser(language: string, rules: OutlineRules): Promise<LocatingParser> {
  const read = await loadGrammar(rules.grammar ?? language);
  return {
    keepsTime: true,
    parse: (path, text) =>
      read(text, (root, errorLine): FileFacts => {
        const source = new SourceLines(text);
        const stream = tokenize(root, source);
        const { symbols, spans } = new Declarations(rules, source, stream).read(root);
        const whole = [{ start: 0, end: stream.length }];
        const module = moduleSymbol(source.lineAt(Math.max(0, text.trimEnd().length - 1)), stream.digest(whole, spans));
        const fingerprints = { fingerprint: stream.digest(whole), textFingerprint: textFingerprint(path, text) };
        return { outline: { symbols: [module, ...symbols], ...fingerprints, errorLine } };
      }),
    locate: (_path, text) =>
      read(text, (root) => {
        const source = new SourceLines(text);
        return { stream: tokenize(root, source), nodes: locateNodes(root, source) };
      }),
  };
}
