export interface EdgeTraits {
  /**
   * What it is to a trace. `runs`: control passes along it. `enters`: the same, from an entry to its handler.
   * `precedes`: from an entry to its own middleware or layouts. `sends`: it reaches an entry. `read` and `write`: it ends at a resource.
   */
  flow?: 'runs' | 'enters' | 'precedes' | 'sends' | 'read' | 'write';
  /** A change reaches its source, and goes no further from there. */
  stopsImpact?: true;
  /** Its source depends on its target without being one of its callers. */
  isNoCall?: true;
  /** It only serves questions, and is not exported. */
  isInternal?: true;
  /** The code that makes it, as an edit names it. */
  noun: string;
}

const TRAITS = {
  imports: { stopsImpact: true, noun: 'import' },
  inherits: { isNoCall: true, noun: 'inheritance' },
  calls: { flow: 'runs', noun: 'call' },
  references: { flow: 'runs', noun: 'reference' },
  uses: { isNoCall: true, isInternal: true, noun: 'use' },
  contains: { flow: 'runs', isInternal: true, noun: 'use' },
  requests: { flow: 'sends', noun: 'request' },
  sends: { flow: 'sends', noun: 'send' },
  renders: { isInternal: true, noun: 'use' },
  navigates: { stopsImpact: true, noun: 'link' },
  handles: { flow: 'enters', noun: 'registration' },
  middleware: { flow: 'precedes', noun: 'registration' },
  reads: { flow: 'read', noun: 'read' },
  consults: { noun: 'read' },
  writes: { flow: 'write', noun: 'write' },
} satisfies Record<string, EdgeTraits>;

export type EdgeKind = keyof typeof TRAITS;

/** Questions ask an edge for its traits, not for its kind. */
export const EDGE_KINDS: Record<EdgeKind, EdgeTraits> = TRAITS;

export function flowOf({ kind }: { kind: EdgeKind }): EdgeTraits['flow'] {
  return EDGE_KINDS[kind].flow;
}

/** Undefined for an edge that ends at no resource. */
export function accessOf(edge: { kind: EdgeKind }): 'read' | 'write' | undefined {
  const flow = flowOf(edge);
  return flow === 'read' || flow === 'write' ? flow : undefined;
}

/** It leads from an entry to code that the entry runs. */
export function leavesEntry(edge: { kind: EdgeKind }): boolean {
  const flow = flowOf(edge);
  return flow === 'enters' || flow === 'precedes';
}
