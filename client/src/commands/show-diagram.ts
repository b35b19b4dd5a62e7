import * as vscode from 'vscode';
import { posix } from 'node:path';
import { flowDiagram, tableDiagram } from '../diagram/diagrams';
import { showDiagram } from '../diagram/panel';
import { describePlace } from '../locations';
import { count, literal } from '../text';
import { withQuietProgress, type Command } from './command';
import { subjectOf, type TargetArgument } from './target';

/** So many can be read at a glance. */
const FEW_TABLES = 8;

export const showFlow: Command = {
  id: 'aiContext.showFlow',
  async run(context, argument: TargetArgument) {
    const { server } = context;
    const subject = await subjectOf(context, argument);
    const { items, withoutTable, blindSpots } = await withQuietProgress('Tracing', () =>
      server.run('trace', { target: subject.target }),
    );
    const diagram = flowDiagram(subject, [...items, ...withoutTable], (place) =>
      describePlace(server, { ...place, path: shorten(place.path) }),
    );
    const [spot] = blindSpots;
    if (spot)
      diagram.note += ` May be incomplete, for ${count(blindSpots.length, 'blind spot')} such as ${shorten(spot.path)}:${spot.line}.`;
    return showDiagram(context, diagram);
  },
};

export const showTables: Command = {
  id: 'aiContext.showTables',
  async run(context, argument?: TargetArgument) {
    const { items } = await context.server.run('tables', {});
    const given = typeof argument === 'string' ? argument : argument && 'target' in argument && argument.target;
    const table = items.find(({ id }) => id === given);
    if (table || items.length <= FEW_TABLES) return showDiagram(context, tableDiagram(items, table));
    const choices = items.map((it) => ({
      label: literal(it.name),
      description: count(it.columns.length, 'column'),
      table: it,
    }));
    const all = { label: `All ${items.length} tables`, table: undefined };
    const chosen = await vscode.window.showQuickPick([...choices, all], {
      placeHolder: 'Which table, with its neighbours?',
    });
    return chosen && showDiagram(context, tableDiagram(items, chosen.table));
  },
};

/** A file with its folder: `index.ts` or `route.ts` alone says little. */
function shorten(path: string): string {
  const parts = path.split('/');
  return parts.length > 2 ? posix.join('…', ...parts.slice(-2)) : path;
}
