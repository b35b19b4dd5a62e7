import type { Edge } from '../model/graph';
import { splitFileKey } from '../model/ids';
import type { CallOptions } from '../model/progress';
import type { Project } from '../model/project';
import type { ProjectIndex } from '../model/project-index';
import type { IndexReader } from '../store/index-reader';
import type { Bases } from './bases';
import { indexAt } from './index-at';
import { compareNodes, type NodeChange } from './node-changes';
import { compareSymbols, type SymbolChange, withMoves } from './symbol-changes';

export interface FileChange {
  change: 'added' | 'removed' | 'changed';
  repo: string;
  path: string;
}

/** How two states of the index differ. */
export interface Comparison {
  before: ProjectIndex;
  after: ProjectIndex;
  files: FileChange[];
  symbols: SymbolChange[];
  nodes: NodeChange[];
  /** By their two ends, whatever the line. A removed one has its old place. */
  edges: { added: Edge[]; removed: Edge[] };
}

export function compare(before: ProjectIndex, after: ProjectIndex): Comparison {
  const keys = [...new Set([...before.files(), ...after.files()].map(({ key }) => key))].sort();
  const differing = keys.filter((key) => before.file(key)?.hash !== after.file(key)?.hash);
  const files = differing.map((key): FileChange => {
    const change = before.file(key) ? (after.file(key) ? 'changed' : 'removed') : 'added';
    return { change, ...splitFileKey(key) };
  });
  const inPlace = differing.flatMap((key) => compareSymbols(before.symbolsIn(key), after.symbolsIn(key)));
  const symbols = withMoves(before, after, inPlace);

  // A file that did not change may link elsewhere all the same, where what it uses did.
  const targets = [...differing, ...inPlace.flatMap((it) => (it.after ?? it.before)?.id ?? [])];
  const linked = new Set([
    ...differing,
    ...targets.flatMap((id) => [...before.filesUsing(id), ...after.filesUsing(id)]),
  ]);
  const edgesOf = (index: ProjectIndex): Edge[] => [
    ...[...linked].flatMap((key) => index.edgesIn(key)),
    ...index.surface().edges,
  ];
  const [old, now] = [edgesOf(before), edgesOf(after)];
  const edges = { added: missingFrom(old, now), removed: missingFrom(now, old) };
  return { before, after, files, symbols, nodes: compareNodes(before, after), edges };
}

function missingFrom(others: Edge[], edges: Edge[]): Edge[] {
  const ends = ({ kind, from, to }: Edge): string => `${kind} ${from} ${to}`;
  const known = new Set(others.map(ends));
  return edges.filter((edge) => !known.has(ends(edge)));
}

/** What the files as they are now have changed since each repository's base. */
export async function changesSince(
  project: Project,
  index: IndexReader,
  bases: Bases,
  call?: CallOptions,
): Promise<Comparison> {
  return compare(await indexAt(project, index, bases, call), index.withoutChecked());
}
