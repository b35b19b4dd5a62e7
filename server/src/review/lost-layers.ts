import { type BlindSpot, blindSpot } from '../coverage/blind-spot';
import { isScript } from '../languages/file-kinds';
import type { SymbolNode } from '../model/graph';
import { keyOf, type NodeId, symbolId } from '../model/ids';
import { addToList } from '../model/list-map';
import type { ProjectIndex } from '../model/project-index';
import { asRoute, type Entry, isRoute } from '../model/surface';
import { count } from '../text/plural';
import type { Change } from './change';
import type { Inspector } from './inspector';

const REMEDY = 'Read whether what it did is needed.';
const DOTTED_NAME = /(?<=['"])\w+(\.\w+)+(?=['"])/g;
const ADDS_INTERCEPTOR = /\binterceptors\.(request|response)\.use\(/;

/** What a middleware or an interceptor does to a request is not followed, so nor is what breaks without it. */
export function lostLayers(change: Change): BlindSpot[] {
  const byName = [...lostMiddleware(change), ...lostDjangoMiddleware(change)];
  const isSaid = ({ name }: BlindSpot): boolean => byName.some((it) => it.name.split('.').includes(name));
  return [...byName, ...lostHooks(change).filter((it) => !isSaid(it)), ...lostInterceptors(change)];
}

/** The project's own code that ran around requests. A lost guard is a finding. */
function lostHooks(change: Change): BlindSpot[] {
  const { before, after } = change;
  const codeIn = ({ index }: Inspector): Set<NodeId> =>
    new Set(index.surface().hooks.map(({ code }) => holderOf(index, code)));
  const [had, has] = [codeIn(before), codeIn(after)];
  if (has.size >= had.size) return [];
  const guarding = before.index.surface().guards.flatMap(([, guards]) => guards.flatMap(({ code }) => code ?? []));
  const lost = [...had].filter((id) => !has.has(change.symbolNow(id)));
  return lost.flatMap((id) => {
    const symbol = guarding.some((it) => holderOf(before.index, it) === id) ? undefined : before.index.symbol(id);
    const at = symbol && change.placeNow(symbol);
    return at ? blindSpot('use', symbol.name, at, `${symbol.name} no longer runs around requests. ${REMEDY}`) : [];
  });
}

/** A method stands for its class. */
function holderOf(index: ProjectIndex, id: NodeId): NodeId {
  const symbol = index.symbol(id);
  return symbol?.kind === 'method' && symbol.parent !== undefined ? symbolId(keyOf(symbol), symbol.parent) : id;
}

function lostMiddleware({ keptEntries }: Change): BlindSpot[] {
  const routesByName = new Map<string, Entry[]>();
  for (const [was, route] of keptEntries) {
    if (!isRoute(route)) continue;
    // Where another has come, it was probably renamed or replaced.
    if (route.middleware.some((name) => !asRoute(was).middleware.includes(name))) continue;
    const lost = asRoute(was).middleware.filter((name) => !route.middleware.includes(name));
    const isGuard = (name: string): boolean => was.guards.some((it) => it.startsWith(name));
    for (const name of lost.filter((it) => !isGuard(it))) addToList(routesByName, name, route);
  }
  return Array.from(routesByName, ([name, routes]) => {
    const message = `${name} no longer runs before ${count(routes.length, 'route')}. ${REMEDY}`;
    return blindSpot('use', name, routes[0] as Entry, message, routes.length);
  });
}

function lostDjangoMiddleware(change: Change): BlindSpot[] {
  const { before, after, comparison } = change;
  const listedIn = (state: Inspector, setting: SymbolNode): string[] =>
    state.linesOf(setting).flatMap((line) => line.replace(/#.*/, '').match(DOTTED_NAME) ?? []);
  return comparison.symbols.flatMap(({ before: old, after: now }) => {
    if (!old || now?.name !== 'MIDDLEWARE') return [];
    const [had, has] = [listedIn(before, old), listedIn(after, now)];
    const lost = has.every((name) => had.includes(name)) ? had.filter((name) => !has.includes(name)) : [];
    return lost.map((name) => blindSpot('use', name, now, `${name} no longer runs. ${REMEDY}`));
  });
}

function lostInterceptors(change: Change): BlindSpot[] {
  const { before, after } = change;
  const scripts = change.written.filter(isScript);
  const old = scripts.flatMap((key) => before.linesMatching(change.fileBefore(key), ADDS_INTERCEPTOR));
  const now = scripts.flatMap((key) => after.linesMatching(key, ADDS_INTERCEPTOR));
  const lost = now.length < old.length ? old.find(({ text }) => !now.some((it) => it.text === text)) : undefined;
  const at = lost && change.placeNow(lost);
  const message = "An interceptor is gone. Read whether this client's callers rely on what it did.";
  return at ? [blindSpot('request', 'interceptor', at, message)] : [];
}
