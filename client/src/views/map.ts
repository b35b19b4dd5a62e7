import type { Table } from '../../../server/src/model/surface';
import { blindSpotSection } from './blind-spots';
import { codeNodes } from './code';
import { tableNodes } from './data';
import { entryNodes } from './entries';
import { filters, passes } from './filters';
import { projectNodes } from './project';
import { byRepository } from './repositories';
import { section, type View } from './tree';

/** So few rows that a filter's matches can all stand open. */
const FEW = 60;

export const mapView: View = {
  id: 'aiContext.map',
  async roots(context) {
    const { server } = context;
    const { map: words, unguarded, uncalled } = filters;
    if (server.state.isEmpty) return [];
    const [kinds, entries, tables] = await Promise.all([
      server.run('kinds', {}),
      server.run('entries', { unguarded, uncalled }),
      server.run('tables', {}),
    ]);
    const isFiltered = words !== '' || unguarded || uncalled;
    const ofKinds = kinds.items.flatMap(({ kind, title, icon }) => {
      const own = entries.items.filter((it) => it.kind === kind && passes(words, it.name));
      const rows = byRepository(own, (some) => entryNodes(context, some));
      return section(title, icon, rows, {
        key: `${title} ${isFiltered}`,
        description: String(own.length),
        expanded: kind === 'route' || (isFiltered && own.length <= FEW),
      });
    });
    const hasWords = ({ name, columns }: Table): boolean =>
      passes(words, [name, ...columns.map((it) => it.name)].join(' '));
    const shownTables = unguarded || uncalled ? [] : tables.items.filter(hasWords);
    const found = [
      ...ofKinds,
      ...section('Tables', 'database', tableNodes(context, shownTables), {
        key: `Tables ${isFiltered}`,
        description: String(shownTables.length),
        expanded: isFiltered,
      }),
    ];
    if (isFiltered)
      return found.length > 0 ? [...found, ...blindSpotSection('May Be Incomplete', entries.blindSpots)] : [];
    return [
      ...found,
      { label: 'Code', icon: 'symbol-class', expanded: found.length === 0, children: () => codeNodes(context) },
      ...blindSpotSection('Not Seen', (await server.run('coverage', {})).items),
      { label: 'Project', icon: 'project', children: () => projectNodes(context) },
    ];
  },
  description: () =>
    [filters.map, filters.unguarded && 'unguarded', filters.uncalled && 'uncalled'].filter(Boolean).join(', '),
};
