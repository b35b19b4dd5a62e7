import type { CodeSource } from '../graph/codebase';
import { isScript } from '../languages/file-kinds';
import { affectsResolution } from '../languages/typescript/resolver-settings';
import type { CodeFacts } from '../model/code-facts';
import type { Parser } from '../model/facts';
import { type FileKey, fileKey, keyOf, splitFileKey } from '../model/ids';
import type { PackageInfo, Project } from '../model/project';
import { readProjectFile } from '../project/read-file';
import { documentId, type IndexMeta } from '../store/index-layout';
import { decodeText } from '../text/decode';
import { BorrowedFiles } from './borrowed-files';
import type { Draft } from './draft';
import { type FileChanges, inputStamp } from './file-changes';
import type { ParsePool } from './parse-pool';

interface Parts {
  project: Project;
  draft: Draft;
  packages: readonly PackageInfo[];
  /** It may still hold files. Asking for one of its scripts throws `NotParsedYet`. */
  pool: ParsePool;
  /** Absent if no script is to be linked. */
  parser: Parser | undefined;
  /** Gains the other files that are read as text. Any change to one of them links everything again. */
  inputs: IndexMeta['inputs'];
  contents: FileChanges['contents'];
}

/** The draft, as the linker reads it. */
export function projectCode({ project, draft, packages, pool, parser, inputs, contents }: Parts): CodeSource {
  const has = (key: FileKey): boolean => {
    pool.need(key);
    return draft.file(key) !== undefined;
  };
  // The update judges the edit of a manifest or of resolver settings. Whoever reads a script depends on its layout.
  const manifests = new Set(packages.map(keyOf));
  const isWatched = (key: FileKey): boolean =>
    isScript(key)
      ? draft.file(key) !== undefined
      : manifests.has(key) || (affectsResolution(splitFileKey(key).path) && has(key));
  const read = (repo: string, path: string): string | undefined => {
    const key = fileKey(repo, path);
    if (!isWatched(key)) inputs[key] ??= inputStamp(project, key);
    const bytes = contents?.get(key);
    return contents?.has(key) ? bytes && decodeText(bytes) : readProjectFile(project, repo, path);
  };
  const borrowed = parser && new BorrowedFiles(parser, read);
  let candidates: FileKey[] | undefined;
  return {
    repositories: project.repositories,
    env: project.config.env,
    rules: project.config.rules,
    packages,
    has,
    keys: (isWanted) => (candidates ??= [...draft.fileKeys(), ...pool.pendingKeys]).filter(isWanted).filter(has),
    code: (key) => (has(key) ? draft.readOnce<CodeFacts>(documentId.code(key)) : undefined) ?? borrowed?.code(key),
    borrow: (key) => borrowed?.borrow(key) ?? false,
    read,
  };
}
