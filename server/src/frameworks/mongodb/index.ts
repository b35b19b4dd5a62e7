import { type Call, externalMember, externalRoot, externalStep, known, plainText, stepsOf, type Value } from '../api';
import type { Framework } from '../framework';
import { handedValues } from '../shared/handed-values';
import { writtenName } from '../shared/routing/handlers';
import { type ModelFinding, type Ref, tableRef, type Use } from '../shared/tables/findings';
import { isMigrationScript } from '../shared/tables/migrations/paths';
import { objectOf } from '../shared/tables/reading/chains';
import { computedNameOf, handedNames } from '../shared/tables/reading/handed';
import { queryObserver } from '../shared/tables/reading/uses';
import { externalsOf, isOpaque } from '../shared/tables/reading/values';

/** Mongoose's connection hands out the driver's collections. */
const DRIVERS = ['mongodb', 'mongoose'];
const GUESSED_COLLECTION = externalMember(externalRoot('mongodb', 'mongodb'), 'collection');
const READS = /^(find(One)?|aggregate|count(Documents)?|estimatedDocumentCount|distinct|watch)$/;
/** With the names that the driver had before version 5. */
const WRITES = /^((insert|update)(One|Many)?|delete(One|Many)|remove|save|replaceOne|bulkWrite|find(One)?And\w+)$/;
/** What the object is called on which an application keeps its collections: `req.app.db.orders`. */
const KEEPS_COLLECTIONS = /^(db|database|mongo(db)?|collections|models)$/i;
/** The driver's database, and the servers whose requests carry it. */
const HANDS_ON = /^(mongodb|express|koa|@koa\/router|koa-router|fastify|hono)$/;

/** The call that gave a collection, for that collection or one of its methods. */
function namingOf(value: Value): Call | undefined {
  const ofDriver = externalsOf(known(value)).find((it) => DRIVERS.includes(it.package));
  const naming = ofDriver && stepsOf(ofDriver).findLast((step) => step.call)?.call;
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
  if (!access) return [];
  const naming = namingOf(call.callee);
  const collection = naming ? plainText(naming.at(0)) : keptCollection(call);
  const isSure = naming !== undefined && externalsOf(known(naming.callee)).length > 0;
  return collection ? [{ ref: tableRef(collection), access, certainty: isSure ? undefined : 'inferred' }] : [];
}

/** `orders` for `db.orders.find()`, where nothing is known of `db`. The assembly drops a name that no collection has. */
function keptCollection(call: Call): string | undefined {
  const collection = objectOf(call.facts.callee);
  const holder = objectOf(collection);
  if (!KEEPS_COLLECTIONS.test(call.file.lastNameOf(holder ?? null) ?? '')) return undefined;
  const isOfNoOrm = isOpaque(call) || externalsOf(known(call.callee)).some((it) => HANDS_ON.test(it.package));
  return isOfNoOrm ? call.file.lastNameOf(collection ?? null) : undefined;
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
