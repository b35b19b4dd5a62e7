import { type Call, type ExternalValue, is, UNKNOWN } from '../api';
import type { Request } from '../shared/requests/findings';
import { option } from '../shared/values';

const SHORTHANDS: Record<string, string> = { get: 'GET', getJSON: 'GET', getScript: 'GET', post: 'POST' };

/** A function of jQuery itself, imported or global. `$('li').get(0)` is none. */
export function isJquery({ package: name, path }: ExternalValue): boolean {
  return name === 'jquery' ? /^\w+$/.test(path) : name === '' && /^(\$|jQuery|django\.jQuery)\.\w+$/.test(path);
}

export function jqueryRequest(call: Call, name: string): Request | undefined {
  const first = call.at(0);
  const settings = is(first, 'object') ? first : call.at(1);
  const url = is(first, 'object') ? first.get('url') : first;
  if (Object.hasOwn(SHORTHANDS, name)) return { url, method: SHORTHANDS[name] };
  if (name !== 'ajax') return undefined;
  if (settings !== undefined && !is(settings, 'object')) return { url, method: UNKNOWN };
  return { url, method: option(call.evaluator, settings, 'method') ?? option(call.evaluator, settings, 'type') };
}
