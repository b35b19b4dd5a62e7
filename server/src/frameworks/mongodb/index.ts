import {
  type Call,
  externalMember,
  externalRoot,
  externalStep,
  is,
  known,
  plainText,
  stepsOf,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { handedValues } from '../shared/handed-values';
import { writtenName } from '../shared/routing/handlers';
import { type ModelFinding, type Ref, tableRef, type Use } from '../shared/tables/findings';
import { isMigrationScript } from '../shared/tables/migrations/paths';
import { computedNameOf, handedNames } from '../shared/tables/reading/handed';
import { queryObserver } from '../shared/tables/reading/uses';
import { isOpaque } from '../shared/tables/reading/values';

/** Mongoose's connection hands out the driver's collections. */
const DRIVERS = ['mongodb', 'mongoose'];
const GUESSED_COLLECTION = externalMember(externalRoot('mongodb', 'mongodb'), 'collection');
const READS = /^(find(One)?|aggregate|count(Documents)?|estimatedDocumentCount|distinct|watch)$/;
const WRITES = /^((insert|update|delete)(One|Many)|replaceOne|bulkWrite|findOneAnd\w+)$/;

/** The call that gave a collection, for that collection or one of its methods. */
function namingOf(value: Value): Call | undefined {
  const present = known(value);
  if (!is(present, 'external') || !DRIVERS.includes(present.package)) return undefined;
  const naming = stepsOf(present).findLast((step) => step.call)?.call;
  return naming?.name === 'collection' ? naming : undefined;
}

function collectionOf(value: Value): string | undefined {
  return plainText(namingOf(value)?.at(0));
}

function accessOf({ name = '' }: Call): Use['access'] | undefined {
  return READS.test(name) ? 'reads' : WRITES.test(name) ? 'writes' : undefined;
}

function usesOf(call: Call): Use[] {
  const access = accessOf(call);
  const collection = access && collectionOf(call.callee);
  const naming = namingOf(call.callee);
  const certainty = naming && !is(known(naming.callee), 'external') ? 'inferred' : undefined;
  return access && collection ? [{ ref: tableRef(collection), access, certainty }] : [];
}

/** The database is mostly kept in a variable that is set once it has connected, and tells nothing of its type. */
function guessedCollection(call: Call): Value | undefined {
  if (call.name !== 'collection' || call.count !== 1) return undefined;
  const isOnApplication = writtenName(call, call.facts.callee)?.endsWith('.locals.db.collection');
  const isUntyped = call.receiver !== undefined && (isOpaque(call) || isOnApplication);
  return isUntyped ? externalStep(GUESSED_COLLECTION, '()', { call }) : undefined;
}

const takesName = computedNameOf(/^collection$/);

function handed(call: Call): Ref[] {
  const collections = handedValues(call).flatMap((it) => collectionOf(it) ?? []);
  return [...collections, ...handedNames(call, takesName)].map(tableRef);
}

const queries = queryObserver({
  usesOf,
  handed,
  isQuery: (call) => accessOf(call) !== undefined && namingOf(call.callee) !== undefined,
});

/** With the bare driver, a collection is declared only by being named. */
export const mongodb: Framework = {
  name: 'mongodb',
  language: 'javascript',
  packages: DRIVERS,
  resultOf: guessedCollection,
  ...queries,
  onCall(call, tracer) {
    queries.onCall(call, tracer);
    const table = call.name === 'collection' && !isMigrationScript(call.file) ? collectionOf(call.result) : undefined;
    if (table === undefined) return;
    const place = tracer.locate(call.file, call.facts.line);
    tracer.emit<ModelFinding>({ kind: 'model', ...place, framework: 'mongodb', table, refs: [], columns: [] });
  },
};
