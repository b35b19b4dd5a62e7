import { posix } from 'node:path';
import type { Location } from '../../../server/src/model/ids';
import type { Subject } from '../commands/target';
import { count } from '../text';
import type { TreeNode, View } from './tree';

let subject: Subject | undefined;

export function setImpactSubject(next: Subject): void {
  subject = next;
}

function group(label: string, icon: string, rows: TreeNode[], expanded = true): TreeNode[] {
  return rows.length > 0 ? [{ label, icon, description: String(rows.length), expanded, children: () => rows }] : [];
}

function row(label: string, place: Location, ...notes: (string | false)[]): TreeNode {
  const description = [`${posix.basename(place.path)}:${place.line}`, ...notes].filter(Boolean).join(' · ');
  return { label, description, place };
}

/** Asked again whenever the index changes, so it follows the edit that it was opened for. */
export const impactView: View = {
  id: 'aiContext.impact',
  async roots({ server }) {
    if (!subject) return [];
    const { target, name } = subject;
    const { items: kinds } = await server.run('kinds', {});
    const { items, entries, tests, unresolved } = await server.run('impact', { target });
    const endings = (all: typeof tests): TreeNode[] =>
      all.map((ending) => row(ending.name, ending, ending.certainty === 'inferred' && 'inferred'));
    const code = items.filter((item) => !kinds.some(({ kind }) => kind === item.kind));
    const reached = (certainty: string): TreeNode[] =>
      code
        .filter((item) => item.certainty === certainty)
        .map((item) => ({
          ...row(item.name, item, `depth ${item.depth}`),
          tooltip: `${item.name} uses ${item.through}`,
          target: item.id,
          contextValue: 'target',
        }));
    const groups = [
      ...kinds.flatMap(({ kind, title, icon }) =>
        group(title, icon, endings(entries.filter((it) => it.kind === kind))),
      ),
      ...group('Tests', 'beaker', endings(tests)),
      ...group('Static', 'references', reached('static')),
      ...group('Inferred', 'question', reached('inferred'), false),
      ...group(
        'Unresolved calls of that name',
        'warning',
        unresolved.items.map((call) => row(call.name, call)),
        false,
      ),
    ];
    const [unlinked] = unresolved.unlinked;
    const ifNone = unlinked ? `the index does not link ${unlinked}` : 'nothing known depends on it';
    const description = items.length > 0 ? count(items.length, 'place') : ifNone;
    return [{ label: name, key: target, description, icon: 'target', expanded: true, children: () => groups }];
  },
};
