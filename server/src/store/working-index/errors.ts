/** The working index is damaged. It is a cache, so the remedy is to build it again. */
export class CorruptIndexError extends Error {
  constructor(what: string) {
    super(`The working index is damaged (${what}).`);
    this.name = 'CorruptIndexError';
  }
}
