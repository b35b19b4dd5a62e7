import type { OutputOf } from '../../../server/src/hosts/lsp/protocol';
import type { Context } from '../context';
import type { TreeNode } from './tree';

const LISTED = 100;

const readCommand = (id: string): TreeNode['command'] => ({
  title: 'Read',
  command: 'aiContext.readMemory',
  arguments: [id],
});

function withRest(nodes: TreeNode[], total: number): TreeNode[] {
  const command = { title: 'Search', command: 'aiContext.searchMemory' };
  return nodes.length < total
    ? [...nodes, { label: `Search ${total - nodes.length} more…`, icon: 'search', command }]
    : nodes;
}

function chunkNode({ id, title, kind, stale, code }: OutputOf<'memory.steer'>['items'][number]): TreeNode {
  const links = code.map(({ repo, path, symbol, line = 1, state }): TreeNode => ({
    label: symbol ?? path,
    key: `${repo}:${path}#${symbol}`,
    icon: symbol ? 'symbol-method' : 'file',
    description: { same: undefined, changed: 'changed since', gone: 'gone', unknown: 'may have changed' }[state],
    place: state === 'gone' ? undefined : { repo, path, line },
  }));
  return {
    label: title,
    key: id,
    icon: { conversation: 'comment', plan: 'checklist', report: 'note' }[kind],
    colour: stale ? 'list.warningForeground' : undefined,
    description: stale ? 'code changed since' : undefined,
    command: readCommand(id),
    contextValue: 'memory-chunk',
    children: links.length ? () => links : undefined,
  };
}

async function statementNodes(
  { server }: Context,
  filter: { type?: 'decision'; flagged?: boolean },
): Promise<TreeNode[]> {
  const { items, total } = await server.run('memory.intents', { ...filter, limit: LISTED });
  const nodes = items.map(({ id, chunk, text, type, state, flags, agent, date }): TreeNode => ({
    label: text,
    key: id,
    icon: 'quote',
    description: `${type}, ${flags[0] ?? state} · ${agent} · ${date.slice(0, 10)}`,
    command: readCommand(chunk),
    contextValue: 'memory-statement',
  }));
  return total ? withRest(nodes, total) : [{ label: 'None found' }];
}

export async function memoryNodes(context: Context): Promise<TreeNode[]> {
  const { items, total } = await context.server.run('memory.refs', { limit: LISTED });
  const command = { title: 'Import', command: 'aiContext.importMemory' };
  if (total === 0)
    return [
      {
        label: 'Import your conversations with agents…',
        tooltip: 'Their logs are only read, and nothing leaves this machine.',
        icon: 'cloud-download',
        command,
      },
    ];
  const conversations = items.map(({ conversation, agent, title, lastDate }): TreeNode => ({
    label: title,
    key: `${agent} ${conversation}`,
    icon: 'comment-discussion',
    description: `${agent} · ${lastDate.slice(0, 10)}`,
    children: async () => (await context.server.run('memory.steer', { conversation })).items.reverse().map(chunkNode),
  }));
  return [
    { label: 'Decisions Found', icon: 'law', children: () => statementNodes(context, { type: 'decision' }) },
    { label: 'Flagged', icon: 'bookmark', children: () => statementNodes(context, { flagged: true }) },
    ...withRest(conversations, total),
  ];
}
