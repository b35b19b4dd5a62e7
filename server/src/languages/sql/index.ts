import type { FileFacts } from '../../model/facts';
import { MODULE_SYMBOL } from '../../model/ids';
import { TokenStream } from '../fingerprint';
import type { LocatingParser } from '../located-syntax';
import { locate } from './locate';
import { stepsOfTokens } from './schema-steps';
import { tokenize, withoutComments } from './tokens';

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
  return { outline: { symbols: [module], fingerprint }, schema: { steps: stepsOfTokens(tokens) } };
}

export function loadParser(): Promise<LocatingParser> {
  return Promise.resolve({ parse, locate });
}
