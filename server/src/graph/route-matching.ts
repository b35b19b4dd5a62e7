import { type Route, UNKNOWN_PART } from '../model/surface';

interface Candidate {
  route: Route;
  segments: string[];
}

export interface Match {
  routes: Route[];
  /** False where an unknown part had to stand for a literal one. */
  isCertain: boolean;
}

/** Such a segment, as `{?}.create`, fits a literal one partly. */
const HAS_KNOWN_WORD = /\}[.:]\w|\w[.:]\{/;
const OPTIONAL = /^\{\w+\?\}$/;
const REST = /^(\*|\{[\w-]+\*\})$/;
/** How well one segment fits: a literal beats a parameter, as it does in routers. */
const Fit = { none: -1, guessed: 0, rest: 1, partly: 2, parameter: 3, mixed: 4, literal: 5 } as const;

/** Finds the routes that a path reaches. Parameter names play no part. */
export class RouteMatcher {
  private readonly candidates: Candidate[];
  private readonly mixed = new Map<string, RegExp>();

  constructor(routes: readonly Route[]) {
    this.candidates = routes.flatMap((route) => readingsOf(route.pattern).map((segments) => ({ route, segments })));
  }

  /** `path` has `{?}` or `{name}` for its variable parts. With `isSuffix`, anything may stand before it. */
  match(method: string | undefined, path: string, isSuffix = false): Match | undefined {
    const wanted = segmentsOf(path);
    let best: { routes: Route[]; fits: number[] } | undefined;
    for (const { route, segments } of this.candidates) {
      if (!serves(route, method)) continue;
      const hasUnknownPrefix = segments[0] === UNKNOWN_PART;
      const own = hasUnknownPrefix ? segments.slice(1) : isSuffix ? segments.slice(-wanted.length) : segments;
      const fits = this.fits(own, hasUnknownPrefix ? wanted.slice(Math.max(0, wanted.length - own.length)) : wanted);
      if (!fits || (wanted.length > 0 && !isTelling(fits, isSuffix || hasUnknownPrefix))) continue;
      if (hasUnknownPrefix) fits.unshift(Fit.guessed);
      const order = best ? compareFits(fits, best.fits) : 1;
      if (order > 0) best = { routes: [route], fits };
      else if (order === 0 && !best?.routes.includes(route)) best?.routes.push(route);
    }
    // A route that binds no method is a poor guess where another one has a parameter for the unknown part.
    const isPoorGuess = best?.fits.slice(1).includes(Fit.guessed) && best.routes.every((it) => it.method === 'ANY');
    if (
      isPoorGuess &&
      method !== undefined &&
      this.match(undefined, path, isSuffix)?.routes.some((it) => it.method !== 'ANY')
    )
      return undefined;
    const isGuess = best?.fits.some((fit) => fit === Fit.guessed || fit === Fit.partly);
    return best && { routes: best.routes, isCertain: !isSuffix && !isGuess };
  }

  /** Where a pattern goes on after a rest parameter, each of those in turn takes the segments that are left over. */
  private fits(pattern: string[], path: string[]): number[] | undefined {
    const plain = this.fitsOneByOne(pattern, path);
    const surplus = path.length - pattern.length;
    for (let at = 0; !plain && surplus !== 0 && surplus >= -1 && at < pattern.length - 1; at++) {
      if (!REST.test(pattern[at] ?? '')) continue;
      const fits = this.fitsOneByOne(pattern, path.toSpliced(at, surplus + 1, UNKNOWN_PART));
      if (fits) return fits;
    }
    return plain;
  }

  private fitsOneByOne(pattern: string[], path: string[]): number[] | undefined {
    const fits: number[] = [];
    for (const [at, segment] of pattern.entries()) {
      if (at === pattern.length - 1 && REST.test(segment)) return [...fits, Fit.rest];
      const actual = path[at];
      if (actual === undefined) return pattern.slice(at).every((it) => OPTIONAL.test(it)) ? fits : undefined;
      const fit = this.fit(segment, actual);
      if (fit === Fit.none) return undefined;
      fits.push(fit);
    }
    return path.length === pattern.length ? fits : undefined;
  }

  private fit(segment: string, actual: string): number {
    if (REST.test(segment)) return Fit.rest;
    if (!segment.includes('{')) {
      if (segment === actual) return Fit.literal;
      if (!actual.includes(UNKNOWN_PART) || !this.expression(actual).test(segment)) return Fit.none;
      return HAS_KNOWN_WORD.test(actual) ? Fit.partly : Fit.guessed;
    }
    if (/^\{[^}]*\}$/.test(segment)) return Fit.parameter;
    if (this.expression(segment).test(actual)) return Fit.mixed;
    return actual === UNKNOWN_PART ? Fit.guessed : Fit.none;
  }

  private expression(segment: string): RegExp {
    let expression = this.mixed.get(segment);
    if (!expression) {
      const literals = segment.split(/(?:\{[^}]*\})+/).map((part) => part.replace(/[^\w]/g, '\\$&'));
      this.mixed.set(segment, (expression = new RegExp(`^${literals.join('.*')}$`)));
    }
    return expression;
  }
}

/** A route that takes everything says nothing about a request, nor does one whose every word had to be guessed. */
function isTelling(fits: number[], hasLooseStart: boolean): boolean {
  if (fits.some((fit) => fit >= Fit.mixed)) return true;
  return !hasLooseStart && fits[0] === Fit.parameter && !fits.includes(Fit.guessed);
}

/** A WebSocket and a plain request never meet. */
export function serves(route: Route, method: string | undefined): boolean {
  if (route.method === 'WS' || method === 'WS') return route.method === method;
  return method === undefined || method === 'ANY' || route.method === 'ANY' || route.method === method;
}

/** A pattern's segments, and the same without the optional ones that others follow, as in `/{lang?}/about`. */
function readingsOf(pattern: string): string[][] {
  const segments = segmentsOf(pattern);
  const lastRequired = segments.findLastIndex((it) => !OPTIONAL.test(it));
  const shorter = segments.filter((it, at) => at > lastRequired || !OPTIONAL.test(it));
  return shorter.length < segments.length ? [segments, shorter] : [segments];
}

function segmentsOf(path: string): string[] {
  return path.split('/').filter(Boolean);
}

/** Fewer guesses first, then the more literal from the left. */
function compareFits(a: number[], b: number[]): number {
  const guesses = (fits: number[]): number => fits.filter((fit) => fit === Fit.guessed).length;
  const differing = a.findIndex((fit, at) => fit !== b[at]);
  return guesses(b) - guesses(a) || (differing < 0 ? a.length - b.length : (a[differing] ?? 0) - (b[differing] ?? 0));
}

/** A pattern without its parameters' names. */
export function routeShape(pattern: string): string {
  return pattern.replace(/\{[^}]*\}/g, '{}');
}
