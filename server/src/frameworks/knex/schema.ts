import type { ColumnTraits, SchemaChange } from '../../model/schema-facts';
import { type Call, externalRoot, externalStep, is, itemsOf, plainText, stepsOf, type Value } from '../api';
import type { Framework } from '../framework';
import { noteDeclaration } from '../shared/gaps';
import { emitSteps } from '../shared/tables/migrations/steps';
import { words } from '../shared/tables/naming';
import { chainOf } from '../shared/tables/reading/chains';
import { cascadesBy, option } from '../shared/tables/reading/values';
import { KNEX_PACKAGES } from './queries';

/** The package of the builder that we hand to a table's callback. No real one has this name. */
const BUILDER = '<knex table>';
const COLUMN_TYPES = words(`integer bigInteger bigint tinyint smallint mediumint text string varchar char float double
  decimal boolean bool date datetime dateTime time timestamp binary enum enu json jsonb uuid geometry geography point
  specificType mediumtext longtext tinytext real bit`);

function namesIn(value: Value | undefined): string[] {
  return [value, ...itemsOf(value)].flatMap((it) => plainText(it) ?? []);
}

function timestamps(call: Call): string[] {
  const isCamel = call.at(2) === true || option(call.at(0), 'useCamelCase') === true;
  return isCamel ? ['createdAt', 'updatedAt'] : ['created_at', 'updated_at'];
}

function columnsOf(call: Call): string[] {
  if (/^(big)?increments$/i.test(call.name ?? '')) return [plainText(call.at(0)) ?? 'id'];
  return call.name === 'timestamps' ? timestamps(call) : namesIn(call.at(0));
}

/** A call on the builder itself. */
function tableChanges(call: Call): SchemaChange[] {
  const name = call.name ?? '';
  const columns = columnsOf(call);
  const each = (op: 'add-column' | 'alter-column', traits: ColumnTraits): SchemaChange[] =>
    columns.map((column) => ({ op, column, traits }));
  const dropped = (names: string[]): SchemaChange[] => names.map((column) => ({ op: 'drop-column', column }));
  if (/^(big)?increments$/i.test(name)) {
    const primary = option(call.at(1), 'primaryKey') !== false;
    return each('add-column', { type: name === 'increments' ? 'integer' : 'bigInteger', primary, nullable: false });
  }
  if (name === 'timestamps') return each('add-column', { type: 'timestamp', nullable: call.at(1) !== true });
  if (COLUMN_TYPES.has(name)) {
    return each('add-column', { type: name === 'specificType' ? plainText(call.at(1)) : name, nullable: true });
  }
  if (name === 'dropColumn' || name === 'dropColumns') return dropped(call.args.flatMap(namesIn));
  if (name === 'dropTimestamps') return dropped(call.at(0) === true ? ['createdAt', 'updatedAt'] : timestamps(call));
  if (name === 'primary') return each('alter-column', { primary: true, nullable: false });
  if (name === 'unique' && columns.length === 1) return each('alter-column', { unique: true });
  if (name === 'setNullable' || name === 'dropNullable')
    return each('alter-column', { nullable: name === 'setNullable' });
  const [column, to] = call.args.map(plainText);
  return name === 'renameColumn' && column && to ? [{ op: 'rename-column', column, to }] : [];
}

/** A call further down the chain that begins with a column. */
function modifierTraits(call: Call, chain: Call[]): ColumnTraits | undefined {
  if (call.name === 'primary') return { primary: true, nullable: false };
  if (call.name === 'unique') return { unique: true };
  if (call.name === 'notNullable' || call.name === 'notNull') return { nullable: false };
  if (call.name === 'onDelete' && cascadesBy(call.at(0))) return { cascades: true };
  if (!/^(references|inTable|on)$/.test(call.name ?? '')) return undefined;
  const written = namesIn(chain.find(({ name }) => name === 'references')?.at(0))[0]?.split('.') ?? [];
  const column = written.pop();
  const table = call.name === 'references' ? written.at(-1) : plainText(call.at(0));
  return table ? { references: { table, column } } : undefined;
}

/** `knex.schema.createTable('users', (table) => ...)`, whose callback is traced with a builder that we can tell. */
export const knexSchema: Framework = {
  name: 'knex',
  language: 'javascript',
  packages: KNEX_PACKAGES,
  follows: (call) => call.depth > 0 && call.args.some((arg) => is(arg, 'external') && arg.package === BUILDER),
  onCall(call, tracer) {
    const { callee } = call;
    if (is(callee, 'external') && callee.package === BUILDER) {
      const opener = stepsOf(callee)[1]?.call;
      const whole = chainOf(call);
      const chain = whole.slice(whole.findIndex((it) => it === opener) + 1);
      const [first = call] = chain;
      const traits = first === call ? undefined : modifierTraits(call, chain);
      const modified = traits
        ? columnsOf(first).map((column): SchemaChange => ({ op: 'alter-column', column, traits }))
        : [];
      const table = plainText(opener?.at(0));
      if (!opener || !table) return;
      const line = (call.file === opener.file ? call : opener).facts.line;
      const changes = first === call ? tableChanges(call) : modified;
      return emitSteps(
        tracer,
        opener,
        'knex',
        changes.map((change) => ({ ...change, table, line })),
      );
    }
    if (call.depth > 0 || !/^(createTable(IfNotExists)?|alterTable|table)$/.test(call.name ?? '')) return;
    const [table, build] = [plainText(call.at(0)), call.at(1)];
    if (call.name?.startsWith('create')) noteDeclaration(tracer, call, 'table', table !== undefined);
    if (!table || !is(build, 'function')) return;
    if (call.name?.startsWith('create'))
      emitSteps(tracer, call, 'knex', [{ op: 'create', ifMissing: true, table, line: call.facts.line }]);
    tracer.run(build, [externalStep(externalRoot(BUILDER, BUILDER), 'table', { call })], call);
  },
};
