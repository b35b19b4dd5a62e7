import type { Edge } from '../../model/graph';
import { type NodeId, placeOnly } from '../../model/ids';
import { asRoute, entriesOf, type Entry, type RequestHook } from '../../model/surface';
import type { CodeGraph } from './code-graph';

/** A prefix may end in a wildcard. */
const PATH_END = /\/?(\*|\{\w*\*\})?$/;

/** The edges that a request hook lacks. They are inferred, since it may pick its requests. */
export function edgesFromEntriesBehind({ index }: CodeGraph, id: NodeId): Edge[] {
  const hooks = index.surface().hooks.filter(({ code }) => code === id);
  const entries = hooks.length > 0 ? entriesOf(index.surface()) : [];
  return entries
    .filter((entry) => hooks.some((hook) => runsAround(hook, entry)))
    .map((entry) => ({ kind: 'middleware', from: entry.id, to: id, ...placeOnly(entry), certainty: 'inferred' }));
}

function runsAround({ repo, framework, prefix, listedAs, folder = '' }: RequestHook, entry: Entry): boolean {
  if (entry.repo !== repo || entry.framework !== framework || !entry.path.startsWith(folder)) return false;
  const { pattern, middleware } = asRoute(entry);
  if (listedAs !== undefined) return middleware.includes(listedAs);
  return prefix === undefined || `${pattern}/`.startsWith(prefix.replace(PATH_END, '/'));
}
