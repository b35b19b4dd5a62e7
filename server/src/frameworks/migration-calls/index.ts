import type { SchemaChange } from '../../model/schema-facts';
import { type Call, is, itemsOf, plainText, type Value } from '../api';
import type { Framework } from '../framework';
import { readAttribute } from '../sequelize/attributes';
import { isMigration } from '../shared/tables/migrations/paths';
import { emitSteps } from '../shared/tables/migrations/steps';
import { chainOf, objectOf } from '../shared/tables/reading/chains';
import { entriesOf, flag, option, textOption } from '../shared/tables/reading/values';

function tableName(value: Value | undefined): string | undefined {
  const created = is(value, 'external') ? value.call?.at(0) : undefined;
  return plainText(value) ?? textOption(value, 'tableName') ?? textOption(created, 'name');
}

/** TypeORM's `{ name, type, isPrimary }`, bare or inside `new TableColumn()`. */
function typeOrmColumn(value: Value | undefined): SchemaChange[] {
  const options = is(value, 'external') ? value.call?.at(0) : value;
  const column = textOption(options, 'name');
  const traits = {
    type: textOption(options, 'type'),
    primary: flag(option(options, 'isPrimary')),
    unique: flag(option(options, 'isUnique')),
    nullable: option(options, 'isNullable') === true,
  };
  return column ? [{ op: 'add-column', column, traits }] : [];
}

function attribute(op: 'add-column' | 'alter-column', name: string, value: Value | undefined): SchemaChange {
  const { field, traits } = readAttribute(value);
  return { op, column: field ?? name, traits };
}

/** Sequelize's `queryInterface`, TypeORM's `queryRunner`, and what Knex's and Kysely's `schema` share with them. */
function changesOf(call: Call): SchemaChange[] {
  const [first, second, third] = call.args;
  const column = plainText(second);
  const to = plainText(third);
  switch (call.name) {
    case 'createTable': {
      if (is(second, 'function')) return [];
      const listed = itemsOf(option(is(first, 'external') ? first.call?.at(0) : undefined, 'columns')).flatMap(
        typeOrmColumn,
      );
      const attributes = entriesOf(second).map(([name, value]) => attribute('add-column', name, value));
      return [{ op: 'create', ifMissing: true }, ...listed, ...attributes];
    }
    case 'dropTable':
    case 'dropTableIfExists':
      return [{ op: 'drop' }];
    case 'renameTable':
      return column ? [{ op: 'rename', to: column }] : [];
    case 'addColumn':
      return column ? [attribute('add-column', column, third)] : typeOrmColumn(second);
    case 'addColumns':
      return itemsOf(second).flatMap(typeOrmColumn);
    case 'changeColumn':
      return column && call.count > 2 && !is(third, 'external') ? [attribute('alter-column', column, third)] : [];
    case 'removeColumn':
    case 'dropColumn':
      return column ? [{ op: 'drop-column', column }] : [];
    case 'renameColumn':
      return column && to ? [{ op: 'rename-column', column, to }] : [];
    default:
      return [];
  }
}

/** Kysely names the table once: `schema.alterTable('a').addColumn('b', 'text')`. */
function chainedChanges(call: Call): SchemaChange[] {
  const [first, second] = call.args.map(plainText);
  if (!first) return [];
  if (call.name === 'addColumn') return [{ op: 'add-column', column: first, traits: { type: second } }];
  if (call.name === 'dropColumn') return [{ op: 'drop-column', column: first }];
  if (call.name === 'renameTo') return [{ op: 'rename', to: first }];
  return second ? [{ op: 'rename-column', column: first, to: second }] : [];
}

const SCHEMA_CALL = /^(createTable|dropTable(IfExists)?|rename(Table|Column|To)|(add|change|remove|drop)Columns?)$/;

/** Migrations that change the schema one call at a time. */
export const migrationCalls: Framework = {
  name: 'migration',
  language: 'javascript',
  onCall(call, tracer) {
    if (call.depth > 0 || !SCHEMA_CALL.test(call.name ?? '') || call.receiver === undefined) return;
    const chain = chainOf(call);
    const isOnSchema = call.file.lastNameOf(objectOf(chain[0]?.facts.callee)) === 'schema';
    if (!isOnSchema && !isMigration(call.file.path)) return;
    const opener = /Column|To$/.test(call.name ?? '')
      ? chain.find(({ name }) => /^(create|alter)Table$/.test(name ?? ''))
      : undefined;
    const table = tableName((opener ?? call).at(0));
    const changes = opener ? chainedChanges(call) : changesOf(call);
    if (table)
      emitSteps(
        tracer,
        call,
        'migration',
        changes.map((change) => ({ ...change, table, line: call.facts.line })),
      );
  },
};
