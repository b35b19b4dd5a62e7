import type { Column, Table } from '../../../server/src/model/surface';
import type { Context } from '../context';
import { describeColumn } from '../diagram/diagrams';
import { count } from '../text';
import { linkGroups } from './links';
import { byRepository } from './repositories';
import type { TreeNode, View } from './tree';

function columnNode(column: Column): TreeNode {
  const icon = column.primary ? 'key' : column.references ? 'references' : 'symbol-field';
  return { label: column.name, description: describeColumn(column), icon, place: column };
}

function tableNode(context: Context, table: Table): TreeNode {
  return {
    label: table.name,
    description: count(table.columns.length, 'column'),
    icon: 'table',
    place: table,
    target: table.id,
    contextValue: 'target',
    children: async () => [...(await linkGroups(context, table.id, false)), ...table.columns.map(columnNode)],
  };
}

export const dataView: View = {
  id: 'aiContext.data',
  async roots(context) {
    const { items } = await context.server.run('tables', {});
    return byRepository(items, (tables) => tables.map((table) => tableNode(context, table)));
  },
};
