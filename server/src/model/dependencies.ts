import { posix } from 'node:path';
import type { CodeFacts } from './code-facts';
import { type FileKey, splitFileKey } from './ids';

/**
 * What a file's links were derived from. The linker notes these keys as it reads, and the indexer links again
 * exactly the files that noted a key which a change affects.
 */
export const dependsOn = {
  /** Any part of the file: affected when it is deleted, or when its own imports resolve differently. */
  file: (key: FileKey): string => `use:${key}`,
  /** One top-level name or export, present or not. */
  name: (key: FileKey, name: string): string => `use:${key}#${name.replace(/^type:/, '')}`,
  /** Its line numbers or the order of its calls: affected by every edit. */
  layout: (key: FileKey): string => `layout:${key}`,
  /** The file is the target of an `export *`. */
  reexport: (key: FileKey): string => `reexport:${key}`,
  /** Whether a module exists at this path, which has no extension. */
  module: (repo: string, path: string): string => `module:${repo}:${path}`,
  /** Where a manifest's `exports` lead one subpath, listed or not. */
  subpath: (manifest: FileKey, subpath: string): string => `subpath:${manifest}#${subpath}`,
  /** Which files lie anywhere below this folder. */
  folder: (repo: string, path: string): string => `folder:${repo}:${path}`,
  /** Which files of a repository have a path of some kind. */
  listing: (repo: string, kind: string): string => `listing:${repo}:${kind}`,
  /** Whether this folder is a package without a file of its own. */
  namespace: (repo: string, path: string): string => `namespace:${repo}:${path}`,
};

/** Stands, among a file's names, for the list of what it imports. */
export const IMPORTS = '<imports>';
/** Likewise for which names it declares and exports. */
export const TOP_NAMES = '<names>';

function withoutExtension(path: string): string {
  return path.replace(/(\.d)?\.[^./]+$/, '');
}

/** The keys under which an import may lead elsewhere once a file is added or deleted. */
export function keysOfPresence(key: FileKey): string[] {
  const { repo, path } = splitFileKey(key);
  const stem = withoutExtension(path);
  const keys = [dependsOn.module(repo, stem), dependsOn.module(repo, path)];
  if (/(^|\/)(index|__init__)$/.test(stem)) keys.push(dependsOn.module(repo, folderOf(stem)));
  return [...keys, ...foldersAbove(path).map((folder) => dependsOn.namespace(repo, folder))];
}

/** Nearest first, up to the repository's root. */
export function foldersAbove(path: string): string[] {
  return path === '' ? [] : [folderOf(path), ...foldersAbove(folderOf(path))];
}

/** The top-level names whose meaning differs between two versions of a file. */
export function changedNames(before: CodeFacts, after: CodeFacts): string[] {
  const unitsOf = ({ units, imports, exports }: CodeFacts): Map<string, string> =>
    new Map(units)
      .set(IMPORTS, imports.map(({ specifier }) => specifier).join('\n'))
      .set(TOP_NAMES, [imports.length, exports.length, ...units.map(([name]) => name)].join());
  const [old, now] = [unitsOf(before), unitsOf(after)];
  return [...new Set([...old.keys(), ...now.keys()])].filter((name) => old.get(name) !== now.get(name));
}

/** The repository's root is the empty path. */
export function folderOf(path: string): string {
  const folder = posix.dirname(path);
  return folder === '.' ? '' : folder;
}
