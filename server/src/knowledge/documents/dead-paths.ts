import { join, posix } from 'node:path';
import { addToList } from '../../model/list-map';
import type { Repository } from '../../model/project';
import { statIfPresent } from '../../platform/files';
import { IgnoreRules, readIgnoreFile } from '../../project/git-ignore';
import { isCode } from './past-files';
import type { Reference } from './references';
import type { Verdict } from './verdict';
import type { PathHistory } from './path-history';

/** The top of a drawing that shows how some project is laid out. */
const ANY_PROJECT = /^((my|your|example|new)[-_]\w+|project)\/?$/i;

/** Judges the paths that one repository's documents name. */
export class DeadPaths {
  private readonly byName = new Map<string, string[]>();

  constructor(
    private readonly repository: Repository,
    private readonly history: PathHistory,
    private readonly isStringInCode: (path: string) => boolean,
  ) {
    for (const path of [...history.present, ...history.deleted.keys()]) {
      const name = posix.basename(path);
      addToList(this.byName, name, path);
    }
  }

  /** `writtenAt` tells when the line was last written, in seconds. */
  async judge(written: string, document: string, writtenAt: () => Promise<number>): Promise<Verdict | undefined> {
    const { present, deleted } = this.history;
    const bare = written.replace(/^\.?\/|\/$/g, '');
    const folder = posix.dirname(document);
    const exact = [...new Set([posix.join(folder, bare), posix.normalize(bare)])].flatMap((path) => [path, `${path}/`]);
    // What begins with `./` says where it starts.
    const namesakes = /^\.\.?\//.test(written) ? [] : (this.byName.get(posix.basename(bare)) ?? []);
    const endings = namesakes.filter((path) => `/${path}`.replace(/\/$/, '').endsWith(`/${bare}`));
    const isThere = (path: string): boolean =>
      !path.startsWith('../') && statIfPresent(join(this.repository.root, path)) !== undefined;
    // A path may be given from any folder, so one that ends another is not called dead.
    if (
      exact.some(isThere) ||
      (endings.some((path) => present.has(path)) && !exact.some((path) => path.includes('/') && deleted.has(path)))
    )
      return undefined;

    const isDistinct = bare.includes('/') && exact.some((path) => deleted.has(path));
    const [path] = [...exact, ...endings]
      .filter((it) => deleted.has(it))
      .sort(
        (a, b) =>
          Number(exact.includes(b)) - Number(exact.includes(a)) ||
          (deleted.get(b)?.time ?? 0) - (deleted.get(a)?.time ?? 0),
      );
    const deletion = path === undefined ? undefined : deleted.get(path);
    if (path === undefined || !deletion || this.isBuildOutput(path)) return undefined;
    // A short name may be an example, unless it named something of ours when it was written.
    if (!isDistinct && deletion.time <= (await writtenAt())) return undefined;
    // Data that the program reads or writes where it runs need not be in the repository.
    if (!isCode(path) && !path.endsWith('/') && this.isStringInCode(bare)) return undefined;
    // Nor is `vendor/` a folder where the program's own names begin with it.
    if (!exact.includes(path) && written.endsWith('/') && this.isStringInCode(written)) return undefined;
    const successor = await this.history.successorOf(path);
    return {
      kind: 'path',
      commit: deletion.commit,
      replacement: successor && respelled(successor, path, written, folder),
    };
  }

  /** A drawing's first line is a folder, or else the project's name. What lay in a dead folder goes unsaid. */
  async judgeDrawn(
    { root, below, parents }: NonNullable<Reference['drawn']>,
    document: string,
  ): Promise<Verdict | undefined> {
    const { present, deleted } = this.history;
    if (ANY_PROJECT.test(root)) return undefined;
    const starts = [posix.dirname(document), '.'].flatMap((folder) => [posix.join(folder, root), folder]);
    const spellings = (path: string): string[] => [path.replace(/\/?$/, ''), path.replace(/\/?$/, '/')];
    const isKnown = (path: string): boolean => spellings(path).some((it) => present.has(it) || deleted.has(it));
    const start = starts.find((folder) => isKnown(posix.join(folder, below)));
    if (start === undefined || (isKnown(root) && !start.endsWith(root.replace(/\/$/, '')) && !start.endsWith(root)))
      return undefined;
    const path = spellings(posix.join(start, below)).find((it) => deleted.has(it));
    const isInDeadFolder = parents.length > 0 && deleted.has(posix.join(start, ...parents, '/'));
    if (!path || isInDeadFolder || this.isBuildOutput(path) || statIfPresent(join(this.repository.root, path)))
      return undefined;
    return { kind: 'path', commit: deleted.get(path)?.commit, subject: path };
  }

  /** A glob is dead if it matched files of the project, and now matches none. */
  async judgeGlob(glob: string, document: string): Promise<Verdict | undefined> {
    const { default: picomatch } = await import('picomatch');
    // The rules of a nested `.cursor` folder count from the folder that holds it.
    const folders = ['', document.replace(/(^|\/)\.\w+\/.*$/, '$1')];
    const bare = glob.replace(/^\.?\//, '').replace(/\/$/, '/**');
    const matches = picomatch(
      folders.flatMap((it) => [it + bare, ...(bare.includes('/') ? [`${it}${bare}/**`] : [`**/${bare}`])]),
      { dot: true },
    );
    const { present, deleted } = this.history;
    if ([...present].some((path) => matches(path))) return undefined;
    const [, deletion] = [...deleted].find(([path]) => !path.endsWith('/') && matches(path)) ?? [];
    return deletion && { kind: 'glob', commit: deletion.commit };
  }

  private isBuildOutput(path: string): boolean {
    const folders = ['', ...[...path.matchAll(/\/(?=.)/g)].map(({ index }) => path.slice(0, index))];
    const rules = folders.reduce<IgnoreRules | undefined>(
      (outer, it) => new IgnoreRules(readIgnoreFile(join(this.repository.root, it)), it, outer),
      undefined,
    );
    return rules?.ignores(path) === true;
  }
}

/** The new path, from the same starting point as the old one was written. */
function respelled(successor: string, old: string, written: string, folder: string): string {
  const bare = written.replace(/^\.?\/|\/$/g, '');
  const start = old.replace(/\/$/, '').slice(0, -bare.length);
  const isRelative = written.startsWith('.') && !/^\.\w/.test(written);
  const path = isRelative
    ? posix.relative(folder, successor)
    : successor.startsWith(start)
      ? successor.slice(start.length)
      : successor;
  const lead = /^\.?\//.exec(written)?.[0] ?? '';
  return (path.startsWith('..') ? '' : lead) + path.replace(/\/$/, '') + (written.endsWith('/') ? '/' : '');
}
