import { tableDiagram } from '../diagram/diagrams';
import { showDiagram } from '../diagram/panel';
import { type Command } from './command';

export const showTables: Command = {
  id: 'aiContext.showTables',
  run: async (context) => showDiagram(context, tableDiagram((await context.server.run('tables', {})).items)),
};
