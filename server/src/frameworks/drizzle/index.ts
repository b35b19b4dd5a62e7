import { tableUses } from '../../languages/sql/table-uses';
import { type Call, is, type Value } from '../api';
import type { Framework } from '../framework';
import { addGap } from '../shared/gaps';
import { handedValues } from '../shared/handed-values';
import { type NamingFinding, type Ref, tableRef, type Use } from '../shared/tables/findings';
import { objectOf, lastNameOf } from '../shared/tables/reading/chains';
import { followingFactories } from '../shared/tables/reading/model-factories';
import { queryObserver } from '../shared/tables/reading/uses';
import { entriesOf, externalsOf, option, textOption } from '../shared/tables/reading/values';
import { drizzleRefs, readDefinedRelations, readRelations, readTable, tableNameOf } from './tables';

const MAX_NESTING = 6;
const UNKNOWN_TABLE = '_unknown_';

function related(ref: Ref, query: Value | undefined, via: string[]): Use[] {
  const nested = via.length < MAX_NESTING ? entriesOf(option(query, 'with')) : [];
  return [{ ref, access: 'reads', via }, ...nested.flatMap(([name, inner]) => related(ref, inner, [...via, name]))];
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
  if (/^(insert|update|delete)$/.test(name)) return drizzleRefs(call.at(0)).map((ref) => ({ ref, access: 'writes' }));
  if (/^(from|\$count|\w+Join)$/.test(name)) return drizzleRefs(call.at(0)).map((ref) => ({ ref, access: 'reads' }));
  if (name !== 'findMany' && name !== 'findFirst') return [];
  const table = objectOf(call.facts.callee);
  const isRelational = /^_?query$/.test(lastNameOf(call, objectOf(table)) ?? '');
  return isRelational ? related(`drizzle:${lastNameOf(call, table)}`, call.at(0), []) : [];
}

function handed(call: Call): Ref[] {
  return handedValues(call)
    .filter((arg) => externalsOf(arg).some((it) => it.call !== undefined && it.package === 'drizzle-orm'))
    .flatMap(drizzleRefs);
}

function isQuery({ name = '', callee }: Call): boolean {
  return /^(insert|update|delete)$/.test(name) && externalsOf(callee).some((it) => it.package === 'drizzle-orm');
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
