import { posix } from 'node:path';
import { flowDiagram, tableDiagram } from '../diagram/diagrams';
import { showDiagram } from '../diagram/panel';
import { describePlace } from '../locations';
import { count } from '../text';
import { withQuietProgress, type Command } from './command';
import { subjectOf, type TargetArgument } from './target';

export const showFlow: Command = {
  id: 'aiContext.showFlow',
  async run(context, argument: TargetArgument) {
    const { server } = context;
    const { target, name } = await subjectOf(context, argument);
    const { items, withoutTable, unresolved } = await withQuietProgress('Tracing', () =>
      server.run('trace', { target }),
    );
    const diagram = flowDiagram(name, [...items, ...withoutTable], (place) =>
      describePlace(server, { ...place, path: shorten(place.path) }),
    );
    if (unresolved.count > 0)
      diagram.note += ` ${count(unresolved.count, 'call')} of the same names stayed unresolved.`;
    return showDiagram(context, diagram);
  },
};

export const showTables: Command = {
  id: 'aiContext.showTables',
  run: async (context) => showDiagram(context, tableDiagram((await context.server.run('tables', {})).items)),
};

/** A file with its folder: `index.ts` or `route.ts` alone says little. */
function shorten(path: string): string {
  const parts = path.split('/');
  return parts.length > 2 ? posix.join('…', ...parts.slice(-2)) : path;
}
