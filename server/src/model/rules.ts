import type { SurfaceKind } from './node-kinds';

/**
 * What a call means, as `rules:` in the configuration and the simple frameworks both say it. In a value `$1` stands for
 * the first argument, `$1.url` for a field of it, `$topic` for a keyword argument, and `$receiver` for the first
 * argument of the call that made the object whose method this is.
 */
export interface CallRule {
  /** A function or method as in a target, or `package#name`. */
  call: string;
  route?: { method?: string; path: string; handler?: string };
  request?: { method?: string; path: string };
  /** Without a `name`, it takes its handler's. Without a `handler`, the call is a decorator of it. */
  handles?: { kind: SurfaceKind; name?: string; handler?: string };
  sends?: { kind: SurfaceKind; name: string };
  reads?: string;
  writes?: string;
  guard?: boolean;
  /** In the configuration. */
  line?: number;
}

export const RULE_EFFECTS = ['route', 'request', 'handles', 'sends', 'reads', 'writes', 'guard'] as const;
