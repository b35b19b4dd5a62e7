import type { FileFacts } from '../../model/facts';
import { MODULE_SYMBOL } from '../../model/ids';
import { TokenStream } from '../fingerprint';
import type { LocatingParser } from '../located-syntax';
import { locate } from './locate';
import { stepsOfTokens } from './schema-steps';
import { type Token, tokenize, withoutComments } from './tokens';

function parse(_path: string, text: string): FileFacts {
  const tokens = tokenize(text);
  const stream = new TokenStream();
  for (const { kind, key, text: written } of withoutComments(tokens)) stream.pushText(key || `${kind} ${written}`);
  const fingerprint = stream.digest([{ start: 0, end: stream.length }]);
  const module = {
    name: MODULE_SYMBOL,
    qualifiedName: MODULE_SYMBOL,
    kind: 'module' as const,
    line: 1,
    endLine: tokens.at(-1)?.line ?? 1,
    signature: '',
    fingerprint,
    shape: fingerprint,
  };
  return {
    outline: { symbols: [module], fingerprint, errorLine: unpairedLine(tokens) },
    schema: { steps: stepsOfTokens(tokens) },
  };
}

/** Dialects differ too much to tell other errors, but all of them pair their parentheses. */
function unpairedLine(tokens: Token[]): number | undefined {
  const open: number[] = [];
  for (const { key, line } of tokens) {
    if (key === '(') open.push(line);
    else if (key === ')' && open.pop() === undefined) return line;
  }
  return open[0];
}

export function loadParser(): Promise<LocatingParser> {
  return Promise.resolve({ parse, locate });
}
