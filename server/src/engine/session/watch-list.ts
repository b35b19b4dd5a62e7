import { join, resolve } from 'node:path';
import type { Repository } from '../../model/project';
import { listIfPresent, statIfPresent } from '../../platform/files';
import { findGitFolders, readHead } from '../../platform/git-files';
import type { ScanListing } from '../../project/scan';
import { documentId } from '../../store/index-layout';
import type { Session } from './index';

/** Under the records' folder. Each is watched with its subfolders. */
const RECORD_FOLDERS = ['knowledge', 'decisions', 'tasks', 'changes', 'memory/index'];

export interface WatchList {
  /** Every folder whose entries bear on an answer: those that the scan walks, git's and the records'. */
  folders: readonly string[];
  /** Changes with what the index does not hold: a branch, the staging area, a record. */
  stamp: string;
  /** What `folders` was made from. */
  basis?: [listing: ScanListing | undefined, otherFolders: string];
}

/** While the folders are those of `previous`, the list is the very same one, so a save costs no pass over it. */
export async function watchListOf(session: Session, previous?: WatchList): Promise<WatchList> {
  const state = await session.findState();
  if (!state) return { folders: [], stamp: '' };
  const { root, repositories } = session.project;
  const listing = (await session.storedIndex())?.documents.get<ScanListing>(documentId.listing);
  const git = repositories.flatMap((repository) => findGitFolders(repository.root)?.gitDir ?? []);
  const { share, shareFrom } = session.project.config;
  const shared = [...(share === undefined ? [] : [share]), ...shareFrom].map((folder) => resolve(root, folder));
  const records = [
    ...shared,
    ...[state.recordsDir, ...shared].flatMap((folder) => RECORD_FOLDERS.map((name) => join(folder, name))),
  ]
    .flatMap((folder) => [folder, ...listIfPresent(folder).map((name) => join(folder, name))])
    .filter((path) => statIfPresent(path)?.isDirectory());
  const times = [...git.map((folder) => join(folder, 'index')), ...records].map((path) => statIfPresent(path)?.mtimeMs);
  const others = [root, ...git, ...records];
  const basis: WatchList['basis'] = [listing, others.join('\n')];
  const isSame = previous && basis.every((part, at) => part === previous.basis?.[at]);
  return {
    folders: isSame ? previous.folders : [...others, ...scannedFolders(repositories, listing)],
    basis,
    stamp: JSON.stringify([session.project, repositories.map((repository) => readHead(repository.root)), times]),
  };
}

function scannedFolders(repositories: readonly Repository[], listing: ScanListing | undefined): string[] {
  const listings = new Map(listing?.repositories);
  return repositories.flatMap(({ id, root }) =>
    Object.keys(listings.get(id)?.folders ?? {}).map((path) => join(root, path.slice(1))),
  );
}
