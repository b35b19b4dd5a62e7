import fs from 'node:fs';
import { join, posix } from 'node:path';
import { messageOf } from '../model/errors';
import type { Project, Repository } from '../model/project';
import { errorCode, isMissing } from '../platform/file-errors';
import { realPath, statIfPresent } from '../platform/files';
import { findCheckout, type GitCheckout, runGit } from '../platform/git';
import { hashOf } from '../text/hash';
import { isSeparateTree, repositoryOf } from './exclusions';
import { IgnoreRules, outerRules, readIgnoreFile } from './git-ignore';
import { ScanRules } from './scan-rules';
import { mayBeSparse, namesLeftOut, NOT_CHECKED_OUT } from './sparse-checkout';

/** What counts in one folder, and what that was decided from. */
export interface FolderListing {
  /** While it holds, the folder need not be read. Empty if the folder was too new to trust. */
  stamp: string;
  /** A hash of all its entries. While it holds, no rule need be applied again. */
  entries: string;
  /** A hash of its `.gitignore`. */
  ignore?: string;
  /** The stamp of git's index, where an entry is ignored unless it is tracked. */
  tracked?: string;
  files: string[];
  folders: string[];
  /** An empty name stands for the folder itself. */
  skipped?: [name: string, reason: string][];
}

export interface RepositoryListing {
  /** A hash of the rules that come from outside the repository's folder. */
  rules: string;
  /** By path with a leading slash, which keeps names such as `constructor` apart from an object's own. */
  folders: Record<string, FolderListing>;
}

/** Raise it when a rule changes, so that stored listings are made anew. */
const RULES_VERSION = 1;
const NO_RULES = hashOf('');

/** Lists one repository's folders, and does again only what has changed since `previous`. */
export class RepositoryLister {
  private readonly checkout: GitCheckout | undefined;
  private readonly scanRules: ScanRules;
  private readonly indexStamp: string;
  private readonly folders: Record<string, FolderListing> = {};
  private tracked: Promise<Set<string>> | undefined;
  private readonly isSparse: boolean;
  private leftOut: Promise<Map<string, string[]>> | undefined;
  private gitProblem: string | undefined;
  private changed = false;

  constructor(
    private readonly project: Project,
    private readonly repository: Repository,
    private readonly previous: RepositoryListing | undefined,
  ) {
    this.checkout = repository.isGit ? findCheckout(repository.root) : undefined;
    this.isSparse = this.checkout !== undefined && mayBeSparse(this.checkout);
    this.scanRules = new ScanRules(project, repository);
    const index = this.checkout && statIfPresent(join(this.checkout.gitDir, 'index'));
    this.indexStamp = index ? `${index.size}:${stampOf(index)}` : 'none';
  }

  /** `previous` itself if it still holds. */
  async list(): Promise<RepositoryListing> {
    const outer = outerRules(this.checkout);
    const { root, config } = this.project;
    const rules = hashOf(
      JSON.stringify([
        RULES_VERSION,
        root,
        this.repository.root,
        config.exclude,
        this.scanRules.foreign,
        outer.source,
        this.isSparse,
      ]),
    );
    await this.visit('', outer, this.previous?.rules === rules);
    const holds =
      !this.changed && Object.keys(this.folders).length === Object.keys(this.previous?.folders ?? {}).length;
    return holds && this.previous?.rules === rules ? this.previous : { rules, folders: this.folders };
  }

  private async visit(path: string, outer: IgnoreRules, outerHolds: boolean): Promise<void> {
    // Joining, which normalizes, would take as long as the look itself.
    const absolute = path ? `${this.repository.root}/${path}` : this.repository.root;
    const stats = statIfPresent(absolute, { followLinks: false });
    if (!stats?.isDirectory()) return;
    const known = outerHolds ? this.previous?.folders[`/${path}`] : undefined;
    const stamp = isTooNew(stats) ? '' : stampOf(stats);
    const isUntouched = stamp !== '' && stamp === known?.stamp;

    const ignoreText = isUntouched && known.ignore === undefined ? '' : readIgnoreFile(absolute);
    const rules = ignoreText ? new IgnoreRules(ignoreText, this.inCheckout(path), outer) : outer;
    const rulesHold = outerHolds && (known?.ignore ?? NO_RULES) === (ignoreText ? hashOf(ignoreText) : NO_RULES);
    const usable = rulesHold && (known?.tracked ?? this.indexStamp) === this.indexStamp ? known : undefined;

    const listing = usable && isUntouched ? usable : await this.read(path, stamp, rules, ignoreText, usable);
    this.folders[`/${path}`] = listing;
    for (const name of listing.folders) await this.visit(path ? `${path}/${name}` : name, rules, rulesHold);
  }

  private async read(
    path: string,
    stamp: string,
    rules: IgnoreRules,
    ignoreText: string,
    usable?: FolderListing,
  ): Promise<FolderListing> {
    const absolute = join(this.repository.root, path);
    const listing: FolderListing = { stamp, entries: '', files: [], folders: [] };
    let entries: fs.Dirent[] = [];
    try {
      entries = fs.readdirSync(absolute, { withFileTypes: true });
      listing.entries = hashOf(entries.map((entry) => describe(absolute, entry)).join('\0'));
    } catch (error) {
      if (!isMissing(error)) listing.skipped = [['', `the folder cannot be read (${errorCode(error)})`]];
    }
    if (usable?.entries === listing.entries) return { ...usable, stamp };
    this.changed = true;

    const names = entries.map(({ name }) => name);
    if (names.includes('.gitignore')) listing.ignore = hashOf(ignoreText);
    if (path !== '' && isSeparateTree((name) => names.includes(name))) {
      const isSubmodule = findCheckout(absolute)?.gitDir.match(/[\\/]\.git[\\/]modules[\\/]/);
      if (isSubmodule) listing.skipped = [['', 'a git submodule; name it under "repositories" to index it']];
      return listing;
    }
    for (const entry of entries) {
      const { name } = entry;
      const inner = path ? `${path}/${name}` : name;
      const tested = entry.isDirectory() ? `${inner}/` : inner;
      const kind = entry.isFile() ? 'file' : entry.isDirectory() ? 'folder' : 'link';
      if (this.scanRules.leavesOut(inner, kind, names)) continue;
      if (rules.ignores(this.inCheckout(tested))) {
        listing.tracked = this.indexStamp;
        if (!(await this.trackedPaths()).has(tested.normalize())) continue;
      }
      const reason = this.reasonToSkip(absolute, entry);
      if (reason) (listing.skipped ??= []).push([name, reason]);
      else if (entry.isDirectory()) listing.folders.push(name);
      else if (entry.isFile()) listing.files.push(name);
    }
    if (this.isSparse) {
      listing.tracked = this.indexStamp;
      for (const name of await this.absentNames(path, names)) (listing.skipped ??= []).push([name, NOT_CHECKED_OUT]);
    }
    if (listing.tracked && this.gitProblem) (listing.skipped ??= []).push(['', this.gitProblem]);
    return listing;
  }

  private async absentNames(path: string, present: string[]): Promise<string[]> {
    // Doctor tells why git refuses.
    this.leftOut ??= namesLeftOut(this.repository.root).catch(() => new Map());
    const isWanted = (name: string): boolean =>
      !this.scanRules.leavesOut(posix.join(path, name), posix.extname(name) ? 'file' : 'folder', present);
    return (await this.leftOut).get(path)?.filter((name) => !present.includes(name) && isWanted(name)) ?? [];
  }

  /** A link is never followed: a target in the project is indexed, or not, under its own name. */
  private reasonToSkip(folder: string, entry: fs.Dirent): string | undefined {
    if (entry.name.includes('\ufffd')) return 'its name is not valid Unicode';
    const leaves = entry.isSymbolicLink() && !repositoryOf(this.project, realPath(join(folder, entry.name)));
    return leaves ? 'a link that leaves the project' : undefined;
  }

  /** Tracked files and their folders, which git does not ignore whatever the rules say. */
  private trackedPaths(): Promise<Set<string>> {
    return (this.tracked ??= (async () => {
      const paths = new Set<string>();
      if (this.indexStamp === 'none') return paths;
      const listed = await runGit(this.repository.root, 'ls-files', ['-z']).catch((error: unknown) => {
        this.gitProblem = `its ignored files, even if tracked: ${messageOf(error)}`;
        return '';
      });
      for (const file of listed.normalize().split('\0')) {
        for (
          let path = file;
          path && !paths.has(path);
          path = path.slice(0, path.lastIndexOf('/', path.length - 2) + 1)
        ) {
          paths.add(path);
        }
      }
      return paths;
    })());
  }

  private inCheckout(path: string): string {
    return [this.checkout?.inner, path].filter(Boolean).join('/');
  }
}

function describe(folder: string, entry: fs.Dirent): string {
  if (entry.isSymbolicLink()) return `${entry.name}/>${realPath(join(folder, entry.name))}`;
  return entry.isFile() ? entry.name : `${entry.name}/${entry.isDirectory() ? '' : '?'}`;
}

function stampOf({ mtimeMs, ctimeMs, ino }: fs.Stats): string {
  return `${mtimeMs}:${ctimeMs}:${ino}`;
}

/** A second change within one tick of the file system's clock would leave the same stamp. */
function isTooNew({ mtimeMs, ctimeMs }: fs.Stats): boolean {
  const tick = mtimeMs % 1000 === 0 ? 2000 : 50;
  return Date.now() - Math.max(mtimeMs, ctimeMs) <= tick;
}
