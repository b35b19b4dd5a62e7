import { type Call, is, known, plainText, stepsOf } from '../api';
import type { Framework } from '../framework';
import { type ModelFinding, tableRef, type Use } from '../shared/tables/findings';
import { isMigrationScript } from '../shared/tables/migrations/paths';
import { queryObserver } from '../shared/tables/reading/uses';

const READS = /^(find(One)?|aggregate|count(Documents)?|estimatedDocumentCount|distinct|watch)$/;
const WRITES = /^((insert|update|delete)(One|Many)|replaceOne|bulkWrite|findOneAnd\w+)$/;

function collectionOf(call: Call): string | undefined {
  const callee = known(call.callee);
  if (!is(callee, 'external') || callee.package !== 'mongodb') return undefined;
  const naming = callee.name === 'collection' ? call : stepsOf(callee).findLast((step) => step.call)?.call;
  return naming?.name === 'collection' ? plainText(naming.at(0)) : undefined;
}

function usesOf(call: Call): Use[] {
  const access = READS.test(call.name ?? '') ? 'reads' : WRITES.test(call.name ?? '') ? 'writes' : undefined;
  const collection = access && collectionOf(call);
  return access && collection ? [{ ref: tableRef(collection), access }] : [];
}

const queries = queryObserver({ usesOf });

/** With the bare driver, a collection is declared only by being named. */
export const mongodb: Framework = {
  name: 'mongodb',
  language: 'javascript',
  packages: ['mongodb'],
  onCall(call, tracer) {
    queries.onCall(call, tracer);
    const table = call.name === 'collection' && !isMigrationScript(call.file) ? collectionOf(call) : undefined;
    if (table === undefined) return;
    const place = tracer.locate(call.file, call.facts.line);
    tracer.emit<ModelFinding>({ kind: 'model', ...place, framework: 'mongodb', table, refs: [], columns: [] });
  },
};
