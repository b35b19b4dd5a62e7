import type { FileFacts, SymbolFact, SymbolKind } from '../../model/facts';
import { redactSecrets } from '../../text/redact';
import { TokenStream, type Span } from '../fingerprint';
import type { LocatingParser } from '../located-syntax';
import { moduleSymbol } from '../module-symbol';
import { locate } from './locate';
import { readBlocks } from './blocks';
import { readModels } from './models';

const SYMBOL_KINDS = new Map<string, SymbolKind>([
  ['model', 'type'],
  ['view', 'type'],
  ['type', 'type'],
  ['enum', 'enum'],
]);

function parse(_path: string, text: string): FileFacts {
  const { blocks, errorLine } = readBlocks(text);
  const stream = new TokenStream();
  const symbols: SymbolFact[] = [];
  const spans: Span[] = [];
  const counts = new Map<string, number>();
  for (const { keyword, name, line, endLine, doc, entries } of blocks) {
    const start = stream.length;
    for (const token of [name, keyword, ...entries.flatMap(({ tokens }) => tokens)]) stream.pushText(token);
    const kind = SYMBOL_KINDS.get(keyword);
    if (!kind) continue;
    const end = stream.length;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    spans.push({ start, end });
    symbols.push({
      name,
      qualifiedName: count > 1 ? `${name}~${count}` : name,
      kind,
      line,
      endLine,
      signature: `${keyword} ${name}`,
      ...(doc ? { doc: redactSecrets(doc) } : {}),
      exported: true,
      fingerprint: stream.digest([{ start, end }]),
      shape: stream.digest([{ start: start + 1, end }]),
    });
  }
  const whole = [{ start: 0, end: stream.length }];
  const rest = stream.digest(whole, spans);
  symbols.unshift(moduleSymbol(blocks.at(-1)?.endLine ?? 1, rest));
  const models = readModels(blocks);
  const outline = { symbols, fingerprint: stream.digest(whole), ...(errorLine ? { errorLine } : {}) };
  return { outline, schema: { models } };
}

export function loadParser(): Promise<LocatingParser> {
  return Promise.resolve({ parse, locate });
}
