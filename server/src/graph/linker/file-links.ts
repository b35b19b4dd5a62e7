import type { CallTraits, Certainty } from '../../model/graph';
import type { NodeId } from '../../model/ids';

export type LinkKind = 'imports' | 'inherits' | 'calls' | 'references' | 'uses';

/** An edge as it is stored with its file. `from` is a qualified name in that file, or empty for the file itself. */
export type Link = [
  kind: LinkKind,
  from: string,
  to: NodeId,
  line: number,
  certainty: Certainty,
  /** The class or interface of the receiver, where a subclass's method may run instead. */
  receiver?: NodeId,
];

export interface FileLinks {
  links: Link[];
  unresolved: [name: string, from: string, line: number, traits?: CallTraits][];
  /** Why the file has no links, or may lack some. */
  problem?: string;
}

/** Something that a framework read off the code. It is plain JSON, and stored with the file that was being linked. */
export interface Finding {
  kind: string;
}

/** What the type checker added to a file's links. */
export interface CheckedLinks {
  links: Link[];
  /** `LINE NAME` of each unresolved call whose target it found, inside the project or outside. */
  settled: string[];
}
