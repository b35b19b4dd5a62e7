import { dependsOn } from '../../model/dependencies';
import { fileKey } from '../../model/ids';
import { remembered } from '../../model/list-map';
import type { CodeFile } from '../code-file';
import type { Codebase } from '../codebase';
import type { Evaluator } from './evaluator';

const listings = new WeakMap<Codebase, Map<string, string[]>>();

/** The paths of all files anywhere below a folder, in order. */
export function pathsUnder(evaluator: Evaluator, repo: string, folder: string): readonly string[] {
  const { codebase } = evaluator;
  evaluator.dependOn(dependsOn.folder(repo, folder));
  const byPrefix = remembered(listings, codebase, () => new Map<string, string[]>());
  return remembered(byPrefix, fileKey(repo, folder && `${folder}/`), (prefix) => {
    const keys = codebase.source.keys((key) => key.startsWith(prefix)).sort();
    return keys.map((key) => key.slice(repo.length + 1));
  });
}

/** Undefined where the project has no code at this path. */
export function codeFileAt(evaluator: Evaluator, repo: string, path: string): CodeFile | undefined {
  const key = fileKey(repo, path);
  evaluator.dependOn(dependsOn.module(repo, path));
  if (!evaluator.codebase.source.has(key)) return undefined;
  evaluator.dependOn(dependsOn.file(key));
  return evaluator.codebase.file(key);
}
