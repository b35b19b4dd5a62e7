import type { OutputOf } from '../../../server/src/hosts/lsp/protocol';
import type { SymbolKind } from '../../../server/src/model/facts';
import type { Context } from '../context';
import { uriOf } from '../locations';
import { count } from '../text';
import { repositoryIds } from './repositories';
import type { TreeNode } from './tree';

const SYMBOL_ICONS: Partial<Record<SymbolKind, string>> = { handler: 'symbol-event', type: 'symbol-struct' };

async function childrenOf(context: Context, repo: string, path = '', symbol?: string): Promise<TreeNode[]> {
  const { items } = await context.server.run('code', { repo, path, symbol });
  return items.map((item) => codeNode(context, item));
}

function codeNode(context: Context, item: OutputOf<'code'>['items'][number]): TreeNode {
  const { name: label, repo, path } = item;
  const symbol = item.type === 'symbol' ? item.qualifiedName : undefined;
  const children = item.size > 0 ? () => childrenOf(context, repo, path, symbol) : undefined;
  const resource = { uri: uriOf(context.server, item), isFolder: item.type === 'folder' };
  if (item.type === 'folder') return { label, description: count(item.size, 'file'), resource, children };
  const common = { label, children, place: item, target: item.id, contextValue: 'target' };
  if (item.type === 'file') return { ...common, resource };
  return {
    ...common,
    key: symbol,
    tooltip: [item.signature, item.doc].filter(Boolean).join('\n'),
    icon: SYMBOL_ICONS[item.kind] ?? `symbol-${item.kind}`,
  };
}

export function codeNodes(context: Context): TreeNode[] | Promise<TreeNode[]> {
  const repos = repositoryIds(context);
  if (repos.length === 1) return childrenOf(context, repos[0]!);
  return repos.map((repo) => ({ label: repo, icon: 'repo', children: () => childrenOf(context, repo) }));
}
