import { join, posix } from 'node:path';
import type { FileToParse } from '../indexer/parse-file';
import { folderOf } from '../model/dependencies';
import { addToList } from '../model/list-map';
import type { Project, Repository, SkippedFile } from '../model/project';
import { catFile, runGit } from '../platform/git';
import { isSeparateTree } from '../project/exclusions';
import { MAX_FILE_BYTES, TOO_LARGE } from '../project/file-kinds';
import { gitFields } from '../project/git-changes';
import { ScanRules } from '../project/scan-rules';

/** Why a file that a commit has cannot be read. */
export const NOT_IN_CLONE = 'the clone lacks this version; fetch the whole history, without a filter';

export interface CommittedFiles {
  files: FileToParse[];
  skipped: SkippedFile[];
}

/** By path, the id of each file's content. Links and submodules are no files. With `paths`, only those. */
export async function treeOf(repository: Repository, commit: string, ...paths: string[]): Promise<Map<string, string>> {
  const entries = await gitFields(repository, 'ls-tree', ['-r', '-z', '--end-of-options', commit, ...paths]);
  return new Map(
    entries.flatMap((entry) => {
      const [, id, path] = /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [];
      return id === undefined || path === undefined ? [] : [[path, id]];
    }),
  );
}

/** Those of a commit's files that a scan of its checkout would list. Being tracked, none of them is ignored. */
export function listedFiles(project: Project, repository: Repository, paths: Iterable<string>): string[] {
  const namesIn = new Map<string, string[]>();
  for (const path of paths) addToList(namesIn, folderOf(path), posix.basename(path));
  const rules = new ScanRules(project, repository);
  const entered = new Map([['', true]]);
  const isEntered = (folder: string): boolean => {
    let answer = entered.get(folder);
    if (answer === undefined) {
      const above = folderOf(folder);
      const isSeparate = isSeparateTree((name) => namesIn.get(folder)?.includes(name) ?? false);
      answer = isEntered(above) && !isSeparate && !rules.leavesOut(folder, 'folder', namesIn.get(above) ?? []);
      entered.set(folder, answer);
    }
    return answer;
  };
  return [...namesIn].flatMap(([folder, names]) => {
    const inside = isEntered(folder) ? names.map((name) => posix.join(folder, name)) : [];
    return inside.filter((path) => !rules.leavesOut(path, 'file', names));
  });
}

/** Reads a commit's files by the ids of their content, with as many git processes for many as for one. */
export async function readBlobs(
  { id: repo, root }: Repository,
  commit: string,
  blobs: [path: string, id: string][],
): Promise<CommittedFiles> {
  const read: CommittedFiles = { files: [], skipped: [] };
  const sizes = await sizesOf(
    root,
    commit,
    blobs.map(([, id]) => id),
  );
  const wanted = blobs.flatMap(([path, id]) => {
    const size = sizes.get(id);
    if (size !== undefined && size <= MAX_FILE_BYTES) return { path, id, size };
    read.skipped.push({ repo, path, reason: size === undefined ? NOT_IN_CLONE : TOO_LARGE });
    return [];
  });
  const output = await catFile(
    root,
    '--batch',
    wanted.map(({ id }) => id),
  );
  let start = 0;
  for (const { path, size } of wanted) {
    start = output.indexOf('\n', start) + 1;
    const bytes = output.subarray(start, start + size);
    read.files.push({ repo, path, absolute: join(root, path), size, mtimeMs: 0, ctimeMs: 0, bytes });
    start += size + 1;
  }
  return read;
}

/** Of those that the clone has. */
async function sizesOf(root: string, commit: string, ids: string[]): Promise<Map<string, number>> {
  const headers = await catFile(root, '--batch-check', ids).catch(async () => {
    // In a partial clone, some versions of git stop at the first object that they may not fetch.
    const objects = await runGit(root, 'rev-list', [
      '--objects',
      '--missing=print',
      '--no-walk',
      '--end-of-options',
      commit,
    ]);
    const missing = new Set(objects.match(/(?<=^\?)\w+/gm));
    return catFile(
      root,
      '--batch-check',
      ids.filter((id) => !missing.has(id)),
    );
  });
  const found = headers.toString().matchAll(/^(\w+) blob (\d+)$/gm);
  return new Map(Array.from(found, ([, id = '', size]) => [id, Number(size)]));
}
