import { posix } from 'node:path';
import { fileAt } from '../../changes/file-at';
import type { Project, Repository } from '../../model/project';
import { readHead } from '../../platform/git';
import { gitFields } from '../../project/git-changes';
import { readProjectFile } from '../../project/read-file';
import { remembered } from '../remembered';

/** A path that git knew and that is gone. */
export interface Deletion {
  /** Absent while the deletion is not committed. */
  commit?: string;
  /** In seconds. */
  time: number;
}

const MAX_RENAMES = 5;
const MAX_COMPARED = 200;

/** What git remembers of a repository's paths. */
export class PathHistory {
  private readonly renames = new Map<string, Map<string, string>>();

  private constructor(
    private readonly project: Project,
    private readonly repository: Repository,
    /** Files that are there now, tracked or not. */
    readonly present: ReadonlySet<string>,
    readonly committed: ReadonlySet<string>,
    /** Files, and folders with a closing `/`, each by its latest deletion. */
    readonly deleted: ReadonlyMap<string, Deletion>,
  ) {}

  static async read(project: Project, repository: Repository): Promise<PathHistory> {
    const [listed, missing, committed, log] = await Promise.all([
      gitFields(repository, 'ls-files', ['-z', '--cached', '--others', '--exclude-standard']),
      gitFields(repository, 'ls-files', ['-z', '--deleted']),
      gitFields(repository, 'ls-tree', ['-r', '-z', '--name-only', 'HEAD']),
      remembered([repository.root, readHead(repository.root)?.commit ?? Date.now()], () =>
        gitFields(repository, 'log', [
          '--no-renames',
          '--diff-filter=D',
          '--name-only',
          '--relative',
          '-z',
          '--format=%x01%H %ct',
          'HEAD',
          '--',
        ]),
      ),
    ]);
    const gone = new Set(missing);
    const present = new Set(listed.filter((path) => !gone.has(path)));
    const deleted = new Map<string, Deletion>();
    const note = (path: string, deletion: Deletion): void => {
      for (const it of [path, ...foldersAbove(path)]) if (!deleted.has(it)) deleted.set(it, deletion);
    };
    for (const path of committed) if (!present.has(path)) note(path, { time: Infinity });
    let deletion: Deletion = { time: 0 };
    for (const field of log) {
      if (field.startsWith('\x01'))
        deletion = { commit: field.slice(1, field.indexOf(' ')), time: Number(field.slice(field.indexOf(' '))) };
      else note(field.replace(/^\n/, ''), deletion);
    }
    for (const folder of [...present].flatMap(foldersAbove)) present.add(folder);
    for (const path of present) deleted.delete(path);
    return new PathHistory(project, repository, present, new Set(committed), deleted);
  }

  /** Where a deleted file or folder went, if it was moved and is still there. */
  async successorOf(path: string): Promise<string | undefined> {
    let at: string | undefined = path;
    for (let hops = 0; at !== undefined && hops < MAX_RENAMES; hops++) {
      const deletion = this.deleted.get(at);
      if (!deletion) return this.present.has(at) ? at : undefined;
      at = movedTo(at, await this.renamesIn(deletion.commit));
    }
    return undefined;
  }

  private async renamesIn(commit: string | undefined): Promise<Map<string, string>> {
    let renames = this.renames.get(commit ?? '');
    if (!renames)
      this.renames.set(
        commit ?? '',
        (renames = commit ? await this.committedRenames(commit) : await this.pendingRenames()),
      );
    return renames;
  }

  private async committedRenames(commit: string): Promise<Map<string, string>> {
    const listed = (...flags: string[]): Promise<string[]> =>
      gitFields(this.repository, 'show', [...flags, '--relative', '-z', '--format=', commit, '--']);
    const renames = new Map<string, string>();
    try {
      const fields = await listed('-M', '-l3000', '--diff-filter=R', '--name-status');
      for (let at = 0; at + 2 < fields.length; at += 3) renames.set(fields[at + 1] ?? '', fields[at + 2] ?? '');
    } catch {
      // A partial clone lacks the contents that git compares, which leaves the names.
      const [removed = [], added = []] = await Promise.all(
        ['D', 'A'].map((status) => listed('--no-renames', `--diff-filter=${status}`, '--name-only')),
      );
      for (const path of removed) {
        const [only, ...others] = added.filter((it) => posix.basename(it) === posix.basename(path));
        if (only !== undefined && others.length === 0) renames.set(path, only);
      }
    }
    return renames;
  }

  /** Git does not pair a deletion with an untracked file, so the one new file of the same name or content is taken. */
  private async pendingRenames(): Promise<Map<string, string>> {
    const added = [...this.present].filter((path) => !path.endsWith('/') && !this.committed.has(path));
    const removed = [...this.committed].filter((path) => !this.present.has(path));
    const renames = new Map<string, string>();
    for (const path of removed) {
      let candidates = added.filter((it) => posix.basename(it) === posix.basename(path));
      if (candidates.length !== 1) candidates = await this.withContentOf(path, added);
      if (candidates.length === 1) renames.set(path, candidates[0] ?? '');
    }
    return renames;
  }

  private async withContentOf(path: string, candidates: string[]): Promise<string[]> {
    const { project, repository } = this;
    const alike = candidates.filter((it) => posix.extname(it) === posix.extname(path));
    const old =
      alike.length > 0 && alike.length <= MAX_COMPARED
        ? (await fileAt(project, repository, 'HEAD', path))?.text
        : undefined;
    return old ? alike.filter((it) => readProjectFile(project, repository.id, it) === old) : [];
  }
}

function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}

/** A folder went where most of its files did. */
function movedTo(path: string, renames: ReadonlyMap<string, string>): string | undefined {
  if (!path.endsWith('/')) return renames.get(path);
  const inside = [...renames].filter(([from]) => from.startsWith(path));
  const votes = new Map<string, number>();
  for (const [from, to] of inside) {
    const rest = from.slice(path.length);
    const folder = to.slice(0, -rest.length);
    if (to.endsWith(`/${rest}`)) votes.set(folder, (votes.get(folder) ?? 0) + 1);
  }
  return [...votes].find(([, count]) => count * 2 > inside.length)?.[0];
}
