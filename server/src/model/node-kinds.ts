export interface NodeTraits {
  /** An entry is a place where work starts, a resource what that work reads and writes, and a setting what steers it. */
  role: 'entry' | 'resource' | 'setting';
  /** How a send finds it. Absent where nothing is sent to it. */
  matchedBy?: 'url' | 'name';
  /** A trace that sends it goes on through it. Otherwise it begins the chains that pass through it. */
  relays?: true;
  /** Its name says what it is, so a target needs no `KIND:` before it. */
  isBare?: true;
  /** It is shown to a user. A chain that goes on with a request begins at that request instead. */
  isClient?: true;
  /** The heading of a list of them, and a codicon. */
  title: string;
  icon: string;
}

const TRAITS = {
  route: { role: 'entry', matchedBy: 'url', isBare: true, title: 'Routes', icon: 'globe' },
  screen: { role: 'entry', matchedBy: 'url', isClient: true, title: 'Screens', icon: 'browser' },
  action: { role: 'entry', matchedBy: 'name', title: 'Actions', icon: 'zap' },
  graphql: { role: 'entry', matchedBy: 'name', title: 'GraphQL fields', icon: 'symbol-field' },
  job: { role: 'entry', matchedBy: 'name', relays: true, title: 'Jobs', icon: 'server-process' },
  event: { role: 'entry', matchedBy: 'name', relays: true, title: 'Events', icon: 'symbol-event' },
  table: { role: 'resource', title: 'Tables', icon: 'table' },
  env: { role: 'setting', title: 'Environment variables', icon: 'settings' },
} satisfies Record<string, NodeTraits>;

export type SurfaceKind = keyof typeof TRAITS;

/** The kinds of node that frameworks read off the code. A new one is one row. */
export const NODE_KINDS: Record<SurfaceKind, NodeTraits> = TRAITS;

export const SURFACE_KINDS = Object.keys(TRAITS) as SurfaceKind[];
export const ENTRY_KINDS = SURFACE_KINDS.filter((kind) => NODE_KINDS[kind].role === 'entry');
/** Those that need no assembly of their own, and that `rules:` can name. */
export const NAMED_KINDS = SURFACE_KINDS.filter((kind) => NODE_KINDS[kind].matchedBy === 'name');

export function isSurfaceKind(kind: string | undefined): kind is SurfaceKind {
  return kind !== undefined && Object.hasOwn(TRAITS, kind);
}

/** Undefined for a file or a symbol. */
export function traitsOf(kind: string | undefined): NodeTraits | undefined {
  return isSurfaceKind(kind) ? NODE_KINDS[kind] : undefined;
}

/** A node as a user would type it. */
export function spellingOf({ kind, name }: { kind: SurfaceKind; name: string }): string {
  return NODE_KINDS[kind].isBare ? name : `${kind}:${name}`;
}
