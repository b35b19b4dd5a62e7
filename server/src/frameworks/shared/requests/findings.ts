import {
  type Call,
  type ExternalValue,
  fillHoles,
  HOLE,
  is,
  type Site,
  stepsOf,
  type Tracer,
  type Value,
} from '../../api';
import { addGap } from '../gaps';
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
  /** With a `protocol`: the path that its client was pointed at, which chooses among routes of one name. */
  endpoint?: string;
  /** It only looks like a request, and counts only if a route matches. */
  isGuess?: boolean;
  /** It is a request, but is only listed if a route matches. */
  isOptional?: boolean;
  /** It goes through a library's shared default instance, whose base URL another file may set. */
  sharedClient?: string;
  /** It was seen inside a constructor that was followed. */
  isOfConstruction?: true;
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

export interface Request extends Pick<
  RequestFinding,
  'protocol' | 'endpoint' | 'isGuess' | 'isOptional' | 'sharedClient'
> {
  url: Value | undefined;
  /** Undefined means GET. */
  method: Value | undefined;
  base?: Value;
}

const MAX_URL = 300;

export function addRequest(tracer: Tracer, call: Call, { url, method, base, ...rest }: Request): void {
  const urls = textsIn(base ?? '').flatMap((prefix) => urlsIn(url).map((path) => joinUrl(prefix, path)));
  const written = method === undefined || method === null ? ['GET'] : plainTextsIn(method).map(httpMethod);
  const origin = tracer.originOf(call);
  const telling = [...new Set(urls.map(withoutQuery))].filter(isTelling);
  const isCertain = !rest.isGuess && !rest.isOptional;
  if (telling.length === 0 && isCertain && url !== null) addGap(tracer, call, { kind: 'request', method: written[0] });
  for (const full of telling.filter(({ length }) => length <= MAX_URL)) {
    for (const name of written.length ? written : [undefined]) {
      const isOfConstruction = (origin !== call && origin.facts.form === 'new') || undefined;
      const place = { at: tracer.siteOf(origin), trace: tracer.identify(call), isOfConstruction };
      tracer.emit<RequestFinding>({ kind: 'request', method: name, url: full, ...rest, ...place });
    }
  }
}

/** A library's function that is handed a path and gives a URL, as `withBasePath('/api/a')`, most likely adds a base. */
function urlsIn(url: Value | undefined): string[] {
  const handed = is(url, 'external') && url.package !== '' ? textsIn(url.call?.at(0)) : [];
  const paths = handed.filter((it) => /^\/\w/.test(it));
  return paths.length > 0 ? paths.map((path) => HOLE + path) : textsIn(url);
}

function isTelling(url: string): boolean {
  const literal = fillHoles(url, () => '');
  return literal === url ? /[A-Za-z/]/.test(url) : /[A-Za-z]/.test(literal.replace(/^(https?|wss?):/, ''));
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
