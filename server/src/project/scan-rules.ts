import type { Project, Repository } from '../model/project';
import { foreignFolders, neverOpened, type PathTest } from './exclusions';
import { isOutputFolder, isToolFolder } from './file-kinds';

/** What one repository's scan leaves out by name alone, whether the names come from the disk or from a commit. */
export class ScanRules {
  /** Folders within it that are not its own. */
  readonly foreign: string[];
  private readonly isForbidden: PathTest;

  constructor(project: Project, repository: Repository) {
    this.foreign = foreignFolders(project, repository);
    this.isForbidden = neverOpened(project, repository);
  }

  leavesOut(path: string, kind: 'file' | 'folder' | 'link', namesBeside: readonly string[]): boolean {
    const name = path.slice(path.lastIndexOf('/') + 1);
    if (isToolFolder(name) || name === '.DS_Store' || this.isForbidden(kind === 'folder' ? `${path}/` : path))
      return true;
    return kind !== 'file' && (this.foreign.includes(path) || isOutputFolder(path, () => namesBeside));
  }
}
