import { isAbsolute } from 'node:path';
import { UserError } from '../model/errors';
import { type FileKey, splitFileKey } from '../model/ids';
import type { Project } from '../model/project';
import { pathWithin, realPath } from '../platform/files';
import { matchPatterns } from '../project/exclusions';
import type { Workspace } from './sources/source';

type KeyTest = (key: FileKey) => boolean;

/** Whether a file lies in the scopes. Throws if none does, since an empty answer would hide the mistake. */
export function scopeTest(workspace: Workspace, scopes: readonly string[]): KeyTest {
  if (scopes.length === 0) return () => true;
  const wanted = scopes.filter((scope) => !scope.startsWith('!'));
  const unwanted = scopes.filter((scope) => scope.startsWith('!')).map((scope) => scope.slice(1));
  const isWanted = anyOf(workspace, wanted.length ? wanted : ['.']);
  const isUnwanted = anyOf(workspace, unwanted);
  const inScope: KeyTest = (key) => isWanted(key) && !isUnwanted(key);
  if (workspace.index.files().some(({ key }) => inScope(key))) return inScope;
  throw new UserError(
    'not-found',
    `No indexed file lies in ${scopes.join(', ')}.`,
    "Give scopes from the project's root, or leave them out.",
  );
}

function anyOf({ project, index }: Workspace, scopes: readonly string[]): KeyTest {
  const names = new Set(index.files().flatMap(({ path }) => (path.includes('[') ? path.split('/') : [])));
  // `[id]` is a folder's name where there is one, and only otherwise a choice of letters.
  const patterns = scopes.map((scope) =>
    fromRoot(project, scope).replace(/[^/]+/g, (name) => (names.has(name) ? name.replace(/[[\]]/g, '\\$&') : name)),
  );
  if (patterns.includes('/')) return () => true;
  const tests = new Map(project.repositories.map((it) => [it.id, matchPatterns(patterns, project.root, it)]));
  return (key) => {
    const { repo, path } = splitFileKey(key);
    return tests.get(repo)?.(path) ?? false;
  };
}

/** Agents give absolute paths, and Windows gives backslashes. */
function fromRoot({ root, repositories }: Project, scope: string): string {
  if (isAbsolute(scope)) {
    const path = realPath(scope);
    for (const base of [{ root, id: '' }, ...repositories]) {
      const inner = pathWithin(base.root, path);
      if (inner !== undefined) return `/${[base.id, inner].filter(Boolean).join('/')}`;
    }
  }
  const isEscaped = scope.includes('\\]');
  return scope.replace(isEscaped ? /\\(?=[\w*])/g : /\\/g, '/').replace(/^\.(?:\/|$)/, '/');
}
