import { join } from 'node:path';
import { type FileKey, fileKey, keyOf, splitFileKey } from '../model/ids';
import type { Project, SkippedFile } from '../model/project';
import { pathWithin, statIfPresent } from '../platform/files';
import { type ScanListing, type ScannedFile, scanProject } from '../project/scan';
import type { IndexDocuments } from '../store/index-documents';
import { documentId } from '../store/index-layout';
import { hashOf } from '../text/hash';
import { isUnchanged } from './stamps';

/** How the files on disk differ from an index, going by their stamps. */
export interface FileChanges {
  /** New, or perhaps changed. */
  touched: ScannedFile[];
  removed: FileKey[];
  /** Present when it differs from the stored one. */
  listing?: ScanListing;
  skipped?: SkippedFile[];
  /** What these files hold instead of what is on disk. Undefined marks one that is not there. */
  contents?: ReadonlyMap<FileKey, Uint8Array | undefined>;
  /** The configuration's `env` or `rules`, or a file that import resolution read, has changed. */
  settingsChanged: boolean;
  /** For a draft of which only the surface is read: no other file is linked again. */
  linksOnly?: ReadonlySet<FileKey>;
}

/** A file that grows past this is for the scan to judge. */
const SURELY_SMALL = 1_000_000;

export function isEmpty({ touched, removed, listing, skipped, settingsChanged }: FileChanges): boolean {
  return touched.length === 0 && removed.length === 0 && !listing && !skipped && !settingsChanged;
}

/** A hash of the settings that links depend on. */
export function linkSettingsOf({ config }: Project): string {
  return hashOf(JSON.stringify([config.env, config.rules.map(({ line: _line, ...rule }) => rule)]));
}

/** Empty for a file that is not there. */
export function inputStamp(project: Project, key: FileKey): string {
  const { repo, path } = splitFileKey(key);
  const root = project.repositories.find(({ id }) => id === repo)?.root;
  const stats = root === undefined ? undefined : statIfPresent(join(root, path));
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
}

export async function findChanges(project: Project, documents: IndexDocuments | undefined): Promise<FileChanges> {
  const previous = documents?.get<ScanListing>(documentId.listing);
  const { files, listing, skipped } = await scanProject(project, previous);
  const entries = documents?.entries ?? new Map<FileKey, never>();
  let stillThere = 0;
  const touched = files.filter((file) => {
    const entry = entries.get(fileKey(file.repo, file.path));
    if (entry) stillThere++;
    return !entry || !isUnchanged(entry, file);
  });
  const present = stillThere === entries.size ? undefined : new Set(files.map(({ repo, path }) => fileKey(repo, path)));
  const meta = documents?.meta;
  // The update judges these itself.
  const added = new Set(meta && touched.map(keyOf).filter((key) => !entries.has(key)));
  return {
    touched,
    removed: present ? [...entries.keys()].filter((key) => !present.has(key)) : [],
    listing: listing === previous ? undefined : listing,
    skipped: JSON.stringify(skipped) === documents?.reader.get(documentId.skipped) ? undefined : skipped,
    settingsChanged:
      meta?.settings !== linkSettingsOf(project) ||
      Object.entries(meta.inputs).some(([key, stamp]) => !added.has(key) && inputStamp(project, key) !== stamp),
  };
}

/** The changes that a list of saved files amounts to, if each is an indexed, plain file that is still there. */
export function savedFiles(
  project: Project,
  documents: IndexDocuments,
  paths: readonly string[],
): FileChanges | undefined {
  const touched: ScannedFile[] = [];
  for (const absolute of new Set(paths)) {
    const entry = project.repositories
      .map(({ id, root }) => {
        const path = pathWithin(root, absolute);
        return path === undefined ? undefined : documents.entry(fileKey(id, path));
      })
      .find(Boolean);
    const stats = statIfPresent(absolute, { followLinks: false });
    if (!entry || !stats?.isFile() || stats.size > SURELY_SMALL || /(ignore|ai-context\.ya?ml)$/i.test(absolute))
      return undefined;
    const { size, mtimeMs, ctimeMs } = stats;
    if (!isUnchanged(entry, stats))
      touched.push({ repo: entry.repo, path: entry.path, absolute, size, mtimeMs, ctimeMs });
  }
  return { touched, removed: [], settingsChanged: false };
}
