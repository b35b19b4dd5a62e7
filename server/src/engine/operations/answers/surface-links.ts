import { type EdgeTraits, flowOf } from '../../../model/edge-kinds';
import type { Certainty, Edge } from '../../../model/graph';
import { type Location, MODULE_SYMBOL, type NodeId, splitSymbolId } from '../../../model/ids';
import type { ProjectIndex } from '../../../model/project-index';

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

/** The symbols that send to an entry, or that read or write a resource. */
export function linksTo(index: ProjectIndex, id: NodeId, flow: EdgeTraits['flow']): Link[] {
  return index
    .surface()
    .edges.filter((edge) => edge.to === id && flowOf(edge) === flow)
    .map(sourceOf);
}
