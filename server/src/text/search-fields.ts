/** The parts of a file that are searched apart, each with the prefix of its terms in the index. */
export const FIELD_PREFIX = { text: '', symbols: '#', name: '.', folder: '/' } as const;

export type SearchField = keyof typeof FIELD_PREFIX;

const NAMED_BY_FOLDER = /^\+?(index|route|page|layout|server|mod|main|__init__)$/;

/** A file's name without its ending, and its folders. `cart/index.ts` goes by the name `cart`. */
export function nameAndFolderOf(path: string): { name: string; folder: string } {
  const folders = path.split('/');
  const name = (folders.pop() ?? '').replace(/(?<=.)\.[^.]+$/, '');
  const parent = NAMED_BY_FOLDER.test(name) ? folders.findLast((folder) => !/^[[(]|^src$/.test(folder)) : undefined;
  const folder = folders.join('/');
  return parent === undefined ? { name, folder } : { name: parent, folder: `${folder}/${name}` };
}
