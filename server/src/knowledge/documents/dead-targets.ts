import { fileAt } from '../../changes/file-at';
import type { Project, Repository } from '../../model/project';
import { readProjectFile } from '../../project/read-file';
import { escapePattern } from '../../text/patterns';
import { remembered } from '../remembered';
import type { PathHistory } from './path-history';
import type { Verdict } from './verdict';

const BUILD_FILES = { make: /(^|\/)((GNU)?[Mm]akefile|[^/]+\.mk)$/, just: /(^|\/)(\.?[Jj]ustfile|[^/]+\.just)$/ };
const DECLARATION = {
  make: /^([\w./%-][\w./% -]*)::?(?!=)/gm,
  just: /^(?:alias +([\w-]+) *:=|@?([\w-]+)(?: [^:\n]*)?:(?!=))/gm,
};
const MAX_FILES = 20;

export type BuildTool = keyof typeof BUILD_FILES;

function targetsIn(tool: BuildTool, text: string | undefined): string[] {
  return Array.from((text ?? '').matchAll(DECLARATION[tool]), (match) =>
    (match[1] ?? match[2] ?? '').trim().split(/ +/),
  ).flat();
}

/** Judges the make and just targets that one repository's documents name. */
export class DeadTargets {
  constructor(
    private readonly project: Project,
    private readonly repository: Repository,
    private readonly history: PathHistory,
  ) {}

  /** `commits` are those at which the project may have had it. */
  async judge(tool: BuildTool, name: string, commits: () => Promise<string[]>): Promise<Verdict | undefined> {
    const { project, repository, history } = this;
    const isBuildFile = (path: string): boolean => BUILD_FILES[tool].test(path);
    const present = [...history.present].filter(isBuildFile);
    const now = present.flatMap((path) => targetsIn(tool, readProjectFile(project, repository.id, path)));
    const fits = (target: string): boolean =>
      new RegExp(`^${target.split('%').map(escapePattern).join('.+')}$`).test(name);
    // A rule for any name at all usually only swallows arguments.
    if (now.some((target) => target !== '%' && fits(target))) return undefined;

    const paths = [...present, ...[...history.deleted.keys()].filter(isBuildFile)].slice(0, MAX_FILES);
    for (const commit of paths.length > 0 ? await commits() : []) {
      for (const path of paths) {
        const old = await remembered([repository.root, commit, path], () => fileAt(project, repository, commit, path));
        if (targetsIn(tool, old?.text).includes(name)) return { kind: 'target' };
      }
    }
    return undefined;
  }
}
