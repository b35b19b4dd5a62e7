import { languageOf } from '../languages/file-kinds';
import { parserFor } from '../languages/parsers';
import { UserError } from '../model/errors';
import type { SymbolFact } from '../model/facts';
import { fileKey, type NodeId, symbolId } from '../model/ids';
import type { Project, Repository } from '../model/project';
import type { ProjectIndex } from '../model/project-index';
import { isSecretPath } from '../project/exclusions';
import { baseOf, changedPaths, type PathStatus, readCommitted } from '../project/git-changes';

/** A file that differs from a commit, by what its syntax says: layout and comments are no change. */
export interface ChangedFile {
  repo: string;
  path: string;
  status: PathStatus;
  /** The innermost symbols that are new or differ, with what they were. */
  changed: { id: NodeId; before?: SymbolFact; after: SymbolFact }[];
  removed: SymbolFact[];
}

/** For each git repository, the commit to compare with; none before its first commit. */
export type Bases = Map<Repository, string | undefined>;

/** Where each repository branched from `ref`, or its head if it has no such ref. */
export async function basesOf(project: Project, ref: string): Promise<Bases> {
  const repositories = project.repositories.filter(({ isGit }) => isGit);
  const found = await Promise.all(repositories.map((repository) => baseOf(repository, ref)));
  if (repositories.length === 0) {
    throw new UserError(
      'not-found',
      'The project has no git repository to compare with.',
      'Name paths or a target instead.',
    );
  }
  if (ref !== 'HEAD' && found.every((base) => base === undefined)) {
    throw new UserError(
      'not-found',
      `No repository of the project has a commit "${ref}".`,
      'Give a branch, tag or commit that exists.',
    );
  }
  const bases: Bases = new Map();
  for (const [at, repository] of repositories.entries())
    bases.set(repository, found[at] ?? (await baseOf(repository, 'HEAD')));
  return bases;
}

export async function changedFiles(project: Project, index: ProjectIndex, bases: Bases): Promise<ChangedFile[]> {
  const files: ChangedFile[] = [];
  for (const [repository, base] of bases) {
    for (const [path, status] of await changedPaths(repository, base)) {
      const isKnown = status === 'deleted' ? !isSecretPath(path) : index.file(fileKey(repository.id, path));
      if (isKnown) files.push(await compareFile(project, index, repository, path, status, base));
    }
  }
  return files;
}

export async function compareFile(
  project: Project,
  index: ProjectIndex,
  repository: Repository,
  path: string,
  status: PathStatus,
  base: string | undefined,
): Promise<ChangedFile> {
  const repo = repository.id;
  const key = fileKey(repo, path);
  const parser = status === 'added' ? undefined : await parserFor(languageOf(path));
  const oldText = parser && base && (await readCommitted(project, repository, base, path));
  const old = new Map(parser?.parse(path, oldText ?? '').outline.symbols.map((it) => [it.qualifiedName, it]));
  const now = index.outline(key)?.symbols ?? [];
  const differing = now.filter((it) => old.get(it.qualifiedName)?.fingerprint !== it.fingerprint);
  const present = new Set(now.map(({ qualifiedName }) => qualifiedName));
  const removed = [...old.values()].filter(({ qualifiedName }) => !present.has(qualifiedName));
  // A class differs whenever a member does; it counts itself only if its own head changed, or nothing inside it did.
  const explained = new Set(
    [...differing, ...removed].flatMap(({ parent, kind }) =>
      kind === 'function' || kind === 'handler' ? [] : (parent ?? []),
    ),
  );
  const changed = differing
    .filter(
      (it) =>
        !explained.has(it.qualifiedName) ||
        it.kind === 'interface' ||
        old.get(it.qualifiedName)?.signature !== it.signature,
    )
    .map((after) => ({ id: symbolId(key, after.qualifiedName), before: old.get(after.qualifiedName), after }));
  return { repo, path, status, changed, removed };
}
