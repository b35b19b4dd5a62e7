import type { Edge } from '../../model/graph';
import type { NodeId } from '../../model/ids';
import type { CodeGraph } from './code-graph';

const NOT_FOR_GET = /^(post|put|patch|delete|form_valid|(perform_|partial_)?(create|update|destroy))$/;

/**
 * A class view's one route serves every method, but a GET request does not run its `post`. Such a chain is dropped, or
 * begins at the route where no other request leads to that write.
 */
export function withoutWritesByGet(graph: CodeGraph, paths: Edge[][], targets: readonly NodeId[]): Edge[][] {
  const { routes, requests } = graph.index.surface();
  const unbound = new Set(routes.filter((it) => it.method === 'ANY' && it.framework === 'django').map(({ id }) => id));
  if (unbound.size === 0) return paths;
  const routeAt = (path: Edge[]): number => path.findIndex(({ kind }) => kind === 'handles');
  const isMisled = (path: Edge[]): boolean => {
    const [request, handles] = [path[routeAt(path) - 1], path[routeAt(path)]];
    if (!request || !handles || !unbound.has(handles.from) || path.at(-1)?.kind !== 'writes') return false;
    const handler = graph.index.symbol(handles.to);
    const isOnlyGet = requests
      .filter(({ from, line }) => from === request.from && line === request.line)
      .every(({ method }) => method === 'GET');
    return isOnlyGet && (handler?.kind === 'class' || NOT_FOR_GET.test(handler?.name ?? ''));
  };
  const writeOf = (path: Edge[]): string => `${path[routeAt(path)]?.from} ${path.at(-1)?.kind} ${path.at(-1)?.to}`;
  const misled = new Set(paths.filter(isMisled));
  const kept = paths.filter((path) => !misled.has(path));
  const shown = new Set(kept.map(writeOf));
  const fromRoutes = [...misled]
    .filter((path) => !shown.has(writeOf(path)))
    .map((path) => path.slice(routeAt(path)))
    .filter((path) => path.some(({ from, to }) => targets.includes(from) || targets.includes(to)));
  return [...kept, ...fromRoutes];
}
