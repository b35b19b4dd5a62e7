import type { IndexedFile } from '../../model/graph';
import type { ProjectIndex } from '../../model/project-index';
import { type Mention, NAMED_SCORE } from './named-code';

const WORD = /[\p{L}\p{N}_.@$+~/[\]()-]+/gu;
/** Unlike a script called `build`, these are no ordinary words. */
const BARE_NAME = /^(?:\p{Lu}\p{Ll}+file|\.[\w-]+)$/u;
const MAX_WORD_LENGTH = 400;
const MAX_PATHS = 20;
const MAX_NAMESAKES = 4;
/** It lifts a folder's files above others, and leaves their order to the rest of the task. */
const FOLDER_SCORE = 0.6;

/** What a text names by a path without a file's ending: a folder, a module as it is imported, a `Dockerfile`. */
export function namedFolders(index: ProjectIndex, text: string): Mention[] {
  const words = text.replace(/\\+/g, '/').match(WORD) ?? [];
  const paths = words
    .filter((word) => word.length <= MAX_WORD_LENGTH)
    .map((word) => word.replace(/^[([](?![^/]*[)\]]\/)|(?<!\/\([^/]*)\)\.*$|\.+$/g, ''))
    // What begins with a slash is a route, a URL's path or a command.
    .filter((word) => BARE_NAME.test(word) || /^[^/]+\//.test(word))
    .map((word) => word.replace(/^(?:(?:[@~]|\.\.?)\/)+|^@|\/$/g, ''));
  return [...new Set(paths)].slice(0, MAX_PATHS).flatMap((path) => (path ? mentionsOf(index.files(), path) : []));
}

function mentionsOf(files: readonly IndexedFile[], written: string): Mention[] {
  const near = files.filter(({ path }) => path.includes(written));
  const modules = near.filter(({ path }) => `/${path.replace(/(?<=[^/])\.\w+$/, '')}`.endsWith(`/${written}`));
  if (modules.length > MAX_NAMESAKES) return [];
  if (modules.length)
    return modules.map(({ key }) => ({ key, score: NAMED_SCORE.place / modules.length, reason: 'the task names it' }));

  const atRoot = near.filter(({ path }) => path.startsWith(`${written}/`));
  const inside = atRoot.length ? atRoot : near.filter(({ path }) => path.includes(`/${written}/`));
  // A folder that holds most of the project points at nothing in particular.
  if (inside.length > files.length / 2) return [];
  return inside.map(({ key }) => ({ key, score: FOLDER_SCORE, reason: 'the task names its folder' }));
}
