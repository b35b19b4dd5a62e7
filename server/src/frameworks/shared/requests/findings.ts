import { type Call, type ExternalValue, HOLE, type Site, stepsOf, type Tracer, type Value } from '../../api';
import { httpMethod } from '../routing/routers';
import { plainTextsIn, textsIn } from '../values';

export interface RequestFinding {
  kind: 'request';
  /** Absent when it is not known. */
  method?: string;
  /** May hold holes. With a `protocol`, whatever name that framework calls a route by. */
  url: string;
  /** The framework that matches it to routes, where a URL does not. */
  protocol?: string;
  /** It only looks like a request, and counts only if a route matches. */
  isGuess?: boolean;
  /** It is a request, but is only listed if a route matches. */
  isOptional?: boolean;
  /** It goes through a library's shared default instance, whose base URL another file may set. */
  sharedClient?: string;
  /** The call that names the URL, outside any wrappers. */
  at: Site;
  trace: string;
}

/** `axios.defaults.baseURL = ...` */
export interface BaseUrlFinding {
  kind: 'base-url';
  sharedClient: string;
  repo: string;
  url: string;
}

export interface Request extends Pick<RequestFinding, 'protocol' | 'isGuess' | 'isOptional' | 'sharedClient'> {
  url: Value | undefined;
  /** Undefined means GET. */
  method: Value | undefined;
  base?: Value;
}

const MAX_URL = 300;

export function addRequest(tracer: Tracer, call: Call, { url, method, base, ...rest }: Request): void {
  const urls = textsIn(base ?? '').flatMap((prefix) => textsIn(url).map((path) => joinUrl(prefix, path)));
  const written = method === undefined || method === null ? ['GET'] : plainTextsIn(method).map(httpMethod);
  const origin = tracer.originOf(call);
  for (const full of new Set(urls.map(withoutQuery))) {
    if (full.length > MAX_URL || !/[A-Za-z/]/.test(full.replace(/\uE000[^\uE001]*\uE001/g, ''))) continue;
    for (const name of written.length ? written : [undefined]) {
      const place = { at: tracer.siteOf(origin), trace: tracer.identify(call) };
      tracer.emit<RequestFinding>({ kind: 'request', method: name, url: full, ...rest, ...place });
    }
  }
}

export function joinUrl(base: string, path: string): string {
  return base === '' || /^(https?:\/\/|route:)/.test(path)
    ? path
    : `${base.replace(/\/$/, '')}/${path.replace(/^\//, '')}`;
}

/** Queries and credentials play no part in matching, and may hold secrets. */
function withoutQuery(url: string): string {
  return url
    .replace(/[?#][^]*$/, '')
    .replace(/\/\/[^/@]*@/, '//')
    .replaceAll(HOLE + HOLE, HOLE);
}

/** The members between the last call and the method. */
export function membersBefore(callee: ExternalValue): string[] {
  const steps = stepsOf(callee).slice(0, -1);
  return steps.slice(steps.findLastIndex(({ name }) => name === undefined) + 1).map(({ name = '' }) => name);
}
