import type { FileKey } from '../model/ids';
import type { Inspector } from './inspector';

const GRAPHQL_FILE = /\.(graphqls?|gql)$/;
const TEMPLATE = /(?:\b(?:gql|graphql)\(?\s*`|`#graphql|\/\* GraphQL \*\/\s*`)([^`]*)`/g;

/** The GraphQL in a file, each part with its offset. */
export function graphqlIn(state: Inspector, key: FileKey): [text: string, offset: number][] {
  const text = state.read(key) ?? '';
  if (GRAPHQL_FILE.test(key)) return [[text, 0]];
  return Array.from(text.matchAll(TEMPLATE), ({ 0: whole, 1: inner = '', index }) => [
    inner,
    index + whole.length - inner.length - 1,
  ]);
}

export function lineOfOffset(state: Inspector, key: FileKey, offset: number): number {
  return (state.read(key) ?? '').slice(0, offset).split('\n').length;
}
