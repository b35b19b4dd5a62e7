import type { DocumentNode, SelectionSetNode } from 'graphql';
import { Kind } from 'graphql/language/kinds';
import { parse } from 'graphql/language/parser';
import { fillHoles } from '../api';
import type { Framework } from '../framework';
import { addSend } from '../shared/entries/findings';
import { textsIn } from '../shared/values';

const ROOT_TYPES = { query: 'Query', mutation: 'Mutation', subscription: 'Subscription' };

/** A document calls the root fields that it selects. */
export const graphqlDocuments: Framework = {
  name: 'graphql',
  language: 'any',
  onCall(call, tracer) {
    if (call.name !== 'gql' && call.name !== 'graphql') return;
    const documents = textsIn(call.at(0)).flatMap((text) => parsed(fillHoles(text, () => '')) ?? []);
    for (const name of documents.flatMap(rootFieldsOf)) addSend(tracer, call, { entry: 'graphql', name });
  },
};

/** Undefined for a schema, or for a document of which too much is unknown. */
function parsed(text: string): DocumentNode | undefined {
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
    return it.kind === Kind.FRAGMENT_DEFINITION && Object.values(ROOT_TYPES).includes(type)
      ? fieldsIn(type, it.selectionSet)
      : [];
  });
}
