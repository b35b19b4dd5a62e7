import { isAbsolute, join, resolve } from 'node:path';
import { UserError } from '../model/errors';
import type { Project, Repository } from '../model/project';
import { pathWithin, realPath, statIfPresent } from '../platform/files';
import { matchPatterns, type PathTest, repositoryOf } from '../project/exclusions';

const MAX_ALTERNATIVES = 200;
/** `[id]`, `[...slug]` and `[[...slug]]` are names of routes, where `[a-z]` is a set of characters. */
const ROUTE_PARAMETER = /\[{1,2}(\.{3})?[a-z_]\w+(=\w+)?\]{1,2}/gi;

/** The last pattern that matches decides, so that, unlike in git, `!` can take a file out of a whole folder. */
export function matchScope(
  scope: readonly string[],
  project: Project,
  repository: Pick<Repository, 'id' | 'root'>,
): PathTest {
  // In a repository that lies in another, `src/**` means the outer one's.
  const outer = project.repositories.find(({ root }) => pathWithin(root, repository.root));
  if (outer) {
    const matches = matchScope(scope, project, outer);
    return (path) => matches(`${pathWithin(outer.root, repository.root)}/${path}`);
  }
  const rules = scope.map((pattern) => ({
    allows: !pattern.startsWith('!'),
    matches: matchPatterns([pattern.replace(/^!/, '')], project.root, repository),
  }));
  return (path) => rules.findLast(({ matches }) => matches(path))?.allows ?? false;
}

/** What exists at a path that was written in this folder, or from the project's root. */
export function existingPath(project: Project, folder: string, text: string): string | undefined {
  return [resolve(folder, text), resolve(project.root, text)].find((it) => statIfPresent(it));
}

/** A path or a glob as someone wrote it in this folder, as patterns that hold from the project's root. */
export function patternsOf(project: Project, folder: string, written: string): string[] {
  // A backslash before a bracket is the escape that a listed scope shows; any other is a Windows separator.
  const text = (written.includes('/') ? written.replace(/\\([[\]])/g, '$1') : written).replaceAll('\\', '/');
  const existing = existingPath(project, folder, text);
  if (existing !== undefined) return [literalPattern(project, existing, written)];
  if (text.startsWith('!') && text.length > 1)
    return patternsOf(project, folder, text.slice(1)).map((pattern) => `!${pattern}`);
  return alternativesOf(text).map((it) => patternOf(project, folder, it));
}

function patternOf(project: Project, folder: string, text: string): string {
  const parts = text.replace(/^([^:/]{2,}):/, '$1/').split('/');
  const firstWild = parts.findIndex((part) => /[*?[]/.test(part.replace(ROUTE_PARAMETER, '')));
  const escaped = (rest: string[]): string =>
    rest.join('/').replace(ROUTE_PARAMETER, (name) => name.replace(/[[\]]/g, '\\$&'));
  if (firstWild === 0) return escaped(parts);

  const fixed = parts.slice(0, firstWild < 0 ? undefined : firstWild).join('/');
  const [first = ''] = parts;
  const isHere = first === '.' || first === '..' || statIfPresent(join(folder, first)) !== undefined;
  const startsAtRoot = statIfPresent(join(project.root, first)) !== undefined;
  const isRepository = project.repositories.some(({ id }) => id === first);
  if (isRepository && !isHere && !startsAtRoot) return escaped(first === 'root' ? ['', ...parts.slice(1)] : parts);
  // As in .gitignore, a leading slash means the project's root.
  if (first === '' && pathWithin(project.root, realPath(resolve(fixed || '/'))) === undefined) return escaped(parts);

  const base = isAbsolute(fixed) || isHere || !startsAtRoot ? folder : project.root;
  const pattern = literalPattern(project, resolve(base, fixed), text);
  if (firstWild < 0) return pattern;
  return `${pattern === '**' ? '' : pattern.replace(/^\//, '')}/${escaped(parts.slice(firstWild))}`;
}

/** `*.{ts,tsx}`, which gitignore syntax lacks. */
function alternativesOf(text: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/.exec(text) ?? [];
  if (choices === undefined) return [text];
  const all: string[] = [];
  for (const choice of choices.split(',')) {
    all.push(...alternativesOf(`${before}${choice}${after}`));
    if (all.length > MAX_ALTERNATIVES)
      throw new UserError('usage', `A glob has more than ${MAX_ALTERNATIVES} alternatives.`, 'Use * or a folder.');
  }
  return all;
}

export function literalPattern(project: Project, absolute: string, written: string): string {
  const real = realPath(absolute);
  const found = repositoryOf(project, real);
  const path = pathWithin(project.root, real) ?? (found && `${found.repository.id}/${found.path}`);
  if (path === undefined)
    throw new UserError('refused', `${written} is outside the project.`, 'A scope can only hold paths inside it.');
  const escaped = path.replace(/[*?[\]!#]/g, '\\$&');
  return path === '' ? '**' : escaped.includes('/') ? escaped : `/${escaped}`;
}
