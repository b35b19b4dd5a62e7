import { accessOf, flowOf } from '../../model/edge-kinds';
import type { Edge } from '../../model/graph';
import type { NodeId } from '../../model/ids';
import type { CodeGraph } from './code-graph';

/**
 * One route may serve every method, although a request with some method does not run a handler's writes. Such a chain
 * is dropped, or begins at the route where no other request leads to that write.
 */
export function withoutUnreachedWrites(graph: CodeGraph, paths: Edge[][], targets: readonly NodeId[]): Edge[][] {
  const entryAt = (path: Edge[]): number => path.findIndex((edge) => flowOf(edge) === 'enters');
  const isMisled = (path: Edge[]): boolean => {
    const [request, handles, last] = [path[entryAt(path) - 1], path[entryAt(path)], path.at(-1)];
    const methods = handles?.readOnlyFor;
    if (!request || !methods || !last || accessOf(last) !== 'write') return false;
    return graph.index
      .surface()
      .requests.filter(({ from, line }) => from === request.from && line === request.line)
      .every(({ method }) => methods.includes(method));
  };
  const writeOf = (path: Edge[]): string => `${path[entryAt(path)]?.from} ${path.at(-1)?.kind} ${path.at(-1)?.to}`;
  const misled = new Set(paths.filter(isMisled));
  const kept = paths.filter((path) => !misled.has(path));
  const shown = new Set(kept.map(writeOf));
  const fromEntries = [...misled]
    .filter((path) => !shown.has(writeOf(path)))
    .map((path) => path.slice(entryAt(path)))
    .filter((path) => path.some(({ from, to }) => targets.includes(from) || targets.includes(to)));
  return [...kept, ...fromEntries];
}
