import type { OutputOf } from '../../../server/src/hosts/lsp/protocol';
import type { Context } from '../context';
import { count } from '../text';
import { evidenceNodes, recordNode, WARNING } from './records';
import type { TreeNode, View } from './tree';

type Entry = OutputOf<'knowledge.list'>['items'][number];

function entryNode(context: Context, entry: Entry): TreeNode {
  const { claim, category, origin, evidence } = entry;
  const description = origin === 'model' || origin === 'agent' ? `${category}, ${origin}` : category;
  return {
    ...recordNode(entry, claim, description, category === 'constraints' ? 'shield' : 'verified'),
    children: evidence.length > 1 ? () => evidenceNodes(context, entry) : undefined,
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
