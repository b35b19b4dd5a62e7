import type { Certainty, Edge } from './graph';
import type { Location, NodeId } from './ids';
import { ENTRY_KINDS, NODE_KINDS, type SurfaceKind } from './node-kinds';

/** Stands in a pattern or URL for a part that the code does not settle. */
export const UNKNOWN_PART = '{?}';

/** Begins a URL that names its route, as Django's `reverse` does, by one of the route's `aliases`. */
export const NAMED_ROUTE = 'route:';

/** Something that frameworks read off the code. Its kind has a row in `NODE_KINDS`. */
export interface SurfaceNode extends Location {
  id: NodeId;
  kind: SurfaceKind;
  name: string;
}

/** A place where work starts. It lies at its handler, but a route lies where it is registered. */
export interface Entry extends SurfaceNode {
  framework: string;
  /** Absent where the handler is a library's. Where there are several, each has an edge, and this is the first. */
  handler?: NodeId;
  /** What can turn a caller away for who they are. */
  guards: string[];
  /** What code calls it by, besides its URL. */
  aliases?: string[];
  certainty: Certainty;
}

/** What middleware may ask of a request. `path` leaves out where the middleware is mounted, and `view` is a route's name. */
export type RequestPart = 'path' | 'wholePath' | 'method' | 'view';

/** A condition on a request. Null may hold or not, and a part without a `pattern` is tested in a way that is not known. */
export type RequestTest =
  | boolean
  | null
  | { part: RequestPart; pattern?: string; flags?: string }
  | { all: RequestTest[] }
  | { not: RequestTest };

/** One of an entry's guards, with what tells whether it has changed. */
export interface Guard {
  name: string;
  /** The words among its arguments, such as a role. */
  args?: string[];
  /** The symbols that make its checks. */
  code?: NodeId[];
  /** It refuses nobody by itself: it tells another guard what to ask for, or is off until it is configured. */
  isUnlisted?: true;
  /** It is only asked about the one object that a path names. */
  isAboutObject?: true;
  /** The one method that it guards, of a view whose other methods are open. */
  onlyFor?: NodeId;
  /** The requests that it can refuse, where it picks them. Only until it is matched with an entry. */
  picks?: RequestTest;
  /** How many segments of the path it does not see, in a framework that hides those of its mount. */
  mountDepth?: number;
}

export interface Route extends Entry {
  /** Upper case; `ANY` where the framework binds none, and `WS` for a WebSocket. */
  method: string;
  /** The full path as a client calls it: `/api/users/{id}`. */
  pattern: string;
  middleware: string[];
  /** Environment variables that would settle the pattern's unknown parts. */
  unknownEnv?: string[];
}

export interface Column extends Location {
  name: string;
  type?: string;
  primary?: boolean;
  nullable?: boolean;
  /** Known of SQL and of Drizzle. */
  hasDefault?: boolean;
  unique?: boolean;
  references?: { table: string; column?: string };
  /** Its row is deleted with the row that it references. */
  cascades?: true;
}

/** Its name is as the database has it. */
export interface Table extends SurfaceNode {
  /** Set when the name is a guess. */
  certainty?: 'inferred';
  columns: Column[];
  /** Every model and migration that describes it. */
  sources: (Location & { framework: string; symbol?: NodeId })[];
}

/** An HTTP call that a client makes. */
export interface ClientRequest extends Location {
  from: NodeId;
  method: string;
  url: string;
  /** Empty when it matches no route. */
  routes: NodeId[];
}

/** A call that sends something to an entry by its name, such as a job that is enqueued. */
export interface Send extends Location {
  from: NodeId;
  kind: SurfaceKind;
  name: string;
  /** Empty when nothing handles it. */
  entries: NodeId[];
}

/** The framework of a route that only looks like one. A gap stands for it too. */
export const UNKNOWN_FRAMEWORK = 'unknown';

/**
 * A place where the code does not settle a route's router, a request's URL, a query's table, a callee, a guard's reach,
 * a saved row's model, a job's name or what is mounted. Also an import of a framework that is not read, a query of a table that nothing describes,
 * and each write through an ORM, which counts where its code has no known write, or each commit, which counts where its trace has none.
 */
export interface Gap extends Location {
  kind:
    | 'route'
    | 'request'
    | 'query'
    | 'use'
    | 'guard'
    | 'import'
    | 'schema'
    | 'row'
    | 'write'
    | 'commit'
    | 'send'
    | 'declaration'
    | 'mount'
    | 'base';
  from: NodeId;
  /** The callee, as it is written. */
  name: string;
  /** Of a request, where it is known. Of a send or a declaration, the kind of node. */
  method?: string;
  /** Of a computed call: the class, object or file whose members it picks from. */
  holder?: NodeId;
}

/** Each kind's nodes. A kind that is not named here has plain entries. */
export type SurfaceNodes = { route: Route[]; table: Table[] } & Record<
  Exclude<SurfaceKind, 'route' | 'table'>,
  Entry[]
>;

/** Code that runs around the requests for many entries. It has no edge, since its tables would be on every trace. */
export interface RequestHook {
  code: NodeId;
  repo: string;
  framework: string;
  /** Only for the routes at and below this pattern. */
  prefix?: string;
  /** Only for the routes that have this among their middleware. */
  listedAs?: string;
  /** Only for entries whose file lies below this folder, which ends with `/`. */
  folder?: string;
}

/** What the frameworks read off the linked code. */
export interface Surface {
  nodes: SurfaceNodes;
  requests: ClientRequest[];
  sends: Send[];
  /** Those that begin or end at one of the nodes. */
  edges: Edge[];
  /** For each entry that has any. */
  guards: [entry: NodeId, guards: Guard[]][];
  hooks: RequestHook[];
  gaps: Gap[];
  /** The `call` of each of the project's rules that names something which the code uses. */
  matchedRules: string[];
}

/** The parts of the surface that are assembled and stored apart, each after those that it needs. */
export const SURFACE_SECTIONS = [
  'routes',
  'entries',
  'requests',
  'links',
  'gaps',
  'tables',
  'variables',
  'others',
] as const;
export type SurfaceSection = (typeof SURFACE_SECTIONS)[number];

/** What one section adds to the surface. */
export type Assembled = Partial<Omit<Surface, 'nodes'>> & { nodes?: SurfaceNode[] };

export function entriesOf({ nodes }: Surface, kinds: readonly SurfaceKind[] = ENTRY_KINDS): Entry[] {
  return kinds.flatMap((kind) => nodes[kind] as Entry[]);
}

export function isRoute(entry: Entry): entry is Route {
  return entry.kind === 'route';
}

/** The entries that a URL leads to, each as a route. A page is what a GET request for its name gives. */
export function entriesByUrl(surface: Surface): Route[] {
  const kinds = ENTRY_KINDS.filter((kind) => NODE_KINDS[kind].matchedBy === 'url');
  return entriesOf(surface, kinds).map(asRoute);
}

export function asRoute(entry: Entry): Route {
  return isRoute(entry) ? entry : { ...entry, method: 'GET', pattern: entry.name, middleware: [] };
}

/** One repository or package relies on another. */
export interface Relationship {
  kind: 'depends_on';
  /** A repository's id, or `package:NAME`. */
  from: string;
  to: string;
  confidence: number;
  evidence: (Location & { note: string })[];
}
