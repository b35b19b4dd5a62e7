import type { SchemaChange } from '../../model/schema-facts';
import { type Call, plainText, type Tracer } from '../api';
import type { Framework } from '../framework';
import type { RevisionFinding } from '../shared/tables/findings';
import { emitSteps } from '../shared/tables/migrations/steps';
import { externalsOf } from '../shared/tables/reading/values';
import { plainTextsIn } from '../shared/values';
import { tableColumns } from '../sqlalchemy/columns';

function addedColumns(call: Call, tracer: Tracer): SchemaChange[] {
  const columns = tableColumns(tracer, call, tracer.locate(call.file, call.facts.line));
  return columns.map(({ name, type, primary, nullable, unique, cascades, target }) => {
    const references = target?.table ? { table: target.table, column: target.column } : undefined;
    return { op: 'add-column', column: name, traits: { type, primary, nullable, unique, references, cascades } };
  });
}

/** `position` is that of the first argument after the table's name, which a batch does not repeat. */
function changesOf(call: Call, position: number, tracer: Tracer): SchemaChange[] {
  const column = plainText(call.argument('column_name', position));
  const to = plainText(call.argument('new_column_name'));
  switch (call.name) {
    case 'create_table':
      return [{ op: 'create' }, ...addedColumns(call, tracer)];
    case 'drop_table':
      return [{ op: 'drop' }];
    case 'rename_table':
      return column ? [{ op: 'rename', to: column }] : [];
    case 'add_column':
      return addedColumns(call, tracer);
    case 'drop_column':
      return column ? [{ op: 'drop-column', column }] : [];
    case 'alter_column':
      return column && to ? [{ op: 'rename-column', column, to }] : [];
    default:
      return [];
  }
}

/** Alembic's operations. They give tables only in a repository without models; elsewhere a review holds the models to them. */
export const alembic: Framework = {
  name: 'alembic',
  language: 'python',
  packages: ['alembic'],
  onCall(call, tracer) {
    const callee = call.depth === 0 ? externalsOf(call.callee).find((it) => it.package === 'alembic') : undefined;
    if (!callee) return;
    const batch = callee.parent?.call?.name === 'batch_alter_table' ? callee.parent.call : undefined;
    const table = plainText((batch ?? call).argument('table_name', 0));
    if (!table) return;
    const steps = changesOf(call, batch ? 0 : 1, tracer).map((change) => ({ ...change, table, line: call.facts.line }));
    emitSteps(tracer, call, 'alembic', steps);
  },
};

/** Always active: a merge imports nothing, and a project may have Alembic only through Flask-Migrate. */
export const alembicRevisions: Framework = {
  name: 'alembic revisions',
  language: 'python',
  onFile(tracer) {
    const { file, evaluator } = tracer;
    if (!file.exports.has('down_revision')) return;
    const texts = (name: string): string[] => plainTextsIn(evaluator.member({ kind: 'module', file }, name));
    const [id = ''] = texts('revision');
    tracer.emit<RevisionFinding>({
      kind: 'migration-revision',
      repo: file.repo,
      path: file.path,
      id,
      after: texts('down_revision'),
    });
  },
};
