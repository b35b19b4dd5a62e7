import { type Call, choice, type ExternalValue, HOLE, is, joinTexts, known, type Value } from '../api';
import type { Request } from '../shared/requests/findings';
import { option, textsIn } from '../shared/values';

export function isNodeSender({ module, path }: ExternalValue): boolean {
  return /^(node:)?https?$/.test(module) && /^(get|request)$/.test(path);
}

/** `(url, options)`, or `(options)` with the URL in parts. A proxy's request has no path of its own, and is not listed. */
export function nodeRequest(call: Call): Request {
  const first = known(call.at(0) ?? null);
  const options = is(first, 'object') ? first : call.at(1);
  const field = (name: string): Value | undefined => option(call.evaluator, options, name);
  const request = { method: field('method'), isOptional: true };
  if (!is(first, 'object')) return { ...request, url: first };
  const [host = HOLE] = textsIn(field('hostname') ?? field('host') ?? 'localhost');
  return { ...request, url: choice(joinTexts([`http://${host}`, field('path') ?? '/'])) };
}
