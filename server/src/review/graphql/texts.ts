import type { DocumentNode } from 'graphql';
import { parsedDocument } from '../../frameworks/graphql/documents';
import type { FileKey } from '../../model/ids';
import type { Inspector } from '../inspector';

/** Operations, fragments or types in GraphQL's own language. */
export interface GraphqlText {
  key: FileKey;
  document: DocumentNode;
  /** How many lines of its file come before it. */
  linesBefore: number;
  /** The offsets at which code puts further text in. */
  holes: number[];
}

const GRAPHQL_FILE = /\.(graphqls?|gql)$/;
const TEMPLATE =
  /(?:\b(?:gql|graphql|buildSchema|typeDefs\s*[=:]|type_defs\s*=)\(?\s*|\/\* GraphQL \*\/\s*|(?=`#graphql))(`|""")([^]*?)\1/g;
const HOLE = /\$\{[^}]*\}/g;
const MARKING_WORDS = ['gql', 'graphql', 'buildSchema', 'typeDefs'];

export function textsIn(state: Inspector, key: FileKey): GraphqlText[] {
  return partsOf(state, key).flatMap(({ document, ...part }) => (document ? [{ ...part, document }] : []));
}

export function hasUnparsedText(state: Inspector, key: FileKey): boolean {
  return partsOf(state, key).some(({ document }) => !document);
}

function partsOf(state: Inspector, key: FileKey): (Omit<GraphqlText, 'document'> & { document?: DocumentNode })[] {
  const whole = state.read(key) ?? '';
  const parts = GRAPHQL_FILE.test(key)
    ? [{ text: whole, end: whole.length }]
    : Array.from(whole.matchAll(TEMPLATE), ({ 0: match, 1: quote = '', 2: text = '', index }) => ({
        text,
        end: index + match.length - quote.length,
      }));
  return parts.map(({ text, end }) => ({
    key,
    // Blanks keep the offsets.
    document: parsedDocument(text.replace(HOLE, (it) => it.replace(/./g, ' '))),
    linesBefore: whole.slice(0, end - text.length).split('\n').length - 1,
    holes: Array.from(text.matchAll(HOLE), ({ index }) => index),
  }));
}

/** All that are no tests. */
export function textsOfProject(state: Inspector): GraphqlText[] {
  const own = state.index.files().filter(({ path }) => GRAPHQL_FILE.test(path));
  const files = [...own, ...MARKING_WORDS.flatMap((word) => state.filesWith(word))];
  const keys = files.filter(({ role, language }) => role !== 'test' && language !== 'markdown').map(({ key }) => key);
  return [...new Set(keys)].flatMap((key) => textsIn(state, key));
}
