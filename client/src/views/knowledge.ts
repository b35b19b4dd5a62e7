import type { OutputOf } from '../../../server/src/hosts/lsp/protocol';
import type { Context } from '../context';
import { describePlace } from '../locations';
import { count } from '../text';
import type { TreeNode, View } from './tree';

type Entry = OutputOf<'knowledge.list'>['items'][number];

const WARNING = { icon: 'warning', colour: 'problemsWarningIcon.foreground' };

function entryNode({ server }: Context, { id, claim, status, category, reason, evidence }: Entry): TreeNode {
  const places = evidence.map((place) => ({
    label: describePlace(server, place),
    ...(place.stale ? WARNING : { icon: 'go-to-file' }),
    place,
  }));
  return {
    label: claim,
    key: id,
    description: status === 'ACTIVE' ? category : status.toLowerCase(),
    tooltip: [claim, reason].filter(Boolean).join('\n'),
    ...(status === 'STALE' ? WARNING : { icon: status === 'ACTIVE' ? 'verified' : 'archive' }),
    place: evidence.find(({ stale }) => stale) ?? evidence[0],
    children: places.length > 1 ? () => places : undefined,
  };
}

export const knowledgeView: View = {
  id: 'aiContext.knowledge',
  async roots(context) {
    const { items, problems } = await context.server.run('knowledge.list', {});
    const nodes = (test: (entry: Entry) => boolean): TreeNode[] =>
      items.filter(test).map((entry) => entryNode(context, entry));
    const folder = (label: string, icon: string, rows: TreeNode[]): TreeNode[] =>
      rows.length > 0 ? [{ label, icon, description: String(rows.length), children: () => rows }] : [];
    const doctor = { title: 'Doctor', command: 'aiContext.doctor' };
    return [
      ...(problems.length > 0
        ? [{ label: `${count(problems.length, 'record')} cannot be read`, ...WARNING, command: doctor }]
        : []),
      ...nodes(({ status }) => status === 'STALE'),
      ...nodes(({ status, origin }) => status === 'ACTIVE' && origin !== 'derived'),
      ...folder(
        'Derived from the code',
        'sparkle',
        nodes(({ status, origin }) => status === 'ACTIVE' && origin === 'derived'),
      ),
      ...folder(
        'Retired or superseded',
        'archive',
        nodes(({ status }) => status !== 'ACTIVE' && status !== 'STALE'),
      ),
    ];
  },
  badge: ({ server: { state } }) =>
    state.staleCount > 0 ? { value: state.staleCount, tooltip: count(state.staleCount, 'stale claim') } : undefined,
};
