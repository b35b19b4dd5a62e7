import type { SchemaChange } from '../../model/schema-facts';
import { type Call, itemsOf, plainText } from '../api';
import type { Framework } from '../framework';
import type { StepsFinding } from '../shared/tables/findings';
import { isMigration } from '../shared/tables/migrations/paths';

/** The operations of a migration, in terms of models and fields. */
export const djangoMigrations: Framework = {
  name: 'django',
  language: 'python',
  packages: [/^django/i],
  onCall(call, tracer) {
    if (call.depth > 0 || !call.file.exports.has('Migration') || !isMigration(call.file.path)) return;
    const model = plainText(call.argument(keywordOfModel(call.name), 0));
    const { line } = call.facts;
    const steps =
      model === undefined ? [] : changesOf(call).map((change) => ({ ...change, table: model.toLowerCase(), line }));
    if (steps.length > 0)
      tracer.emit<StepsFinding>({
        kind: 'migration-steps',
        ...tracer.locate(call.file, line),
        framework: 'django',
        steps,
        isByModel: true,
      });
  },
};

function keywordOfModel(operation = ''): string {
  if (operation === 'RenameModel') return 'old_name';
  return operation.endsWith('Field') ? 'model_name' : 'name';
}

function changesOf(call: Call): SchemaChange[] {
  const text = (name: string, position: number): string => plainText(call.argument(name, position)) ?? '';
  const added = (column: string): SchemaChange => ({ op: 'add-column', column, traits: {} });
  switch (call.name) {
    case 'CreateModel':
      return [
        { op: 'create' },
        ...itemsOf(call.argument('fields', 1))
          .flatMap((it) => plainText(itemsOf(it)[0]) ?? [])
          .map(added),
      ];
    case 'DeleteModel':
      return [{ op: 'drop' }];
    case 'RenameModel':
      return [{ op: 'rename', to: text('new_name', 1).toLowerCase() }];
    case 'AddField':
      return [added(text('name', 1))];
    case 'RemoveField':
      return [{ op: 'drop-column', column: text('name', 1) }];
    case 'RenameField':
      return [{ op: 'rename-column', column: text('old_name', 1), to: text('new_name', 2) }];
    default:
      return [];
  }
}
