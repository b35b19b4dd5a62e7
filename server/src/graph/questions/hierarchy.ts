import type { Edge, SymbolNode } from '../../model/graph';
import type { NodeId } from '../../model/ids';
import { remembered } from '../../model/list-map';
import type { ProjectIndex } from '../../model/project-index';
import { conformingTo, protocolsOf } from './protocols';

const CONSTRUCTORS = new Set(['constructor', '__init__']);

/** Inheritance between the project's classes and interfaces. It is worked out when asked, so no edit has to renew it. */
export class Hierarchy {
  private readonly below = new Map<NodeId, NodeId[]>();
  private readonly above = new Map<NodeId, NodeId[]>();
  private readonly bases = new Map<NodeId, NodeId[]>();
  private readonly protocolsByMethod = new Map<string, SymbolNode[]>();
  private readonly implementations = new Map<string, NodeId[]>();

  constructor(private readonly index: ProjectIndex) {}

  /** The inferred edges by which a call on an interface or a base class reaches each implementation. */
  dispatched(edge: Edge): Edge[] {
    const { receiver, to } = edge;
    if (receiver === undefined) return [];
    const targets = remembered(this.implementations, `${receiver} ${to}`, () => {
      const name = this.index.symbol(to)?.name;
      // A class may take its implementation from a base that knows nothing of the interface.
      const found =
        name === undefined ? [] : this.descendants(receiver).flatMap((type) => this.memberOf(type, name) ?? []);
      return [...new Set(found)].filter((id) => id !== to);
    });
    return targets.map((target) => ({ ...edge, to: target, certainty: 'inferred', receiver: undefined }));
  }

  /** The members of bases and interfaces that this member stands in for. */
  overridden(member: NodeId): NodeId[] {
    return this.relatives(member, (type) => [type, ...this.descendants(type)].flatMap((it) => this.ancestors(it)));
  }

  /** The members of subclasses and implementations that stand in for this one. */
  overriding(member: NodeId): NodeId[] {
    return this.relatives(member, (type) => this.descendants(type));
  }

  /** A class with its bases and its subclasses. */
  familyOf(type: NodeId): NodeId[] {
    return [type, ...this.ancestors(type), ...this.descendants(type)];
  }

  /** Whether one class descends from the other. */
  isRelated(type: NodeId, other: NodeId): boolean {
    return this.ancestors(type).includes(other) || this.ancestors(other).includes(type);
  }

  private relatives(member: NodeId, types: (type: NodeId) => NodeId[]): NodeId[] {
    const symbol = this.index.symbol(member);
    if (symbol?.parent === undefined || CONSTRUCTORS.has(symbol.name)) return [];
    const type = member.slice(0, -symbol.qualifiedName.length) + symbol.parent;
    return [...new Set(types(type))]
      .map((it) => `${it}.${symbol.name}`)
      .filter((id) => id !== member && this.index.symbol(id));
  }

  private memberOf(type: NodeId, name: string): NodeId | undefined {
    const holders = [type, ...this.ancestors(type)].filter((it) => this.index.symbol(it)?.kind !== 'interface');
    return holders.map((holder) => `${holder}.${name}`).find((id) => this.index.symbol(id));
  }

  descendants(type: NodeId): NodeId[] {
    return closure(this.below, type, (id) => [
      ...inherited(this.index.edgesTo(id)).map(({ from }) => from),
      ...conformingTo(this.index, id),
    ]);
  }

  private ancestors(type: NodeId): NodeId[] {
    return closure(this.above, type, (id) => this.basesOf(id));
  }

  private basesOf(type: NodeId): NodeId[] {
    return remembered(this.bases, type, () => [
      ...inherited(this.index.edgesFrom(type)).map(({ to }) => to),
      ...protocolsOf(this.index, type, this.protocolsByMethod),
    ]);
  }
}

function inherited(edges: Edge[]): Edge[] {
  return edges.filter(({ kind }) => kind === 'inherits');
}

function closure(memory: Map<NodeId, NodeId[]>, start: NodeId, next: (id: NodeId) => NodeId[]): NodeId[] {
  return remembered(memory, start, () => {
    const seen = new Set([start]);
    for (const id of seen) for (const other of next(id)) seen.add(other);
    return [...seen].slice(1);
  });
}
