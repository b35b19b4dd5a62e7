import { join, resolve } from 'node:path';
import { listIfPresent, statIfPresent } from '../platform/files';
import { findGitFolders, readHead } from '../platform/git-files';
import type { ScanListing } from '../project/scan';
import { documentId } from '../store/index-layout';
import type { Engine } from './engine';

/** Under the records' folder. Each is watched with its subfolders. */
const RECORD_FOLDERS = ['knowledge', 'decisions', 'tasks', 'changes', 'memory/index'];

export interface WatchList {
  /** Every folder whose entries bear on an answer: those that the scan walks, git's and the records'. */
  folders: string[];
  /** Changes with what the index does not hold: a branch, the staging area, a record. */
  stamp: string;
}

export async function watchListOf(engine: Engine): Promise<WatchList> {
  const state = await engine.findState();
  if (!state) return { folders: [], stamp: '' };
  const { root, repositories } = engine.project;
  const listings = new Map((await engine.storedIndex())?.documents.get<ScanListing>(documentId.listing)?.repositories);
  const code = repositories.flatMap((repository) =>
    Object.keys(listings.get(repository.id)?.folders ?? {}).map((path) => join(repository.root, path.slice(1))),
  );
  const git = repositories.flatMap((repository) => findGitFolders(repository.root)?.gitDir ?? []);
  const { share, shareFrom } = engine.project.config;
  const shared = [...(share === undefined ? [] : [share]), ...shareFrom].map((folder) => resolve(root, folder));
  const records = [
    ...shared,
    ...[state.recordsDir, ...shared].flatMap((folder) => RECORD_FOLDERS.map((name) => join(folder, name))),
  ]
    .flatMap((folder) => [folder, ...listIfPresent(folder).map((name) => join(folder, name))])
    .filter((path) => statIfPresent(path)?.isDirectory());
  const times = [...git.map((folder) => join(folder, 'index')), ...records].map((path) => statIfPresent(path)?.mtimeMs);
  return {
    folders: [root, ...code, ...git, ...records],
    stamp: JSON.stringify([engine.project, repositories.map((repository) => readHead(repository.root)), times]),
  };
}
