import { posix } from 'node:path';
import type { Edge } from '../../../model/graph';
import { NODE_KINDS } from '../../../model/node-kinds';
import { asRoute, type Entry, NAMED_ROUTE, type Route, UNKNOWN_PART } from '../../../model/surface';
import { compareLocations } from '../../../text/order';
import {
  type Call,
  fillHoles,
  HOLE,
  is,
  type Match,
  RouteMatcher,
  type Site,
  type Tracer,
  type Value,
} from '../../api';
import { type AssemblyInput, findingsOf } from '../assembly-input';
import { plainTextsIn, textsIn } from '../values';
import { matchAlias, preferOwn } from './matching';
import { rewriteMatcher } from './rewrites';

/** A link, or a call that navigates. It leads to a screen, or else to a route that answers GET. */
export interface LinkFinding {
  kind: 'link';
  url: string;
  at: Site;
}

/** `target` is a path from the root, or an object with a path or a route's name. Any other is left out. */
export function addLink(tracer: Tracer, call: Call, target: Value | undefined): void {
  const field = (name: string): Value | undefined => (is(target, 'object') ? target.get(name) : undefined);
  const names = plainTextsIn(field('name')).map((name) => NAMED_ROUTE + name);
  const paths = textsIn(field('pathname') ?? field('path') ?? field('to') ?? target);
  for (const url of [...names, ...paths].map((it) => it.replace(/[?#][^]*$/, '')))
    if (/^\/(?!\/)/.test(url) || url.startsWith(NAMED_ROUTE))
      tracer.emit<LinkFinding>({ kind: 'link', url, at: tracer.siteOf(tracer.originOf(call)) });
}

/** React Router counts `edit` and `..` from the path of the screen whose component has the link. */
export function addRelativeLink(tracer: Tracer, call: Call, target: Value | undefined): void {
  for (const url of textsIn(target).map((it) => it.replace(/[?#][^]*$/, '')))
    if (call.depth === 0 && /^[\w.][^:]*$/.test(url))
      tracer.emit<LinkFinding>({ kind: 'link', url, at: tracer.siteOf(call) });
}

function fromRoot({ url, at }: LinkFinding, screens: readonly Route[]): string | undefined {
  if (url.startsWith('/') || url.startsWith(NAMED_ROUTE)) return url;
  const [own, ...others] = screens.filter(({ handler }) => `${at.from}.`.startsWith(`${handler}.`));
  return own && others.length === 0 ? posix.join(own.pattern.replace(/\{[^}]*\}/g, HOLE), url) : undefined;
}

export function assembleLinks(input: AssemblyInput, routes: readonly Route[], entries: readonly Entry[]): Edge[] {
  const screens = entries.filter(({ kind }) => NODE_KINDS[kind].isClient).map(asRoute);
  const targets = [...screens, ...routes];
  const [amongScreens, amongRoutes] = [new RouteMatcher(screens), new RouteMatcher(routes)];
  const matchPath = (path: string): Match | undefined =>
    amongScreens.match('GET', path) ?? amongRoutes.match('GET', path);
  const matchRewritten = rewriteMatcher(input, matchPath);
  const matchLink = (path: string): Match | undefined =>
    path.includes(NAMED_ROUTE) ? matchAlias(targets, 'GET', path) : (matchPath(path) ?? matchRewritten(path));
  const matches = new Map<string, Match | undefined>();
  const edges = new Map<string, Edge>();
  for (const link of findingsOf<LinkFinding>(input, 'link')) {
    const [url, { at }] = [fromRoot(link, screens), link];
    if (url === undefined) continue;
    const path = fillHoles(url, () => UNKNOWN_PART).replace(/(?<=[^/])\{\?\}$/, '');
    const mayBeAnything = path.startsWith(`/${UNKNOWN_PART}`) && !/\w/.test(path);
    if (!matches.has(path) && !mayBeAnything) matches.set(path, matchLink(path));
    const match = preferOwn(matches.get(path), at.repo);
    for (const { id: to } of match?.isCertain ? match.routes : []) {
      const certainty = match?.routes.length === 1 ? 'static' : 'inferred';
      edges.set(`${at.repo}:${at.path}:${at.line} ${to}`, { kind: 'navigates', ...at, to, certainty });
    }
  }
  return [...edges.values()].sort(compareLocations);
}
