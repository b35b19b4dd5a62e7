import { join } from 'node:path';
import { pathWithin, realPath } from '../../platform/files';

function moved(path: string, from: string, to: string): string | undefined {
  const rest = pathWithin(from, path);
  return rest === undefined ? undefined : join(to, rest);
}

/** The engine speaks of real paths. An editor that opened the folder through a symlink takes those for other files. */
export class EditorPaths {
  private readonly folders: { shown: string; real: string }[];

  constructor(folders: string[]) {
    this.folders = folders.map((shown) => ({ shown, real: realPath(shown) }));
  }

  toEditor(path: string): string {
    return this.folders.map(({ shown, real }) => moved(path, real, shown)).find(Boolean) ?? path;
  }

  toEngine(path: string): string {
    return this.folders.map(({ shown, real }) => moved(path, shown, real)).find(Boolean) ?? path;
  }
}
