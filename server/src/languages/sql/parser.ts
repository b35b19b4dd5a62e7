import type { FileFacts } from '../../model/facts';
import { TokenStream } from '../fingerprint';
import type { LocatingParser } from '../located-syntax';
import { moduleSymbol } from '../module-symbol';
import { locate } from './locate';
import { routinesOfTokens } from './routines';
import { stepsOfTokens } from './schema-steps';
import { type Token, tokenize, withoutComments } from './tokens';

function parse(_path: string, text: string): FileFacts {
  const tokens = tokenize(text);
  const stream = new TokenStream();
  for (const { kind, key, text: written } of withoutComments(tokens)) stream.pushText(key || `${kind} ${written}`);
  const fingerprint = stream.digest([{ start: 0, end: stream.length }]);
  const module = moduleSymbol(tokens.at(-1)?.line ?? 1, fingerprint);
  const routines = routinesOfTokens(tokens);
  return {
    outline: { symbols: [module], fingerprint, errorLine: unpairedLine(tokens) },
    schema: { steps: stepsOfTokens(tokens), routines: routines.length > 0 ? routines : undefined },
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
