import { UNKNOWN_PART } from '../../../model/surface';
import { fillHoles, HOLE } from '../../api';

/** Express's, Koa's, Fastify's, Hono's and Nest's: `:id`, `:id?`, `:id(\d+)`, `:id{[0-9]+}`, `*rest`, `{/:id}`. */
export function fromColonSyntax(path: string): string {
  const token =
    /\{([/.]?):(\w+)\}|\{?\/?\{?\*(\w+)\}?|(?<![\\:\uE000]):(\w+)(\((?:[^()]|\([^()]*\))*\)|\{(?:[^{}]|\{[^{}]*\})*\})?([?*+])?|\(\.\*\)|::|\\:/g;
  return path.replace(
    token,
    (whole, mark?: string, optional?: string, splat?: string, name?: string, pattern?: string, modifier?: string) => {
      if (optional) return `${mark}{${optional}?}`;
      if (splat) return `${whole.includes('/') ? '/' : ''}{${splat}*}`;
      if (!name) return whole === '(.*)' ? '*' : ':';
      const isRest = modifier === '*' || modifier === '+' || /^.\.[*+].$/.test(pattern ?? '');
      return `{${name}${isRest ? '*' : (modifier ?? '')}}`;
    },
  );
}

/** Express 5's `{/v1}/status` is two paths. A lone parameter in braces stays, as an optional one. */
export function withOptionalParts(path: string): string[] {
  const [, before, part, after] = /^(.*?)\{(\/(?![:*]\w+\})[^{}]*)\}(.*)$/.exec(path) ?? [];
  return part === undefined ? [path] : [`${before}${after}`, `${before}${part}${after}`].flatMap(withOptionalParts);
}

/** A file route's id in colon syntax: `/_layout/(group)/posts_/$id` is `/posts/:id`. */
export function fromTanStackSyntax(id: string): string {
  return id
    .replace(/\/(_[^/]*|\([^/]*\))|_(?=\/|$)/g, '')
    .replace(/\$$/, '*')
    .replaceAll('$', ':');
}

/** Flask's and Django's `<int:id>`, and FastAPI's `{name:path}`. */
export function fromConverterSyntax(path: string): string {
  return path
    .replace(/\{(\w+):(\w+)\}/g, (_whole, name: string, type: string) => `{${name}${type === 'path' ? '*' : ''}}`)
    .replace(
      /<(?:(\w+)(?:\([^)]*\))?:)?(\w+)>/g,
      (_whole, type: string | undefined, name: string) => `{${name}${type === 'path' ? '*' : ''}}`,
    );
}

/** Django's `^users/(?P<id>\d+)/$`. */
export function fromRegularExpression(source: string): string {
  let path = '';
  const text = source.replace(/^\^+|(\$|\\Z)$/g, '');
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\\') path += /[dwsS]/.test(text.charAt(++at)) ? '{param}' : text.charAt(at);
    else if (character === '(' || character === '[') {
      const end = closingOf(text, at);
      const group = text.slice(at + 1, end);
      const isOptional = text.charAt(end + 1) === '?';
      const name = /^\?P<(\w+)>/.exec(group)?.[1];
      if (character === '(' && group.startsWith('?:')) path += isOptional ? '' : fromUnnamedGroup(group.slice(2));
      else if (!/^\?[=!]/.test(group)) path += `{${name ?? 'param'}${/\.[*+]$/.test(group) ? '*' : ''}}`;
      at = end;
    } else if (character === '.' && /[*+]/.test(text.charAt(at + 1))) path += '*';
    else if (!'?*+'.includes(character)) path += character;
  }
  return path;
}

/** The same without the groups that may be left out, and with them where one holds a parameter. */
export function pathsOfRegularExpression(source: string): string[] {
  const start = source.indexOf('(?:');
  const end = closingOf(source, start);
  const hasOptionalParameter =
    start >= 0 && source.charAt(end + 1) === '?' && source.slice(start, end).includes('(?P<');
  const whole = hasOptionalParameter
    ? pathsOfRegularExpression(source.slice(0, start) + source.slice(start + 3, end) + source.slice(end + 2))
    : [];
  return [...new Set([fromRegularExpression(source), ...whole])];
}

/** `(?:$|/(.*))` may be left out, and `(?:json|xml)` is one part with several values. */
function fromUnnamedGroup(group: string): string {
  if (/^\$?\||\|\$?$/.test(group)) return '';
  return /^[\w-]+(\|[\w-]+)+$/.test(group) ? '{param}' : fromRegularExpression(group);
}

function closingOf(text: string, start: number): number {
  let depth = 0;
  let isInClass = false;
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\\') at++;
    else if (isInClass ? character === ']' : character === '[') isInClass = !isInClass;
    else if (!isInClass) depth += character === '(' ? 1 : character === ')' ? -1 : 0;
    if (depth === 0 && !isInClass) return at;
  }
  return text.length;
}

/** A joined path as a route's pattern, with the environment variables that would settle its unknown parts. */
export function finishPattern(path: string): { pattern: string; unknownEnv?: string[] } {
  const names = new Set<string>();
  const filled = fillHoles(path, (env) => {
    if (/^\w+$/.test(env)) names.add(env);
    return UNKNOWN_PART;
  });
  const pattern = `/${filled}`
    .replace(/(\{\?\})+/g, UNKNOWN_PART)
    .replace(/\/+/g, '/')
    .replace(/(?<=.)\/$/, '');
  return { pattern, unknownEnv: names.size ? [...names] : undefined };
}

export const UNKNOWN_PREFIX = `/${HOLE}/`;

/** Whether every path of one pattern is also one of another, wider one. */
export function patternCovers(wider: string, path: string): boolean {
  const [wanted, actual] = [wider, path].map((it) => finishPattern(it).pattern.split('/')) as [string[], string[]];
  const rest = wanted.findIndex((segment) => /\*\}?$/.test(segment));
  if (rest < 0 && wanted.length !== actual.length) return false;
  return wanted
    .slice(0, rest < 0 ? undefined : rest)
    .every((segment, at) => segment === actual[at] || (segment.startsWith('{') && Boolean(actual[at])));
}
