import { tableUses } from '../../languages/sql/table-uses';
import { type Call, definitionOf, is, stepsOf, type Value } from '../api';
import type { Framework } from '../framework';
import { addGap } from '../shared/gaps';
import { handedValues } from '../shared/handed-values';
import { type NamingFinding, type Ref, tableRef, type Use } from '../shared/tables/findings';
import { objectOf } from '../shared/tables/reading/chains';
import { followingFactories } from '../shared/tables/reading/model-factories';
import { queryObserver } from '../shared/tables/reading/uses';
import { entriesOf, externalsOf, option, textOption } from '../shared/tables/reading/values';
import { callNamed } from '../shared/values';
import { calledBack, drizzleRefs, readDefinedRelations, readRelations, readTable, tableNameOf } from './tables';

const READS_TABLE = /^(from|\$count|\w+Join)$/;
const WRITES_TABLE = /^(insert|update|delete)$/;
const RUNS_PREPARED = /^(execute|run|all|get|values)$/;
const MAX_NESTING = 6;
const UNKNOWN_TABLE = '_unknown_';

function related(ref: Ref, query: Value | undefined, via: string[]): Use[] {
  const nested = via.length < MAX_NESTING ? entriesOf(option(query, 'with')) : [];
  const columns = via.length > 0 ? entriesOf(option(query, 'columns')).map(([name]) => name) : [];
  const own: Use = { ref, access: 'reads', via, fields: columns.length > 0 ? columns : undefined };
  return [own, ...nested.flatMap(([name, inner]) => related(ref, inner, [...via, name]))];
}

/** In sql`select * from ${users}` the tables are values. */
function templateUses(call: Call): Use[] {
  const [template] = call.facts.args;
  if (typeof template !== 'object' || template?.kind !== 'template') return [];
  const parts = template.parts.map((part) =>
    typeof part === 'string' ? part : `"${tableNameOf(call.evaluator.evaluate(part, call.frame)) ?? UNKNOWN_TABLE}"`,
  );
  return tableUses(parts.join('')).map(({ table, access }) => ({ ref: tableRef(table), access }));
}

function usesOf(call: Call): Use[] {
  const name = call.name ?? '';
  if (name === 'sql') return templateUses(call);
  if (is(call.callee, 'function')) return [];
  const guessed = guessedByName(call);
  if (guessed) return [guessed];
  if (WRITES_TABLE.test(name)) return drizzleRefs(call.at(0)).map((ref) => ({ ref, access: 'writes' }));
  if (READS_TABLE.test(name))
    return [...drizzleRefs(call.at(0)).map((ref): Use => ({ ref, access: 'reads' })), ...usesBehind(call.at(0))];
  if (RUNS_PREPARED.test(name) && callNamed(call.receiver, 'prepare')) return usesBehind(call.receiver);
  if (name !== 'findMany' && name !== 'findFirst') return [];
  const { expr: table } = definitionOf(call.evaluator, objectOf(call.facts.callee) ?? null, call.frame);
  const isRelational = /^_?query$/.test(call.file.lastNameOf(objectOf(table)) ?? '');
  return isRelational ? related(`drizzle:${call.file.lastNameOf(table)}`, call.at(0), []) : [];
}

/** `db.insert(schema.todos)`, where a build makes the module that `schema` comes from. */
function guessedByName(call: Call): Use | undefined {
  const { name = '', file, facts } = call;
  const isWrite = WRITES_TABLE.test(name) && /^(db|tx|trx)$/.test(call.receiverName ?? '');
  const [table] = facts.args;
  if (!(isWrite || READS_TABLE.test(name)) || !/^(schema|tables)$/.test(file.lastNameOf(objectOf(table)) ?? ''))
    return undefined;
  if (drizzleRefs(call.at(0)).length > 0 || externalsOf(call.at(0)).some((it) => it.package === 'drizzle-orm'))
    return undefined;
  return { ref: `drizzle:${file.lastNameOf(table)}`, access: isWrite ? 'writes' : 'reads', certainty: 'inferred' };
}

/** Those of a view, a subquery or a prepared statement, which is often made at the top of another file. */
function usesBehind(query: Value | undefined): Use[] {
  const calls = externalsOf(query)
    .flatMap(stepsOf)
    .flatMap(({ call }) => call ?? []);
  if (!calls.some(({ name }) => name === 'as' || name === 'prepare')) return [];
  const nested = calls
    .filter(({ name }) => name === 'as')
    .flatMap((call) => externalsOf(calledBack(call, call.at(0))).flatMap(stepsOf));
  return [...calls, ...nested.flatMap(({ call }) => call ?? [])]
    .filter(({ name = '' }) => READS_TABLE.test(name) || WRITES_TABLE.test(name))
    .flatMap(usesOf)
    .map((use) => ({ ...use, fields: [], isPartial: true }));
}

function handed(call: Call): Ref[] {
  return handedValues(call)
    .filter((arg) => externalsOf(arg).some((it) => it.call !== undefined && it.package === 'drizzle-orm'))
    .flatMap(drizzleRefs);
}

function isQuery({ name = '', callee }: Call): boolean {
  return WRITES_TABLE.test(name) && externalsOf(callee).some((it) => it.package === 'drizzle-orm');
}

function picksColumns(chain: Call[]): boolean {
  const takesRows = ({ name = '', count }: Call): boolean =>
    name === 'delete' || name.startsWith('find') || (count === 0 && /^(select\w*|returning)$/.test(name));
  return !chain.some(takesRows) && chain.some(({ name = '' }) => /^(select\w*|set|values)$/.test(name));
}

/** A column knows its table too, but is not one. */
function refsOf(value: Value): Ref[] {
  return is(value, 'external') && value.call ? drizzleRefs(value) : [];
}

const queries = queryObserver({ usesOf, isQuery, handed, refsOf, picksColumns });

export const drizzle: Framework = {
  name: 'drizzle',
  language: 'javascript',
  packages: ['drizzle-orm', 'drizzle-kit'],
  ...queries,
  follows: followingFactories(/Table$|^table$/, queries.follows),
  onCall(call, tracer) {
    queries.onCall(call, tracer);
    if (!externalsOf(call.callee).some((it) => it.package.startsWith('drizzle-'))) return;
    if (call.depth > 0) readTable(call, tracer);
    else if (call.name === 'sql') {
      if (templateUses(call).some(({ ref }) => ref === tableRef(UNKNOWN_TABLE)))
        addGap(tracer, call, { kind: 'query' });
    } else if (call.name === 'relations') readRelations(call, tracer);
    else if (/^defineRelations(Part)?$/.test(call.name ?? '')) readDefinedRelations(call, tracer);
    else if (call.name !== 'drizzle' && call.name !== 'defineConfig') readTable(call, tracer);
    else {
      const written = call.args.map((arg) => textOption(arg, 'casing')).find(Boolean);
      const casing = written === 'snake_case' ? 'snake' : 'camel';
      if (written)
        tracer.emit<NamingFinding>({ kind: 'model-naming', repo: call.file.repo, framework: 'drizzle', casing });
    }
  },
};
