import { type Call, is, known, plainText, type Value } from '../api';
import type { Framework } from '../framework';
import { addGap } from '../shared/gaps';
import { handedValues } from '../shared/handed-values';
import { type ModelFinding, type Ref, tableRef, type Use } from '../shared/tables/findings';
import { isMigrationScript } from '../shared/tables/migrations/paths';
import { objectOf } from '../shared/tables/reading/chains';
import { handedNames, type TakesName } from '../shared/tables/reading/handed';
import { queryObserver } from '../shared/tables/reading/uses';
import { isOpaque } from '../shared/tables/reading/values';

const DRIVERS = /^(pymongo|motor|flask[-_]pymongo)$/i;
const READS = /^(find(_one)?|aggregate|count_documents|estimated_document_count|distinct)$/;
const WRITES = /^((insert|update|delete)_(one|many)|replace_one|bulk_write|find_one_and_\w+)$/;
const DATABASE = /(db|database)$/i;

function isDrivers({ callee }: Call): boolean {
  const method = known(callee);
  return is(method, 'external') && DRIVERS.test(method.package);
}

function nameOfCollection(value: Value): string | undefined {
  const collection = known(value);
  if (!is(collection, 'external') || !DRIVERS.test(collection.package)) return undefined;
  return collection.call?.name === 'get_collection' ? plainText(collection.call.at(0)) : collection.name;
}

/** `db.users`, `db["users"]` or `db.get_collection("users")`. */
function collectionOf(call: Call): string | undefined {
  if (isDrivers(call)) return nameOfCollection(call.receiver ?? null);
  // A database that is handed in without a type goes by its name.
  const written = objectOf(call.facts.callee);
  if (!isOpaque(call) || !DATABASE.test(call.file.lastNameOf(objectOf(written)) ?? '')) return undefined;
  return typeof written === 'object' && written?.kind === 'index'
    ? plainText(call.evaluator.evaluate(written.key, call.frame))
    : call.file.lastNameOf(written);
}

function accessBy(method = ''): Use['access'] | undefined {
  return READS.test(method) ? 'reads' : WRITES.test(method) ? 'writes' : undefined;
}

function usesOf(call: Call): Use[] {
  const access = accessBy(call.name);
  const collection = access && collectionOf(call);
  if (!access || !collection) return [];
  return [{ ref: tableRef(collection), access, certainty: isDrivers(call) ? undefined : 'inferred' }];
}

const takesName: TakesName = ({ callee }, file) => accessBy(file.lastNameOf(callee)) !== undefined;

function handed(call: Call): Ref[] {
  const collections = handedValues(call).flatMap((it) => nameOfCollection(it) ?? []);
  return [...collections, ...handedNames(call, takesName)].map(tableRef);
}

const queries = queryObserver({ usesOf, handed });

/** PyMongo and Motor, where a collection is declared by the queries on it. */
export const pymongo: Framework = {
  name: 'pymongo',
  language: 'python',
  packages: [DRIVERS],
  ...queries,
  onCall(call, tracer) {
    const access = accessBy(call.name);
    if (!access || isMigrationScript(call.file)) return;
    queries.onCall(call, tracer);
    const table = collectionOf(call);
    const place = tracer.locate(call.file, call.facts.line);
    if (table !== undefined)
      tracer.emit<ModelFinding>({ kind: 'model', ...place, framework: 'mongodb', table, refs: [], columns: [] });
    else if (access === 'writes' && call.depth === 0 && (isDrivers(call) || isOpaque(call)))
      addGap(tracer, call, { kind: 'query' });
  },
};
