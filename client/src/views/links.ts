import { posix } from 'node:path';
import type { OutputOf } from '../../../server/src/hosts/lsp/protocol';
import type { Context } from '../context';
import { readableName } from '../text';
import type { TreeNode } from './tree';

type Group = OutputOf<'links'>['groups'][number];

const GROUP_LOOKS: Record<Group['kind'], { label: string; icon: string }> = {
  handler: { label: 'Handler', icon: 'symbol-event' },
  callers: { label: 'Callers', icon: 'call-incoming' },
  tables: { label: 'Tables', icon: 'database' },
  writers: { label: 'Writers', icon: 'edit' },
  readers: { label: 'Readers', icon: 'eye' },
};

function linkNode(link: Group['items'][number]): TreeNode {
  const where = link.access?.map((access) => `${access}s`).join(', ') ?? `${posix.basename(link.path)}:${link.line}`;
  return {
    label: readableName(link.name),
    description: link.certainty === 'inferred' ? `${where} · inferred` : where,
    icon: link.access ? 'table' : 'symbol-function',
    place: link,
    target: link.id,
    contextValue: 'target',
  };
}

/** A route's handler, callers and tables, or a table's writers and readers. */
export async function linkGroups({ server }: Context, id: string, expanded: boolean): Promise<TreeNode[]> {
  const { groups } = await server.run('links', { id });
  return groups.map(({ kind, items }) => ({
    ...GROUP_LOOKS[kind],
    description: items.length > 0 ? String(items.length) : 'none known',
    expanded,
    children: items.length > 0 ? () => items.map(linkNode) : undefined,
  }));
}
