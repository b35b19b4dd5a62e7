/** `repo:path`. A repository's id holds no colon. */
export type FileKey = string;

/** A file's key, `repo:path#Qualified.name`, or `kind:repo:name` such as `route:repo:GET /path`. It holds no line number. */
export type NodeId = string;

/** The symbol that owns a file's top-level code. */
export const MODULE_SYMBOL = '<module>';

/** A place in the project. `path` is relative to the repository, with `/`; lines count from 1. */
export interface Location {
  repo: string;
  path: string;
  line: number;
}

export function fileKey(repo: string, path: string): FileKey {
  return `${repo}:${path}`;
}

export function splitFileKey(key: FileKey): { repo: string; path: string } {
  const colon = key.indexOf(':');
  return { repo: key.slice(0, colon), path: key.slice(colon + 1) };
}

export function locationOf(key: FileKey, line: number): Location {
  return { ...splitFileKey(key), line };
}

/** Paths and private members may both hold `#`, so the path's own are escaped. */
export function symbolId(key: FileKey, qualifiedName: string): NodeId {
  return `${key.includes('#') ? key.replaceAll('#', '%23') : key}#${qualifiedName}`;
}

export function splitSymbolId(id: NodeId): { key: FileKey; qualifiedName: string } | undefined {
  const hash = id.indexOf('#');
  if (hash < 0) return undefined;
  return { key: id.slice(0, hash).replaceAll('%23', '#'), qualifiedName: id.slice(hash + 1) };
}

export function surfaceId(kind: string, repo: string, name: string): NodeId {
  return `${kind}:${repo}:${name}`;
}

/** The file of anything that has a place. */
export function keyOf({ repo, path }: { repo: string; path: string }): FileKey {
  return fileKey(repo, path);
}

/** Without whatever else the located thing holds. */
export function placeOnly({ repo, path, line }: Location): Location {
  return { repo, path, line };
}

/** The same for all things on one line. */
export function lineKeyOf(place: Location): string {
  return `${keyOf(place)}:${place.line}`;
}
