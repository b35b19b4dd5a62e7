import type { Decision } from '../../../server/src/model/knowledge';
import type { Context } from '../context';
import { filters, passes } from './filters';
import { evidenceNodes, recordNode } from './records';
import type { TreeNode } from './tree';

function decisionNode(context: Context, record: Decision, all: Decision[]): TreeNode {
  const { id, title, decision, alternatives, consequences, source } = record;
  const command = { title: 'Show Decision', command: 'aiContext.showDecision', arguments: [id] };
  const detail = (label: string, icon: string, description: string): TreeNode => ({
    label,
    icon,
    description,
    command,
  });
  const row = recordNode(record, title, source === 'adr' ? 'ADR' : '', 'law');
  return {
    ...row,
    command: source === 'adr' ? undefined : command,
    children: () => [
      detail(decision, 'check', ''),
      ...(record.context ? [detail(record.context, 'info', 'context')] : []),
      ...alternatives.map(({ option, rejectedBecause }) => ({
        ...detail(option, 'close', rejectedBecause),
        tooltip: `Rejected: ${option}\n${rejectedBecause}`,
      })),
      ...consequences.map((consequence) => detail(consequence, 'arrow-right', 'consequence')),
      ...evidenceNodes(context, record),
      ...all.filter(({ supersededBy }) => supersededBy === id).map((earlier) => decisionNode(context, earlier, all)),
    ],
  };
}

/** A superseded decision stands under its successor. */
export async function decisionNodes(context: Context): Promise<TreeNode[]> {
  const { items } = await context.server.run('decision.list', {});
  const ids = new Set(items.map(({ id }) => id));
  return items
    .filter(({ supersededBy }) => !ids.has(supersededBy ?? ''))
    .filter(({ title, decision }) => passes(filters.knowledge, `${title} ${decision}`))
    .map((it) => decisionNode(context, it, items));
}
