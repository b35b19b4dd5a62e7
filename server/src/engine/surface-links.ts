import type { Certainty, Edge, EdgeKind } from '../model/graph';
import { MODULE_SYMBOL, splitSymbolId, type Location, type NodeId } from '../model/ids';
import type { ProjectIndex } from '../model/project-index';

/** Something at the other end of a route or table, located where the code says so. */
export interface Link extends Location {
  id: NodeId;
  name: string;
  certainty: Certainty;
  /** Set on a table that a route reaches. */
  access?: ('read' | 'write')[];
}

export function symbolName(id: NodeId): string {
  const { key = id, qualifiedName = MODULE_SYMBOL } = splitSymbolId(id) ?? {};
  return qualifiedName === MODULE_SYMBOL ? key.slice(key.search(/[^/:]*$/)) : qualifiedName;
}

function sourceOf({ from, repo, path, line, certainty }: Edge): Link {
  return { id: from, name: symbolName(from), repo, path, line, certainty };
}

/** The symbols that request a route, or that read or write a table. */
export function linksTo(index: ProjectIndex, id: NodeId, kind: EdgeKind): Link[] {
  return index
    .surface()
    .edges.filter((edge) => edge.to === id && edge.kind === kind)
    .map(sourceOf);
}
