import fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, parse, resolve } from 'node:path';
import type { Project } from '../model/project';
import type { ScopeDecision } from '../model/work';
import { pathWithin, realPath, statIfPresent } from '../platform/files';
import { readHead } from '../platform/git-files';
import { isSecretPath, matchPatterns, type PathTest, repositoryOf } from '../project/exclusions';
import { matchScope } from './scope-patterns';

export interface ScopeVerdict {
  /** As it was asked. */
  path: string;
  repo?: string;
  decision: ScopeDecision;
  reason: string;
}

const MAX_LINKS = 40;

/** May this path be changed? It needs no index, so a hook can ask before every edit. */
export function checkPath(project: Project, scope: readonly string[], written: string, folder: string): ScopeVerdict {
  const [spelled, actual] = spellingsOf(project, written, folder);
  const place = placeOf(project, actual);
  const verdict = (decision: ScopeDecision, reason: string): ScopeVerdict => ({
    path: written,
    repo: place?.repository.id || undefined,
    decision,
    reason,
  });
  if (!place) return verdict('hard_stop', 'It is outside the project.');

  // Tools differ in whether `..` comes before or after a link, so each reading must be harmless.
  for (const absolute of new Set([actual, spelled, realPath(spelled)])) {
    const reading = placeOf(project, absolute);
    if (!reading && absolute !== spelled) return verdict('hard_stop', 'It is outside the project.');
    if (!reading) continue;
    // Windows ignores dots and spaces at the end of a name, and a stream's name after a colon.
    const path = reading.path.replace(/(?<=[^./ ])[. ]+(?=\/|$)|::?\$\w+$/g, '');
    if (/(^|\/)\.git(\/|$)/i.test(path)) return verdict('hard_stop', "It is one of git's own files.");
    if (isSecretPath(path)) return verdict('hard_stop', 'It may hold secrets.');
    if (covers(matchPatterns(project.config.offLimits, project.root, reading.repository), path, absolute))
      return verdict('hard_stop', 'It is under off_limits in ai-context.yaml.');
  }

  const { repository, path } = place;
  const branch = repository.branchPolicy && (readHead(repository.root)?.branch ?? 'no branch');
  if (branch && branch !== 'dev')
    return verdict('needs_approval', `${repository.id} is on ${branch}, but its branch policy is dev-only.`);
  if (scope.length === 0) return verdict('needs_approval', 'No scope is declared.');
  return covers(matchScope(scope, project, repository), path, actual)
    ? verdict('auto_allowed', 'It is in the declared scope.')
    : verdict('needs_approval', 'It is outside the declared scope.');
}

/** Where a write to this path would land, if no reading of the path lies in the project. */
export function placeOutside(project: Project, written: string, folder: string): string | undefined {
  const [spelled, actual] = spellingsOf(project, written, folder);
  return [actual, spelled, realPath(spelled)].some((it) => placeOf(project, it)) ? undefined : actual;
}

/** Without a declared scope, only hard stops count. */
export function violations<T extends Pick<ScopeVerdict, 'decision'>>(verdicts: readonly T[], isDeclared: boolean): T[] {
  return verdicts.filter(({ decision }) => decision === 'hard_stop' || (isDeclared && decision === 'needs_approval'));
}

type Place = { repository: Pick<Project['repositories'][number], 'id' | 'root' | 'branchPolicy'>; path: string };

function placeOf(project: Project, absolute: string): Place | undefined {
  const path = pathWithin(project.root, absolute);
  return (
    repositoryOf(project, absolute) ??
    (path === undefined ? undefined : { repository: { id: '', root: project.root }, path })
  );
}

function covers(matches: PathTest, path: string, absolute: string): boolean {
  if (path === '') return false;
  return (
    matches(path) || (statIfPresent(absolute)?.isDirectory() === true && (matches(`${path}/`) || matches(`${path}/-`)))
  );
}

/** The absolute path as it is written, and where a write to it would land. */
function spellingsOf(project: Project, written: string, folder: string): [string, string] {
  const named = project.repositories.find(({ id }) => written.startsWith(`${id}:`) && !/^.:[\\/]/.test(written));
  const whole = named ? anchored(written.slice(named.id.length + 1), named.root) : anchored(written, folder);
  return [resolve(whole), followed(whole, 0)];
}

/** Where a write to a path, as it was written in a folder, would land. */
export function landingPlace(written: string, folder: string): string {
  return followed(anchored(written, folder), 0);
}

function anchored(written: string, folder: string): string {
  const path = written.replaceAll('\\', '/').replace(/^~(?=\/|$)/, () => homedir());
  return isAbsolute(path) ? path : `${folder}/${path}`;
}

/** Follows links step by step as the system does, dangling ones too. */
function followed(path: string, links: number): string {
  const { root } = parse(path);
  let at = root;
  for (const part of path.slice(root.length).split(/[\\/]/)) {
    const next = part === '..' ? dirname(at) : join(at, part);
    const isLink =
      links < MAX_LINKS && !next.includes('\0') && statIfPresent(next, { followLinks: false })?.isSymbolicLink();
    const target = isLink ? fs.readlinkSync(next) : undefined;
    at = target === undefined ? next : followed(isAbsolute(target) ? target : `${at}/${target}`, links + 1);
  }
  return realPath(at);
}
