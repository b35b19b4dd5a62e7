import { isDeepStrictEqual } from 'node:util';
import { routeShape } from '../graph/route-matching';
import { type NodeId, splitSymbolId } from '../model/ids';
import { NODE_KINDS, SURFACE_KINDS, type SurfaceKind } from '../model/node-kinds';
import type { ProjectIndex } from '../model/project-index';
import type { Entry, SurfaceNode, Table } from '../model/surface';

/** An entry or a resource that is new, gone, or not as it was. Its place alone is no change. */
export interface NodeChange {
  change: 'added' | 'removed' | 'changed' | 'renamed';
  kind: SurfaceKind;
  before?: SurfaceNode;
  after?: SurfaceNode;
  /** The names of the guards or columns that it has gained, lost or altered. */
  parts: { change: 'added' | 'removed' | 'changed'; name: string }[];
}

/** What makes a node the same under another name, and its named parts with what each is. */
interface Content {
  essence: unknown;
  handler?: NodeId;
  parts: Map<string, unknown>;
}

export function compareNodes(before: ProjectIndex, after: ProjectIndex): NodeChange[] {
  return SURFACE_KINDS.flatMap((kind) => compareKind(before, after, kind));
}

function compareKind(before: ProjectIndex, after: ProjectIndex, kind: SurfaceKind): NodeChange[] {
  const byIdentity = (index: ProjectIndex): Map<string, SurfaceNode> =>
    new Map(index.surface().nodes[kind].map((node) => [routeShape(node.id), node]));
  const [old, now] = [byIdentity(before), byIdentity(after)];
  const added = new Map([...now].flatMap(([id, node]) => (old.has(id) ? [] : [[node, contentOf(after, node)]])));
  const changes: NodeChange[] = [];
  for (const [id, earlier] of old) {
    const kept = now.get(id);
    if (kept && isUntouched(before, after, earlier, kept)) continue;
    const was = contentOf(before, earlier);
    const isSame = ({ essence }: Content): boolean => essence !== undefined && isDeepStrictEqual(essence, was.essence);
    // A decorator holds a route's path, and is part of its handler's shape.
    const hasSameHandler = ({ handler }: Content): boolean => handler !== undefined && handler === was.handler;
    const twins = kept ? [] : [...added].filter(([, content]) => isSame(content) || hasSameHandler(content));
    const later = kept ?? (twins.length === 1 ? twins[0]?.[0] : undefined);
    if (!later) {
      changes.push({ change: 'removed', kind, before: earlier, parts: [] });
      continue;
    }
    added.delete(later);
    const current = contentOf(after, later);
    // A table without columns has only lost their description.
    const parts = kind === 'table' && current.parts.size === 0 ? [] : compareParts(was.parts, current.parts);
    if (!kept || parts.length > 0 || !isDeepStrictEqual(was.essence, current.essence))
      changes.push({ change: kept ? 'changed' : 'renamed', kind, before: earlier, after: later, parts });
  }
  return [
    ...changes,
    ...Array.from(added.keys(), (node): NodeChange => ({ change: 'added', kind, after: node, parts: [] })),
  ];
}

/** Most are, and then no outline has to be read. */
function isUntouched(before: ProjectIndex, after: ProjectIndex, earlier: SurfaceNode, later: SurfaceNode): boolean {
  const key = splitSymbolId((later as Partial<Entry>).handler ?? '')?.key ?? '';
  return before.file(key)?.hash === after.file(key)?.hash && isDeepStrictEqual(earlier, later);
}

function contentOf(index: ProjectIndex, node: SurfaceNode): Content {
  if (NODE_KINDS[node.kind].role === 'entry') {
    const { handler, guards } = node as Entry;
    const symbol = index.symbol(handler ?? '');
    return {
      essence: symbol?.shape,
      handler: symbol?.kind === 'module' ? undefined : symbol?.id,
      parts: new Map(guards.map((guard) => [guard, true])),
    };
  }
  const { columns = [] } = node as Partial<Table>;
  const parts = new Map(columns.map(({ name, repo: _repo, path: _path, line: _line, ...traits }) => [name, traits]));
  return { essence: parts.size > 0 ? [...parts.keys()].sort() : undefined, parts };
}

function compareParts(was: Content['parts'], now: Content['parts']): NodeChange['parts'] {
  return [...new Set([...was.keys(), ...now.keys()])].flatMap((name) => {
    if (!was.has(name) || !now.has(name)) return { change: was.has(name) ? 'removed' : 'added', name };
    return isDeepStrictEqual(was.get(name), now.get(name)) ? [] : { change: 'changed', name };
  });
}
