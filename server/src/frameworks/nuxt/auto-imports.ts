import { folderOf } from '../../model/dependencies';
import { codeFileAt, type CodeFile, type Evaluator, findExport, pathsUnder, type Value } from '../api';

/** Nuxt, Vue and the runtime provide these, so no file of the project needs to be asked. */
const PROVIDED =
  /^(define(Props|Emits|Expose|Options|Slots|Model|(Async)?Component|PageMeta|Nuxt\w+|(Cached)?EventHandler|Store)|on(Before)?(Mounted|Unmounted?|Updated?)|ref|computed|reactive|watch\w*|toRefs?|nextTick|use(Route|Router|Fetch|AsyncData|State|Head|NuxtApp|RuntimeConfig|Cookie)|navigateTo|console|window|document|process|undefined|Object|Array|JSON|Math|Date|Promise|String|Number|Boolean|Error|Record|Map|Set|\$.*)$/;

/** What Nuxt imports by itself: components by their paths, and the exports of a few folders. */
export function autoImported(
  { evaluator, file }: { evaluator: Evaluator; file: CodeFile },
  name: string,
): Value | undefined {
  const home = PROVIDED.test(name) ? undefined : applicationOf(evaluator, file);
  if (home === undefined) return undefined;
  const isServer = /^(src\/)?server\//.test(file.path.slice(home.length));
  const roots = ['', 'app/', 'src/'].map((it) => home + it);
  const foldersOf = (...names: string[]): string[] => roots.flatMap((root) => names.map((it) => root + it));
  const exporting = foldersOf('shared/utils', ...(isServer ? ['server/utils'] : ['composables', 'utils', 'stores']));
  return (
    (!isServer && /^[A-Z]/.test(name) ? component(evaluator, file.repo, foldersOf('components'), name) : undefined) ??
    exported(evaluator, file.repo, exporting, name, isServer)
  );
}

/** The folder, ending with `/` unless it is the root, of the nearest manifest that has Nuxt. */
export function applicationOf({ codebase }: Evaluator, { repo, path }: CodeFile): string | undefined {
  return codebase.source.packages
    .filter((it) => it.repo === repo && it.dependencies.some(({ name }) => /^(nuxt|nitro(pack)?)$/.test(name)))
    .map((it) => it.path.replace(/[^/]*$/, ''))
    .filter((home) => path.startsWith(home))
    .sort()
    .at(-1);
}

function component(evaluator: Evaluator, repo: string, folders: string[], tag: string): Value | undefined {
  const wanted = tag.replace(/^Lazy(?=[A-Z])/, '').toLowerCase();
  for (const folder of folders) {
    const candidates = pathsUnder(evaluator, repo, folder).filter((path) => /\.(vue|[jt]sx)$/.test(path));
    const wordsOf = (path: string): string[] =>
      path
        .slice(folder.length)
        .replace(/(\/index)?(\.(client|server|global))?\.\w+$/, '')
        .toLowerCase()
        .split('/')
        .map((it) => it.replace(/[-_.]/g, ''));
    // `base/Button.vue` and `base/BaseButton.vue` are both `BaseButton`. Without prefixes, it goes by its file alone.
    const byPath = candidates.find(
      (path) => wordsOf(path).reduce((prefix, word) => (word.startsWith(prefix) ? word : prefix + word)) === wanted,
    );
    const byFile = candidates.filter((path) => wordsOf(path).at(-1) === wanted);
    const path = byPath ?? (byFile.length === 1 ? byFile[0] : undefined);
    const file = path === undefined ? undefined : codeFileAt(evaluator, repo, path);
    if (file) return evaluator.member({ kind: 'module', file }, 'default');
  }
  return undefined;
}

function exported(
  evaluator: Evaluator,
  repo: string,
  folders: string[],
  name: string,
  isDeep: boolean,
): Value | undefined {
  for (const folder of folders) {
    for (const path of pathsUnder(evaluator, repo, folder).filter((it) => isDeep || folderOf(it) === folder)) {
      const file = codeFileAt(evaluator, repo, path);
      const stem = path.replace(/.*\/|\.\w+$/g, '').replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
      const key = [name, ...(stem === name ? ['default'] : [])].find(
        (it) => file && findExport(evaluator, file, it, false),
      );
      if (key !== undefined) return evaluator.member({ kind: 'module', file }, key);
    }
  }
  return undefined;
}
