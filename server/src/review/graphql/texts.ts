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
  const whole = state.read(key) ?? '';
  const parts = GRAPHQL_FILE.test(key)
    ? [{ text: whole, end: whole.length }]
    : Array.from(whole.matchAll(TEMPLATE), ({ 0: match, 1: quote = '', 2: text = '', index }) => ({
        text,
        end: index + match.length - quote.length,
      }));
  return parts.flatMap(({ text, end }) => {
    // Blanks keep the offsets.
    const document = parsedDocument(text.replace(HOLE, (it) => it.replace(/./g, ' ')));
    const linesBefore = whole.slice(0, end - text.length).split('\n').length - 1;
    const holes = Array.from(text.matchAll(HOLE), ({ index }) => index);
    return document ? [{ key, document, linesBefore, holes }] : [];
  });
}

/** All that are no tests. */
export function textsOfProject(state: Inspector): GraphqlText[] {
  const own = state.index.files().filter(({ path }) => GRAPHQL_FILE.test(path));
  const files = [...own, ...MARKING_WORDS.flatMap((word) => state.filesWith(word))];
  const keys = files.filter(({ role, language }) => role !== 'test' && language !== 'markdown').map(({ key }) => key);
  return [...new Set(keys)].flatMap((key) => textsIn(state, key));
}
