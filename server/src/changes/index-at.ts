import { Draft } from '../indexer/draft';
import type { FileChanges } from '../indexer/file-changes';
import { IndexUpdate } from '../indexer/index-update';
import type { FileToParse } from '../indexer/parse-file';
import { type FileKey, fileKey } from '../model/ids';
import type { CallOptions } from '../model/progress';
import type { Project, Repository, SkippedFile } from '../model/project';
import { gitFields } from '../project/git-changes';
import { NOT_CHECKED_OUT, outsideCheckout } from '../project/sparse-checkout';
import { IndexDocuments } from '../store/index-documents';
import { documentId } from '../store/index-layout';
import { IndexReader } from '../store/index-reader';
import { OverlayReader } from '../store/overlay-reader';
import type { Bases } from './bases';
import { listedFiles, readBlobs, treeOf } from './commit-files';

/** What it takes to turn today's files into those of a commit. */
export interface Rollback {
  /** Files that differ, or that are gone today. */
  restored: FileToParse[];
  /** Indexed files that the commit lacks, or whose old content cannot be read. */
  removed: FileKey[];
  skipped: SkippedFile[];
  linksOnly?: FileChanges['linksOnly'];
}

/**
 * The index as a checkout of each repository's base would have it, under today's configuration. It checks nothing out
 * and writes nothing, and parses and links in proportion to the difference.
 */
export async function indexAt(
  project: Project,
  index: IndexReader,
  bases: Bases,
  call: CallOptions = {},
): Promise<IndexReader> {
  return rolledBack(project, index, await rollbackOf(project, index, bases), call);
}

export async function rollbackOf(project: Project, index: IndexReader, bases: Bases): Promise<Rollback> {
  const rollbacks = await Promise.all(
    [...bases].map(([repository, commit]) => rollbackTo(project, index, repository, commit)),
  );
  const isRolledBack = ({ repo, reason }: SkippedFile): boolean =>
    reason !== NOT_CHECKED_OUT && [...bases.keys()].some(({ id }) => id === repo);
  const skippedElsewhere =
    index.documents.get<SkippedFile[]>(documentId.skipped)?.filter((it) => !isRolledBack(it)) ?? [];
  return {
    restored: rollbacks.flatMap((it) => it.restored),
    removed: rollbacks.flatMap((it) => it.removed),
    skipped: [...skippedElsewhere, ...rollbacks.flatMap((it) => it.skipped)],
  };
}

/**
 * The number of git processes does not grow with the files. Without a commit, the repository was empty.
 */
async function rollbackTo(
  project: Project,
  index: IndexReader,
  repository: Repository,
  commit: string | undefined,
): Promise<Rollback> {
  const { entries } = index.documents;
  const indexed = [...entries.values()].filter(({ repo }) => repo === repository.id);
  if (commit === undefined) return { restored: [], removed: indexed.map(({ key }) => key), skipped: [] };
  const [tree, differing] = await Promise.all([treeOf(repository, commit), differingFrom(repository, commit)]);
  const keyOf = (path: string): FileKey => fileKey(repository.id, path);
  const absent = index.documents.get<SkippedFile[]>(documentId.skipped) ?? [];
  const isOutside = outsideCheckout(absent, repository.id);
  const listed = listedFiles(project, repository, tree.keys()).filter((path) => !isOutside(path));
  const isDifferent = new Set(differing);
  const outdated = listed.filter((path) => isDifferent.has(path) || !entries.has(keyOf(path)));
  const { files, skipped } = await readBlobs(
    repository,
    commit,
    outdated.map((path) => [path, tree.get(path) ?? '']),
  );
  const kept = new Set(listed);
  for (const { path } of skipped) kept.delete(path);
  const removed = indexed.filter(({ path }) => !kept.has(path));
  return { restored: files, removed: removed.map(({ key }) => key), skipped };
}

function differingFrom(repository: Repository, commit: string): Promise<string[]> {
  return gitFields(repository, 'diff', [
    '--name-only',
    '--no-renames',
    '--relative',
    '-z',
    '--end-of-options',
    commit,
    '--',
  ]);
}

/** The type checker's edges are today's, and play no part in the result. */
export async function rolledBack(
  project: Project,
  index: IndexReader,
  { restored, removed, skipped, linksOnly }: Rollback,
  call: CallOptions = {},
): Promise<IndexReader> {
  const contents = new Map<FileKey, Uint8Array | undefined>(removed.map((key) => [key, undefined]));
  for (const { repo, path, bytes } of restored) contents.set(fileKey(repo, path), bytes);
  const draft = new Draft(index.documents);
  const changes: FileChanges = { touched: restored, removed, skipped, contents, settingsChanged: false, linksOnly };
  await new IndexUpdate(project, draft, changes).run(index.documents.meta?.signature ?? '', { signal: call.signal });
  return new IndexReader(
    new IndexDocuments(new OverlayReader(index.documents.reader, draft.finish())),
    false,
    contents,
  );
}
