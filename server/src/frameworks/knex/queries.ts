import { type Call, is, type Tracer } from '../api';
import type { Framework } from '../framework';
import { tableRef, type Use } from '../shared/tables/findings';
import { words } from '../shared/tables/naming';
import { chainOf, endsChain } from '../shared/tables/reading/chains';
import { JOIN, tablesIn } from '../shared/tables/reading/query-builders';
import { handedNames, isComputed, type TakesName } from '../shared/tables/reading/handed';
import { queryObserver } from '../shared/tables/reading/uses';
import { externalsOf, isOpaque, textOption } from '../shared/tables/reading/values';

export const KNEX_PACKAGES = ['knex', 'objection', 'bookshelf', '@adonisjs/lucid'];

const KNEX_WRITES = words('insert update upsert del delete truncate increment decrement batchInsert');
const NAMES_TABLE = /^(from|into|table|batchInsert)$/;
const KNEX_HANDLE = /^(knex|db|trx|tx|database|connection)$/i;

/** `knex('users')`, as opposed to `knex(config)` and to a method of the builder. */
function opensTable(call: Call): boolean {
  const isOwn = externalsOf(call.callee).some((it) => it.package === 'knex' && it.path !== '' && it.name === undefined);
  return (isOwn || KNEX_HANDLE.test(call.name ?? '')) && textOption(call.at(0), 'client') === undefined;
}

function namesTable(call: Call): boolean {
  return NAMES_TABLE.test(call.name ?? '') || opensTable(call);
}

function isOfKnex(call: Call): boolean {
  return externalsOf(call.callee).some((callee) => callee.package === 'knex');
}

function knexUses(call: Call, tracer: Tracer): Use[] {
  if ((!isOpaque(call) && externalsOf(call.callee).length === 0) || !endsChain(call, tracer)) return [];
  const chain = chainOf(call);
  const isKnex = chain.some(isOfKnex);
  const isNamed = (it: Call): boolean => [it.name, it.receiverName].some((name) => KNEX_HANDLE.test(name ?? ''));
  if (!isKnex && !chain.some(isNamed)) return [];
  if (chain.some((it) => it.receiverName === 'schema')) return [];
  const access = chain.some(({ name = '' }) => KNEX_WRITES.has(name)) ? 'writes' : 'reads';
  const uses = chain.flatMap((it) => {
    if (JOIN.test(it.name ?? '')) return tablesIn(it, 'reads');
    return namesTable(it) ? tablesIn(it, access) : [];
  });
  return isKnex ? uses : uses.map((use) => ({ ...use, certainty: 'inferred' }));
}

/** The callee of `(trx ?? db)(table)` has no name. */
const takesName: TakesName = ({ callee, args }, file) => {
  const name = file.lastNameOf(callee);
  return isComputed(args[0]) && (name === undefined || KNEX_HANDLE.test(name) || NAMES_TABLE.test(name));
};

function isQuery(call: Call, tracer: Tracer): boolean {
  if (!isOfKnex(call) || !endsChain(call, tracer)) return false;
  const chain = chainOf(call);
  const isUnnamed = (it: Call): boolean => namesTable(it) && isComputed(it.facts.args[0]) && is(it.at(0), 'unknown');
  return chain.some(isUnnamed) && !chain.some((it) => it.receiverName === 'schema');
}

export const knexQueries: Framework = {
  name: 'knex',
  language: 'javascript',
  packages: KNEX_PACKAGES,
  ...queryObserver({ usesOf: knexUses, isQuery, handed: (call) => handedNames(call, takesName).map(tableRef) }),
};
