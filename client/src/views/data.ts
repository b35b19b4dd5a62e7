import type { Column, Table } from '../../../server/src/model/surface';
import type { Context } from '../context';
import { describeColumn } from '../diagram/diagrams';
import { count } from '../text';
import { linkGroups } from './links';
import { byRepository } from './repositories';
import type { TreeNode } from './tree';

function columnNode({ id }: Table, column: Column): TreeNode {
  const icon = column.primary ? 'key' : column.references ? 'references' : 'symbol-field';
  return {
    label: column.name,
    description: describeColumn(column),
    icon,
    place: column,
    target: `${id}.${column.name}`,
    contextValue: 'target',
  };
}

function tableNode(context: Context, table: Table): TreeNode {
  return {
    label: table.name,
    description: count(table.columns.length, 'column'),
    icon: 'table',
    place: table,
    target: table.id,
    contextValue: 'target.table',
    children: async () => [
      ...(await linkGroups(context, table.id, false)),
      ...table.columns.map((it) => columnNode(table, it)),
    ],
  };
}

export function tableNodes(context: Context, tables: Table[]): TreeNode[] {
  return byRepository(tables, (own) => own.map((table) => tableNode(context, table)));
}
