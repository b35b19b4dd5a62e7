import type { LineRange } from '../../../model/graph';
import type { Location, NodeId } from '../../../model/ids';
import type { Guard } from '../../../model/surface';

/**
 * Routing, in terms that suit every framework: endpoints hang on routers, and routers are mounted on others. Paths are
 * joined by plain concatenation, have their parameters as `{name}`, and may hold the evaluator's holes.
 */
export interface RouterFinding {
  kind: 'router';
  id: string;
  /** It serves from `/` unless it is mounted. Any other router that is never mounted has an unknown prefix. */
  isRoot?: boolean;
  /** It might be no router at all; it is one only if it is mounted. */
  isForeign?: boolean;
  /** What a mount of routers that are picked at run time has for its `child`; see `familyOf`. */
  family?: string;
  prefix?: string;
  middleware?: string[];
  guards?: Guard[];
}

interface Traced {
  /** The chain of calls under which it was seen; see `withoutLessInformed`. */
  trace?: string;
}

export interface MountFinding extends Traced {
  kind: 'mount';
  parent: string;
  child: string;
  prefix: string;
  /** The prefix stands instead of the child's own. */
  replacesPrefix?: boolean;
  /** A request that the child does not answer goes on to what is added later, having passed the guards on its way. */
  fallsThrough?: true;
  /** The child is an application of its own, which the parent's dependencies do not reach. */
  isApart?: true;
  /** It only counts where no other mount is seen. */
  isGuess?: true;
  middleware?: string[];
  guards?: Guard[];
  at?: Location;
}

export interface EndpointFinding extends Traced {
  kind: 'endpoint';
  framework: string;
  /** Absent where `path` is the full path. */
  router?: string;
  method: string;
  path: string;
  at: Location;
  /** The call that adds it, where `at` is a decorator that makes that call. */
  addedAt?: Location;
  handler?: NodeId;
  middleware: string[];
  /** The code of its own middleware, or the name under which a `StrategyFinding` has it. */
  runs?: string[];
  /** What a library that made its handler or its middleware was given to call. */
  mayRun?: NodeId[];
  /** See `readSharedHandler`. */
  sharedHandlers?: string[];
  guards?: Guard[];
  /** Those that the handler makes itself. */
  checks?: Guard[];
  /** The groups of `GlobalGuardFinding` that it has not opted out of. */
  guardGroups?: string[];
  /** Its method is `ANY`, and GET is known to be among those that it serves. */
  servesGet?: true;
  /** The guards of its routers do not hold for it. */
  liftsGuards?: boolean;
  /** A document says so. It only counts where the code does not. */
  isDescribed?: true;
  /** It only looks like a route. It counts where no framework made one of that line. */
  isFallback?: true;
  aliases?: string[];
  /** See `Edge`. */
  readOnlyFor?: string[];
  skips?: LineRange[];
  isGuess?: boolean;
}

/** Code that routes ask for by a name, as `passport.authenticate('local')` does. */
export interface StrategyFinding {
  kind: 'strategy';
  name: string;
  repo: string;
  code: NodeId;
}

/** Applies to what is added to the router after it. */
export interface MiddlewareFinding {
  kind: 'middleware';
  router: string;
  prefix: string;
  /** It runs for that very path, and for none below it. */
  isExact?: true;
  names: string[];
  guards: Guard[];
  /** As in `EndpointFinding`. It counts for the routes of its own file. */
  runs?: string[];
  /** It only runs where the path has this parameter. */
  parameter?: string;
  /** Absent where it runs for all. */
  method?: string;
  /** It is added to the applications on which its router is mounted. */
  isOfApplication?: true;
  /** The aliases of endpoints that its guards let anyone reach. */
  spared?: string[];
  /** Absent where it applies to what came before too. */
  at?: Location;
}

/** Guards that are set once, far from the endpoints that they cover. */
export interface GlobalGuardFinding {
  kind: 'global-guard';
  group: string;
  repo: string;
  guards: Guard[];
  /** Only for endpoints whose file lies below this folder, which ends with `/`. */
  folder?: string;
  /** Only for these patterns. */
  only?: string[];
}
