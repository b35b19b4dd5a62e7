import type { Edge } from '../../model/graph';
import { type NodeId, placeOnly } from '../../model/ids';
import { addToList, remembered } from '../../model/list-map';
import { asRoute, entriesOf, type Entry, type RequestHook } from '../../model/surface';
import type { CodeGraph } from './code-graph';

/** A prefix may end in a wildcard. */
const PATH_END = /\/?(\*|\{\w*\*\})?$/;

const entriesByGuard = new WeakMap<CodeGraph, Map<NodeId, NodeId[]>>();

/** The edges that a request hook or a guard's code lacks. They are inferred, since it may pick its requests. */
export function edgesFromEntriesBehind(graph: CodeGraph, id: NodeId): Edge[] {
  const { index } = graph;
  const hooks = index.surface().hooks.filter(({ code }) => code === id);
  const byGuard = remembered(entriesByGuard, graph, guardedEntries);
  // A guard's code may be a whole class.
  const guarded = [id, id.replace(/(#.*)\.\w+$/, '$1')].flatMap((it) => byGuard.get(it) ?? []);
  const entries = hooks.length + guarded.length > 0 ? entriesOf(index.surface()) : [];
  return entries
    .filter((entry) => guarded.includes(entry.id) || hooks.some((hook) => runsAround(hook, entry)))
    .map((entry) => ({ kind: 'middleware', from: entry.id, to: id, ...placeOnly(entry), certainty: 'inferred' }));
}

/** By the symbols that make their guards' checks. */
function guardedEntries({ index }: CodeGraph): Map<NodeId, NodeId[]> {
  const entries = new Map<NodeId, NodeId[]>();
  for (const [entry, guards] of index.surface().guards)
    for (const code of guards.flatMap((it) => it.code ?? [])) addToList(entries, code, entry);
  return entries;
}

function runsAround({ repo, framework, prefix, listedAs, folder = '' }: RequestHook, entry: Entry): boolean {
  if (entry.repo !== repo || entry.framework !== framework || !entry.path.startsWith(folder)) return false;
  const { pattern, middleware } = asRoute(entry);
  if (listedAs !== undefined) return middleware.includes(listedAs);
  return prefix === undefined || `${pattern}/`.startsWith(prefix.replace(PATH_END, '/'));
}
