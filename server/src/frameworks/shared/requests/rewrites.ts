import { UNKNOWN_PART } from '../../../model/surface';
import { escapePattern } from '../../../text/patterns';
import type { Match } from '../../api';
import { type AssemblyInput, findingsOf } from '../assembly-input';

/** A server answers one path with another, or redirects it there. Both are route patterns; `to` may have an origin. */
export interface RewriteFinding {
  kind: 'rewrite';
  from: string;
  to: string;
  /** It holds only for some requests, such as those to one host. */
  isConditional?: true;
}

const PARAMETER = /\{(\w+)([*?]?)\}/g;

/** Gives a way to match a URL by what it is rewritten to, for when it matches nothing as it stands. */
export function rewriteMatcher(
  input: AssemblyInput,
  match: (url: string, method?: string) => Match | undefined,
): (url: string, method?: string) => Match | undefined {
  const rewrites = findingsOf<RewriteFinding>(input, 'rewrite').map((it) => ({ ...it, test: expressionOf(it.from) }));
  return (url, method) => {
    const path = url.startsWith(UNKNOWN_PART) ? url.slice(UNKNOWN_PART.length) : url;
    for (const { test, to, isConditional } of rewrites) {
      const parts = test.exec(path);
      const found =
        parts &&
        match(
          to.replace(PARAMETER, (_, name: string) => parts.groups?.[name] ?? ''),
          method,
        );
      if (found) return { ...found, isCertain: found.isCertain && !isConditional && path === url };
    }
    return undefined;
  };
}

function expressionOf(pattern: string): RegExp {
  const seen = new Set<string>();
  const segments = pattern
    .split('/')
    .filter(Boolean)
    .map((segment) => {
      const [, name, modifier] = /^\{([A-Za-z_]\w*)([*?]?)\}$/.exec(segment) ?? [];
      if (name === undefined || seen.has(name)) return `/${escapePattern(segment)}`;
      seen.add(name);
      return `(?:/(?<${name}>${modifier === '*' ? '.*' : '[^/]+'}))${modifier ? '?' : ''}`;
    });
  return new RegExp(`^${segments.join('')}/?$`);
}
