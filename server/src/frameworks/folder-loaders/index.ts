import { posix } from 'node:path';
import picomatch from 'picomatch';
import { isScript, isTestPath } from '../../languages/file-kinds';
import type { CallFact } from '../../model/code-facts';
import { folderOf } from '../../model/dependencies';
import { arrayOf, type Call, loadedModule, pathsUnder, plainText, REPOSITORY_ROOT } from '../api';
import type { Framework } from '../framework';

const LOADS = /^(require|import)$/;
const LISTS_FOLDER = /^(fs|fs-extra) (promises\.)?readdir(Sync)?$/;
const MATCHES_FILES = /^(glob|fast-glob|globby) (sync|glob(by)?(Sync)?)$/;
const MAX_FILES = 200;

/** Code that lists a folder of the project and loads what it finds, as in `for (const name of readdirSync(…)) require(…)`. */
export const folderLoaders: Framework = {
  name: 'folder loaders',
  language: 'javascript',

  libraryResult(call, callee) {
    const lister = `${callee.package} ${callee.path}`;
    const list = LISTS_FOLDER.test(lister) ? namesIn : MATCHES_FILES.test(lister) ? pathsMatching : undefined;
    const given = list && call.file.code.calls.some(isLoad) ? plainText(call.at(0)) : undefined;
    const found = list && given !== undefined ? list(call, given) : [];
    return found.length > 0 && found.length <= MAX_FILES ? arrayOf(found) : undefined;
  },

  onCall(call, { links }) {
    const module = call.depth === 0 && isLoad(call.facts) ? loadedModule(call) : undefined;
    if (module?.file) links.push(['imports', '', module.file.key, call.facts.line, 'inferred']);
  },
};

/** With a literal, it is an import and no call. */
function isLoad({ callee }: CallFact): boolean {
  return typeof callee === 'object' && callee?.kind === 'global' && LOADS.test(callee.name);
}

/** The scripts that the caller could load. A loader skips itself, and the tests beside what it loads. */
function scriptsUnder({ evaluator, file }: Call, folder: string): string[] {
  const paths = pathsUnder(evaluator, file.repo, folder);
  return paths.filter((path) => isScript(path) && !isTestPath(path) && !path.endsWith('.d.ts') && path !== file.path);
}

/** A relative path counts from where the program is started, which is some folder above the caller. */
function startingFolders({ file }: Call, path: string): string[] {
  if (path.startsWith('/')) return [''];
  const folders = folderOf(file.path).split('/');
  return [...folders.keys(), folders.length].map((depth) => folders.slice(0, depth).join('/'));
}

function inRepository(start: string, path: string): string {
  return posix.join('/', start, path.replace(REPOSITORY_ROOT, '')).replace(/^\/|\/$/g, '');
}

function namesIn(call: Call, path: string): string[] {
  // With options, it gives objects or whole paths.
  if (call.count > 1) return [];
  const listings = startingFolders(call, path).map((start) => {
    const folder = inRepository(start, path);
    return scriptsUnder(call, folder).map((it) => posix.relative(`/${folder}`, `/${it}`).split('/')[0] ?? '');
  });
  return [...new Set(listings.find((names) => names.length > 0))];
}

function pathsMatching(call: Call, pattern: string): string[] {
  if (call.count > 1) return [];
  const matches = startingFolders(call, pattern).map((start) => {
    const whole = inRepository(start, pattern);
    return scriptsUnder(call, picomatch.scan(whole).base).filter((path) => picomatch.isMatch(path, whole));
  });
  return matches.find((paths) => paths.length > 0)?.map((path) => `${REPOSITORY_ROOT}/${path}`) ?? [];
}
