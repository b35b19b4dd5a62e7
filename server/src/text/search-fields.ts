/** The parts of a file that are searched apart, each with the prefix of its terms in the index. */
export const FIELD_PREFIX = { text: '', symbols: '#', path: '/' } as const;

export type SearchField = keyof typeof FIELD_PREFIX;

const NAMED_BY_FOLDER = /^\+?(index|route|page|layout|server|mod|main|__init__)$/;

/** A file's name without its ending. `cart/index.ts` goes by the name `cart`. */
export function searchNameOf(path: string): string {
  const folders = path.split('/');
  const name = (folders.pop() ?? '').replace(/(?<=.)\.[^.]+$/, '');
  return (NAMED_BY_FOLDER.test(name) && folders.findLast((folder) => !/^[[(]|^src$/.test(folder))) || name;
}
