import { sep } from 'node:path';
import { type FileKey, fileKey, splitFileKey } from '../model/ids';
import type { PackageInfo, Repository } from '../model/project';
import { dependsOn, foldersAbove } from '../model/dependencies';

/** What import resolution may ask about the project. */
export interface ProjectFiles {
  repositories: readonly Repository[];
  packages: readonly PackageInfo[];
  has(key: FileKey): boolean;
  keys(isWanted: (key: FileKey) => boolean): FileKey[];
  /** Whether a file that is not indexed may be read for what it exports. */
  borrow?(key: FileKey): boolean;
  /** A configuration file's text, also one that is not indexed. */
  read(repo: string, path: string): string | undefined;
}

/** The project's files by absolute path with `/`, since an import may lead from one repository into another. */
export class FileTree {
  private readonly roots: { repo: string; root: string }[];
  /** By extension, the folders that hold such a file. */
  private readonly holders = new Map<string, Set<string>>();

  constructor(readonly files: ProjectFiles) {
    this.roots = files.repositories
      .map(({ id, root }) => ({ repo: id, root: `/${root.split(sep).filter(Boolean).join('/')}` }))
      .sort((a, b) => b.root.length - a.root.length);
  }

  absolute(repo: string, path: string): string {
    const root = this.roots.find((it) => it.repo === repo)?.root ?? '';
    return path ? `${root}/${path}` : root;
  }

  absoluteOf(key: FileKey): string {
    const { repo, path } = splitFileKey(key);
    return this.absolute(repo, path);
  }

  /** Undefined outside every repository. */
  locate(absolute: string): { repo: string; path: string } | undefined {
    for (const { repo, root } of this.roots) {
      if (absolute === root) return { repo, path: '' };
      if (absolute.startsWith(root) && absolute[root.length] === '/') {
        return { repo, path: absolute.slice(root.length + 1) };
      }
    }
    return undefined;
  }

  keyAt(absolute: string): FileKey | undefined {
    const place = this.locate(absolute);
    const key = place && fileKey(place.repo, place.path);
    return key !== undefined && this.files.has(key) ? key : undefined;
  }

  read(absolute: string): string | undefined {
    const place = this.locate(absolute);
    return place && this.files.read(place.repo, place.path);
  }

  /** The first of `stem + suffix` that is a file. Notes in `probes` that the answer may change. */
  probe(stem: string, suffixes: readonly string[], probes: string[]): FileKey | undefined {
    const place = this.locate(stem);
    if (!place) return undefined;
    probes.push(dependsOn.module(place.repo, place.path));
    for (const suffix of suffixes) {
      const key = fileKey(place.repo, place.path ? place.path + suffix : suffix.slice(1));
      if (this.files.has(key)) return key;
    }
    return undefined;
  }

  /** Like `probe`, among the files that are there but not indexed. */
  borrow(stem: string, suffixes: readonly string[]): FileKey | undefined {
    const place = this.locate(stem);
    if (!place?.path || place.path.includes('node_modules/')) return undefined;
    return suffixes.map((suffix) => fileKey(place.repo, place.path + suffix)).find((key) => this.files.borrow?.(key));
  }

  holdsAny(absolute: string, extension: string, probes: string[]): boolean {
    const place = this.locate(absolute);
    if (!place) return false;
    probes.push(dependsOn.namespace(place.repo, place.path));
    const folders = this.holders.get(extension) ?? this.foldersHolding(extension);
    this.holders.set(extension, folders);
    return folders.has(fileKey(place.repo, place.path));
  }

  /** `folder` and those above it that are still inside a repository, nearest first. */
  *upwards(folder: string): Generator<string> {
    for (let at = folder; at !== '' && this.locate(at); at = at.slice(0, at.lastIndexOf('/'))) yield at;
  }

  private foldersHolding(extension: string): Set<string> {
    const folders = new Set<string>();
    for (const key of this.files.keys((it) => it.endsWith(extension))) {
      const { repo, path } = splitFileKey(key);
      for (const folder of foldersAbove(path)) folders.add(fileKey(repo, folder));
    }
    return folders;
  }
}
