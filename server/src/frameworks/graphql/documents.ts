import type { DocumentNode, SelectionSetNode } from 'graphql';
import { Kind } from 'graphql/language/kinds';
import { parse } from 'graphql/language/parser';
import type { Expr } from '../../model/code-facts';
import { type Call, fillHoles } from '../api';
import type { Framework } from '../framework';
import { addSend } from '../shared/entries/findings';
import { textsIn } from '../shared/values';
import { isRootType, ROOT_TYPES } from './schema/types';

const BEGINS_DOCUMENT = /^\s*(#graphql|(query|mutation|subscription)\b[\w ]*[({])/;
const MAX_STEPS = 3;

/** A document calls the root fields that it selects. */
export const graphqlDocuments: Framework = {
  name: 'graphql',
  language: 'any',
  readsTests: true,
  onCall(call, tracer) {
    const isTagged = call.name === 'gql' || call.name === 'graphql';
    const texts = isTagged ? textsIn(call.at(0)) : plainDocumentsOf(call);
    const documents = texts.flatMap((text) => parsedDocument(fillHoles(text, () => '')) ?? []);
    // Plain text may as well be meant for somebody else's server.
    const needsMatch = isTagged ? undefined : true;
    for (const name of documents.flatMap(rootFieldsOf)) addSend(tracer, call, { entry: 'graphql', name, needsMatch });
  },
};

/** Texts that begin like a document, as an argument or as the `query` of one. */
function plainDocumentsOf({ file, facts, evaluator, frame, depth }: Call): string[] {
  const documentsIn = (expr: Expr, steps: number): Expr[] => {
    if (typeof expr === 'string') return BEGINS_DOCUMENT.test(expr) ? [expr] : [];
    if (expr === null || steps > MAX_STEPS) return [];
    if (typeof expr === 'number') return documentsIn(file.code.bindings[expr]?.value ?? null, steps + 1);
    if (expr.kind === 'template') return documentsIn(expr.parts[0] ?? null, MAX_STEPS).length > 0 ? [expr] : [];
    const query = expr.kind === 'object' ? expr.properties.find(([key]) => key === 'query') : undefined;
    // There, a query may also go without its keyword.
    const isShorthand = typeof query?.[1] === 'string' && query[1].trimStart().startsWith('{');
    if (!query) return [];
    return isShorthand ? [query[1]] : documentsIn(query[1], steps + 1);
  };
  const given = depth === 0 ? [facts.args[0] ?? null, ...(facts.keywords ?? []).map(([, value]) => value)] : [];
  return given.flatMap((it) => documentsIn(it, 0)).flatMap((it) => textsIn(evaluator.evaluate(it, frame)));
}

/** Undefined for a document of which too much is unknown. */
export function parsedDocument(text: string): DocumentNode | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

function rootFieldsOf({ definitions }: DocumentNode): string[] {
  const fieldsIn = (type: string, { selections }: SelectionSetNode): string[] =>
    selections.flatMap((it) => {
      if (it.kind === Kind.FIELD) return `${type}.${it.name.value}`;
      return it.kind === Kind.INLINE_FRAGMENT ? fieldsIn(type, it.selectionSet) : [];
    });
  return definitions.flatMap((it) => {
    if (it.kind === Kind.OPERATION_DEFINITION) return fieldsIn(ROOT_TYPES[it.operation], it.selectionSet);
    const type = it.kind === Kind.FRAGMENT_DEFINITION ? it.typeCondition.name.value : '';
    return it.kind === Kind.FRAGMENT_DEFINITION && isRootType(type) ? fieldsIn(type, it.selectionSet) : [];
  });
}
