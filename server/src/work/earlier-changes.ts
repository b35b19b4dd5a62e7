import { join } from 'node:path';
import { UserError } from '../model/errors';
import { fileKey, type FileKey } from '../model/ids';
import type { Project, Repository, StateLocation } from '../model/project';
import { writeFileAtomic } from '../platform/atomic-file';
import { readTextIfPresent, statIfPresent } from '../platform/files';
import { formatStateFile, isJsonObject, parseJsonObject, refuseNewerFormat } from '../platform/state-format';
import { baseOf, changedPaths } from '../project/git-changes';
import { readProjectFile } from '../project/read-file';
import { hashOf } from '../text/hash';

/** An untracked folder of dependencies must not make the start of a task slow. */
const MAX_HASHED = 500;

/** What was uncommitted in this checkout when a task began, and so is not that task's work. */
export class EarlierChanges {
  private readonly path: string;
  private marks: Record<string, unknown> | undefined;

  constructor(
    private readonly project: Project,
    { stateDir }: StateLocation,
    task: string,
  ) {
    this.path = join(stateDir, 'tasks', 'uncommitted', `${task}.json`);
  }

  /** Only once in each checkout: later, the task's own work is uncommitted too. */
  async note(): Promise<void> {
    const repositories = this.project.repositories.filter(({ isGit }) => isGit);
    if (repositories.length === 0 || statIfPresent(this.path)) return;
    const files: Record<FileKey, string> = {};
    for (const repository of repositories) {
      for (const [at, path] of (await uncommittedIn(repository)).entries()) {
        const hash = at < MAX_HASHED ? this.hashOf(repository, path) : undefined;
        files[fileKey(repository.id, path)] = hash ?? stampOf(repository, path);
      }
    }
    writeFileAtomic(this.path, formatStateFile({ files }));
  }

  /** Whether the file was uncommitted then, and is still as it was. */
  includes(repository: Repository, path: string): boolean {
    const mark = (this.marks ??= this.read())[fileKey(repository.id, path)];
    return mark !== undefined && (mark === stampOf(repository, path) || mark === this.hashOf(repository, path));
  }

  private read(): Record<string, unknown> {
    const stored = parseJsonObject(readTextIfPresent(this.path));
    refuseNewerFormat(stored, this.path);
    return isJsonObject(stored?.files) ? stored.files : {};
  }

  private hashOf({ id }: Repository, path: string): string | undefined {
    const text = readProjectFile(this.project, id, path);
    return text === undefined ? undefined : hashOf(text);
  }
}

/** For a file that we do not read: a secret, a binary or a large one. */
function stampOf({ root }: Repository, path: string): string {
  const stats = statIfPresent(join(root, path), { followLinks: false });
  return stats ? `${stats.size} ${stats.mtimeMs}` : 'deleted';
}

async function uncommittedIn(repository: Repository): Promise<string[]> {
  try {
    return (await changedPaths(repository, await baseOf(repository, 'HEAD'))).map(([path]) => path);
  } catch (error) {
    // A task needs no git. With nothing noted, every change counts.
    if (error instanceof UserError) return [];
    throw error;
  }
}
