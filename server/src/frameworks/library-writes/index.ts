import type { ExternalValue } from '../api';
import type { Framework } from '../framework';
import { addGap } from '../shared/gaps';
import { isMigrationScript } from '../shared/tables/migrations/paths';
import { externalsOf } from '../shared/tables/reading/values';

/** By package, how the path to a function that writes ends. */
const WRITES = new Map(
  Object.entries({
    mongoose: /\.(save|create|(insert|update|delete|replace)(One|Many)|bulkWrite|find(One|ById)And\w+)$/,
    mongodb: /\.((insert|update|delete|replace)(One|Many)|bulkWrite|findOneAnd\w+)$/,
    sequelize: /\.(save|create|update|upsert|destroy|bulkCreate|findOrCreate)$/,
    typeorm: /\.(save|insert|update|upsert|delete|remove|soft(Remove|Delete))$/,
    sqlalchemy: /^(\w+\.)*(insert|update|delete)$/,
    django: /\b(Model|QuerySet|Manager)(<>)?\.(save|delete|update|create|bulk_\w+|\w+_or_create)$/,
  }),
);
const MAY_WRITE = /save|create|insert|update|upsert|delete|destroy|remove|replace|bulk|And/i;

/**
 * Every write through an ORM, whether or not its reader can tell the table. A trace names those that stand in code
 * without a known write, so that no spelling of a model leaves it silent.
 */
export const libraryWrites: Framework = {
  name: 'library writes',
  language: 'any',
  packages: [/mongo|sequelize|typeorm|alchemy|^django/i],
  onCall(call, tracer) {
    if (call.depth > 0 || !MAY_WRITE.test(call.name ?? '') || isMigrationScript(call.file)) return;
    if (externalsOf(call.callee).some(isWrite)) addGap(tracer, call, { kind: 'write' });
  },
};

function isWrite({ package: name, path }: ExternalValue): boolean {
  return WRITES.get(name)?.test(path) ?? false;
}
