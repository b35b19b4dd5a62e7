import type { Certainty } from '../../../server/src/model/graph';
import type { Location } from '../../../server/src/model/ids';
import type { Subject } from '../commands/target';
import { shortPaths } from '../locations';
import { count, readableName } from '../text';
import { blindSpotSection } from './blind-spots';
import { groupBy } from './group-by';
import { section, type TreeNode, type View } from './tree';

let subject: Subject | undefined;

export function setImpactSubject(next: Subject): void {
  subject = next;
}

/** Asked again whenever the index changes, so it follows the edit that it was opened for. */
export const impactView: View = {
  id: 'aiContext.impact',
  async roots({ server }) {
    if (!subject) return [];
    const { target, name } = subject;
    const { items: kinds } = await server.run('kinds', {});
    const { items, entries, tests, unresolved, blindSpots } = await server.run('impact', { target });
    const short = shortPaths([...items, ...entries, ...tests].map(({ path }) => path));
    const row = (label: string, place: Location & { certainty: Certainty }): TreeNode => ({
      label: readableName(label),
      description: `${short.get(place.path)}:${place.line}${place.certainty === 'inferred' ? ' · inferred' : ''}`,
      place,
    });
    const code = items.filter((item) => !kinds.some(({ kind }) => kind === item.kind));
    const byDepth = [...groupBy(code, ({ depth }) => String(depth))].map(([depth, all]) => {
      const rows = all.map((item) => ({
        ...row(item.handles ?? item.name, item),
        tooltip: readableName(`${item.name} uses ${item.through}`),
        target: item.id,
        contextValue: 'target',
      }));
      return section(depth === '1' ? 'Direct Users' : `${depth} Steps Away`, 'references', rows, {
        expanded: depth === '1',
      });
    });
    const ofKinds = kinds.flatMap(({ kind, title, icon }) => {
      const rows = entries.filter((it) => it.kind === kind).map((it) => row(it.name, it));
      return section(title, icon, rows, { expanded: true });
    });
    const groups = [
      ...(byDepth[0] ?? []),
      ...ofKinds,
      ...section(
        'Tests',
        'beaker',
        tests.map((it) => row(it.name, it)),
      ),
      ...byDepth.slice(1).flat(),
      ...blindSpotSection('May Be Incomplete', blindSpots),
    ];
    const [unlinked] = unresolved.unlinked;
    const ifNone = unlinked ? `the index does not link ${unlinked}` : 'nothing known depends on it';
    const description = items.length > 0 ? count(items.length, 'place') : ifNone;
    return [{ label: name, key: target, description, icon: 'target', expanded: true, children: () => groups }];
  },
};
