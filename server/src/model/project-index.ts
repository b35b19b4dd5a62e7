import type { Outline } from './facts';
import type { Edge, IndexedFile, SymbolNode, UnresolvedCall } from './graph';
import type { FileKey, NodeId } from './ids';
import type { PackageInfo, SkippedFile } from './project';
import type { Surface } from './surface';

/** One consistent state of a checkout's index. Parts load on first use; lists come in a fixed order. */
export interface ProjectIndex {
  /** Changes whenever anything in the index does. */
  readonly version: string;
  /** Changes only when a file comes, goes or takes another role, or when a package does. */
  readonly structure: string;
  /** In a past state, the files that differ from today's. Undefined for one that it lacks. */
  readonly contents: ReadonlyMap<FileKey, Uint8Array | undefined>;
  files(): readonly IndexedFile[];
  file(key: FileKey): IndexedFile | undefined;
  skipped(): readonly SkippedFile[];
  packages(): readonly PackageInfo[];
  outline(key: FileKey): Outline | undefined;
  symbolsIn(key: FileKey): readonly SymbolNode[];
  symbol(id: NodeId): SymbolNode | undefined;
  /** By unqualified name, in any letter case. */
  symbolsNamed(name: string): SymbolNode[];
  /** The files that have this fingerprint, or declare a named symbol of this shape. */
  filesWithShape(shape: string): FileKey[];
  /** The edges that the linker found in a file; those of entries and resources are in `surface()`. */
  edgesIn(key: FileKey): readonly Edge[];
  /** The files that a file imports, each with the line. Far cheaper than its edges. */
  importsOf(key: FileKey): readonly [target: FileKey, line: number][];
  edgesFrom(id: NodeId): Edge[];
  edgesTo(id: NodeId): Edge[];
  /** The files that hold an edge to a node. It costs far less than the edges. */
  filesUsing(id: NodeId): readonly FileKey[];
  unresolvedCalls(name: string): readonly UnresolvedCall[];
  unresolvedIn(key: FileKey): UnresolvedCall[];
  surface(): Surface;
  /** The files that hold a search term, with its weight in each. */
  postings(term: string): { key: FileKey; weight: number }[];
}
