import type { Edge } from '../../../model/graph';
import { type NodeId, surfaceId } from '../../../model/ids';
import { addToList } from '../../../model/list-map';
import { NODE_KINDS } from '../../../model/node-kinds';
import type { Entry, Send } from '../../../model/surface';
import { compareLocations, compareText } from '../../../text/order';
import { type AssemblyInput, findingsOf } from '../assembly-input';
import { globalGuardsOf } from '../guards/assemble';
import type { GlobalGuardFinding } from '../routing/findings';
import type { EntryFinding, SendFinding } from './findings';

/** Joins each entry's handlers, and matches sends to entries by name, in any repository. */
export function assembleEntries(input: AssemblyInput): { entries: Entry[]; sends: Send[]; edges: Edge[] } {
  const entries = new Map<NodeId, Entry>();
  const edges = new Map<string, Edge>();
  const byName = new Map<string, Entry[]>();
  // A wrapper that is handed its handler also reports the entry without one.
  const findings = findingsOf<EntryFinding>(input, 'entry').sort(
    (a, b) => Number(!a.handler) - Number(!b.handler) || compareLocations(a.at, b.at),
  );
  const globalGuards = findingsOf<GlobalGuardFinding>(input, 'global-guard');
  for (const finding of findings) {
    const { entry: kind, name, framework, at, handler, isGuess } = finding;
    const guards = [...new Set([...globalGuardsOf(finding, name, globalGuards), ...finding.guards])];
    const id = surfaceId(kind, at.repo, name);
    const certainty = isGuess ? 'inferred' : 'static';
    const entry = entries.get(id) ?? { id, kind, name, ...at, framework, handler, guards, certainty };
    if (!entries.has(id)) addToList(byName, `${kind} ${name}`, entry);
    // One handler without a guard leaves the entry open.
    if (handler && guards.length === 0) entry.guards = [];
    entries.set(id, entry);
    if (handler && !NODE_KINDS[kind].isUnlinked)
      edges.set(`${id} ${handler}`, { kind: 'handles', from: id, to: handler, ...at, certainty });
  }

  const sends = new Map<string, Send>();
  for (const { entry: kind, name, at, isGuess } of findingsOf<SendFinding>(input, 'send')) {
    const reached = byName.get(`${kind} ${name}`) ?? [];
    const site = `${at.repo}:${at.path}:${at.line}`;
    sends.set(`${site} ${kind} ${name}`, { ...at, kind, name, entries: reached.map(({ id }) => id) });
    for (const { id, repo } of reached) {
      // Another repository may as well use the same name for a queue of its own.
      const isRival = repo !== at.repo && reached.some((it) => it.repo === at.repo);
      edges.set(`${site} ${id}`, {
        kind: 'sends',
        ...at,
        to: id,
        certainty: isGuess || isRival ? 'inferred' : 'static',
      });
    }
  }
  return {
    entries: [...entries.values()].sort((a, b) => compareText(a.id, b.id)),
    sends: [...sends.values()].sort(compareLocations),
    edges: [...edges.values()],
  };
}
