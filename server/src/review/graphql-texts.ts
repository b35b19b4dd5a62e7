import type { FieldNode, SelectionSetNode } from 'graphql';
import { Kind } from 'graphql/language/kinds';
import { parsedDocument } from '../frameworks/graphql/documents';
import { type FileKey, type Location, locationOf } from '../model/ids';
import type { Inspector } from './inspector';

/** A field that a document asks for. */
export interface Selection {
  field: FieldNode;
  at: Location;
  /** What it stands in: an operation, the braces of another field, or a fragment on a type. */
  within: { operation?: string; field?: string; type?: string };
}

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

export function selectionsIn(state: Inspector, key: FileKey): Selection[] {
  return graphqlIn(state, key).flatMap(([text, offset]) => {
    // Fragments are put in as `${PARTS}`. Blanks keep the offsets.
    const { definitions = [] } = parsedDocument(text.replace(/\$\{[^}]*\}/g, (it) => ' '.repeat(it.length))) ?? {};
    const selected = definitions.flatMap((it) => {
      if (it.kind === Kind.OPERATION_DEFINITION) return fieldsIn(it.selectionSet, { operation: it.operation });
      return it.kind === Kind.FRAGMENT_DEFINITION
        ? fieldsIn(it.selectionSet, { type: it.typeCondition.name.value })
        : [];
    });
    const linesBefore = (state.read(key) ?? '').slice(0, offset).split('\n').length - 1;
    return selected.map((it) => ({ ...it, at: locationOf(key, linesBefore + (it.field.loc?.startToken.line ?? 1)) }));
  });
}

function fieldsIn(set: SelectionSetNode | undefined, within: Selection['within']): Omit<Selection, 'at'>[] {
  return (set?.selections ?? []).flatMap((node) => {
    if (node.kind === Kind.FRAGMENT_SPREAD) return [];
    if (node.kind === Kind.FIELD)
      return [{ field: node, within }, ...fieldsIn(node.selectionSet, { field: node.name.value })];
    return fieldsIn(node.selectionSet, node.typeCondition ? { type: node.typeCondition.name.value } : within);
  });
}
