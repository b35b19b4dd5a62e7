import type { Call, Tracer } from '../api';
import type { Framework } from '../framework';
import { givenToBase } from '../shared/functions';
import { type Ref, tableRef, type Use } from '../shared/tables/findings';
import { words } from '../shared/tables/naming';
import { chainOf, endsChain, objectOf, lastNameOf } from '../shared/tables/reading/chains';
import { JOIN, tablesIn } from '../shared/tables/reading/query-builders';
import { queryObserver } from '../shared/tables/reading/uses';
import { externalsOf, isOpaque } from '../shared/tables/reading/values';
import { plainTextsIn } from '../shared/values';

export const KNEX_PACKAGES = ['knex', 'objection', 'bookshelf', '@adonisjs/lucid'];

const KNEX_WRITES = words('insert update upsert del delete truncate increment decrement batchInsert');
const KNEX_HANDLE = /^(knex|db|trx|tx|database|connection)$/i;

/** `knex('users')`, as opposed to `knex(config)` and to a method of the builder. */
function opensTable(call: Call): boolean {
  const isOwn = externalsOf(call.callee).some((it) => it.package === 'knex' && it.path !== '' && it.name === undefined);
  return isOwn || KNEX_HANDLE.test(call.name ?? '');
}

function knexUses(call: Call, tracer: Tracer): Use[] {
  if ((!isOpaque(call) && externalsOf(call.callee).length === 0) || !endsChain(call, tracer)) return [];
  const chain = chainOf(call);
  const isKnex = chain.some((it) => externalsOf(it.callee).some((callee) => callee.package === 'knex'));
  const isNamed = (it: Call): boolean =>
    [it.name, lastNameOf(it, objectOf(it.facts.callee))].some((name) => KNEX_HANDLE.test(name ?? ''));
  if (!isKnex && !chain.some(isNamed)) return [];
  if (chain.some((it) => lastNameOf(it, objectOf(it.facts.callee)) === 'schema')) return [];
  const access = chain.some(({ name = '' }) => KNEX_WRITES.has(name)) ? 'writes' : 'reads';
  const uses = chain.flatMap((it) => {
    if (JOIN.test(it.name ?? '')) return tablesIn(it.at(0), 'reads');
    return /^(from|into|table|batchInsert)$/.test(it.name ?? '') || opensTable(it) ? tablesIn(it.at(0), access) : [];
  });
  return isKnex ? uses : uses.map((use) => ({ ...use, certainty: 'inferred' }));
}

/** The name that a model's class gives to the generic base whose method is called. */
function handed(call: Call): Ref[] {
  return givenToBase(call).flatMap(plainTextsIn).map(tableRef);
}

export const knexQueries: Framework = {
  name: 'knex',
  language: 'javascript',
  packages: KNEX_PACKAGES,
  ...queryObserver({ usesOf: knexUses, handed }),
};
