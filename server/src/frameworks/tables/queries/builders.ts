import type { Call } from '../../../graph/evaluator/call';
import { plainText } from '../../../graph/evaluator/text';
import { itemsOf, type Value } from '../../../graph/evaluator/values';
import type { Tracer } from '../../../graph/linker/tracer';
import type { Access } from '../../../model/schema-facts';
import type { Framework } from '../../framework';
import { tableRef, type Use } from '../findings';
import { words } from '../naming';
import { chainOf, endsChain, objectOf, writtenName } from '../reading/chains';
import { queryObserver } from '../reading/uses';
import { entriesOf, externalsOf, isOpaque } from '../reading/values';

export const KNEX_PACKAGES = ['knex', 'objection', 'bookshelf', '@adonisjs/lucid'];

const JOIN = /^(join|(inner|left|right|full|cross|outer)(Outer)?Join)$/;
const KNEX_WRITES = words('insert update upsert del delete truncate increment decrement batchInsert');
const KNEX_HANDLE = /^(knex|db|trx|tx|database|connection)$/i;
const KYSELY_WRITES = words('insertInto replaceInto updateTable deleteFrom mergeInto');

/** `'users'`, `'users as u'`, a list of them, or `{ u: 'users' }`. */
function tablesIn(value: Value | undefined, access: Access): Use[] {
  const names = [value, ...itemsOf(value), ...entriesOf(value).map(([, name]) => name)].flatMap(
    (it) => plainText(it) ?? [],
  );
  return names.map((name) => ({ ref: tableRef(name.trim().split(/\s/)[0] ?? ''), access }));
}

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
    [it.name, writtenName(it, objectOf(it.facts.callee))].some((name) => KNEX_HANDLE.test(name ?? ''));
  if (!isKnex && !chain.some(isNamed)) return [];
  if (chain.some((it) => writtenName(it, objectOf(it.facts.callee)) === 'schema')) return [];
  const access = chain.some(({ name = '' }) => KNEX_WRITES.has(name)) ? 'writes' : 'reads';
  const uses = chain.flatMap((it) => {
    if (JOIN.test(it.name ?? '')) return tablesIn(it.at(0), 'reads');
    return /^(from|into|table|batchInsert)$/.test(it.name ?? '') || opensTable(it) ? tablesIn(it.at(0), access) : [];
  });
  return isKnex ? uses : uses.map((use) => ({ ...use, certainty: 'inferred' }));
}

export const knexQueries: Framework = {
  name: 'knex',
  language: 'javascript',
  packages: KNEX_PACKAGES,
  ...queryObserver({ usesOf: knexUses }),
};

function kyselyUses(call: Call): Use[] {
  const name = call.name ?? '';
  if (KYSELY_WRITES.has(name)) return tablesIn(call.at(0), 'writes');
  return name === 'selectFrom' || (name !== 'join' && JOIN.test(name)) ? tablesIn(call.at(0), 'reads') : [];
}

export const kysely: Framework = {
  name: 'kysely',
  language: 'javascript',
  packages: [/kysely/],
  ...queryObserver({ usesOf: kyselyUses }),
};
