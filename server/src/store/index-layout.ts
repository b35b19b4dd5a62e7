import type { IndexedFile } from '../model/graph';
import type { FileKey, NodeId } from '../model/ids';
import type { SurfaceKind } from '../model/node-kinds';
import type { Surface, SurfaceSection } from '../model/surface';

/** Raise it when the documents below, or what the parsers and the linker put in them, change. The index is then rebuilt. */
export const INDEX_LAYOUT = 24;

/** The list of files is split, so that a save rewrites a small part of it. */
export const FILE_SHARDS = 128;

/** The documents of the working index. */
export const documentId = {
  meta: 'meta',
  listing: 'listing',
  packages: 'packages',
  skipped: 'skipped',
  lastCheck: 'last-check',
  files: (shard: number): string => `files:${shard}`,
  outline: (key: FileKey): string => `outline:${key}`,
  /** A file's symbols as they stand in their view. It is text, not one JSON value. */
  listed: (key: FileKey): string => `listed:${key}`,
  code: (key: FileKey): string => `code:${key}`,
  schema: (key: FileKey): string => `schema:${key}`,
  links: (key: FileKey): string => `links:${key}`,
  imports: (key: FileKey): string => `imports:${key}`,
  findings: (key: FileKey): string => `findings:${key}`,
  /** The type checker's edges. */
  checked: (key: FileKey): string => `checked:${key}`,
  /** Where a file's lines have gone since a section of the surface was assembled. */
  moved: (section: SurfaceSection, key: FileKey): string => `moved-${section}:${key}`,
  /** A section's nodes of one kind, or another of its lists. Absent where it has none. */
  surface: (section: SurfaceSection, list: SurfaceList): string => `surface:${list}:${section}`,
  /** For each section, the kinds of finding that it was made from. */
  assembledFrom: 'assembled-from',
};

export type SurfaceList = SurfaceKind | Exclude<keyof Surface, 'nodes'>;

/** The documents that each file may have. */
export const FILE_PARTS = ['outline', 'listed', 'code', 'schema', 'links', 'imports', 'findings', 'checked'] as const;
export type FilePart = (typeof FILE_PARTS)[number];

export function fileOfDocument(id: string): FileKey {
  return id.slice(id.indexOf(':') + 1);
}

/** The keys that documents are found by, besides the linker's dependencies. */
export const lookupKey = {
  term: (term: string): string => `t:${term}`,
  symbol: (name: string): string => `s:${name.toLowerCase()}`,
  shape: (shape: string): string => `h:${shape}`,
  target: (id: NodeId): string => `e:${id}`,
  unresolved: (name: string): string => `u:${name}`,
  hasFindings: 'has:findings',
  hasSchema: 'has:schema',
  hasMoved: (section: SurfaceSection): string => `has:moved-${section}`,
  hasProblem: 'has:problem',
  isChecked: 'has:checked',
};

/** What tells, without reading it, that a file is as it was. */
export interface Stamp {
  size: number;
  mtimeMs: number;
  ctimeMs: number;
  /** It was read so soon after a write that another write could have left the same times. */
  racy?: true;
}

export interface FileEntry extends IndexedFile, Stamp {
  /** Why it is not indexed. It stays listed so that it is not tried again until it changes. */
  skipped?: string;
  /** For a `tsconfig.json` or a bundler's configuration, a hash of what import resolution reads of it. */
  resolverSettings?: string;
}

export type IndexPart = 'paths' | 'files' | 'symbols' | 'imports' | 'surface' | 'packages';

export interface IndexMeta {
  /** What the index was built by and for. Any difference means a rebuild. */
  signature: string;
  /** A hash of the configuration's `env` and `rules`. */
  settings: string;
  /** Configuration files that import resolution read or looked for, by key, with their stamps as text. */
  inputs: Record<FileKey, string>;
  /** Each changes when that part does, so that only its views are rewritten. */
  revisions: Record<IndexPart, string>;
  updatedAt: string;
}

export function shardOf(key: FileKey): number {
  let hash = 0;
  for (let at = 0; at < key.length; at++) hash = (Math.imul(hash, 31) + key.charCodeAt(at)) | 0;
  return (hash >>> 0) % FILE_SHARDS;
}
