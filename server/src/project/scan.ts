import { sep } from 'node:path';
import type { Project, Repository, SkippedFile } from '../model/project';
import { statIfPresent } from '../platform/files';
import { MAX_FILE_BYTES, TOO_LARGE } from './file-kinds';
import { RepositoryLister, type RepositoryListing } from './folder-listing';

export interface ScannedFile {
  repo: string;
  path: string;
  absolute: string;
  size: number;
  mtimeMs: number;
  ctimeMs: number;
}

/** Plain JSON, for the caller to store and hand back. */
export interface ScanListing {
  repositories: [id: string, listing: RepositoryListing][];
}

export interface Scan {
  /** The very object that was passed in, if it still holds. */
  listing: ScanListing;
  /** Sorted by repository and path, as is `skipped`. */
  files: ScannedFile[];
  skipped: SkippedFile[];
}

const NO_LINKS = { followLinks: false };

/** The files to index. With the last listing, an unchanged project costs one `stat` for each folder and file. */
export async function scanProject(project: Project, previous?: ScanListing): Promise<Scan> {
  const known = new Map(previous?.repositories);
  const scan: Scan = { listing: { repositories: [] }, files: [], skipped: [] };
  for (const repository of project.repositories.toSorted((a, b) => (a.id < b.id ? -1 : 1))) {
    const listing = await new RepositoryLister(project, repository, known.get(repository.id)).list();
    scan.listing.repositories.push([repository.id, listing]);
    collect(repository, listing, scan);
  }
  const { repositories } = scan.listing;
  const holds = repositories.length === known.size && repositories.every(([id, listing]) => listing === known.get(id));
  return holds && previous ? { ...scan, listing: previous } : scan;
}

function collect({ id: repo, root }: Repository, listing: RepositoryListing, scan: Scan): void {
  const paths: string[] = [];
  const skipped: SkippedFile[] = [];
  for (const [key, folder] of Object.entries(listing.folders)) {
    const prefix = key === '/' ? '' : `${key.slice(1)}/`;
    for (const name of folder.files) paths.push(prefix + name);
    for (const [name, reason] of folder.skipped ?? [])
      skipped.push({ repo, path: name ? prefix + name : key.slice(1) || '.', reason });
  }
  const base = root.endsWith(sep) ? root : root + sep;
  for (const path of paths.sort()) {
    const absolute = base + (sep === '/' ? path : path.replaceAll('/', sep));
    const stats = statIfPresent(absolute, NO_LINKS);
    if (!stats?.isFile()) continue;
    const { size, mtimeMs, ctimeMs } = stats;
    if (size > MAX_FILE_BYTES) skipped.push({ repo, path, reason: TOO_LARGE });
    else scan.files.push({ repo, path, absolute, size, mtimeMs, ctimeMs });
  }
  for (const file of skipped.sort((a, b) => (a.path < b.path ? -1 : 1))) scan.skipped.push(file);
}
