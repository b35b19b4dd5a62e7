import type { Context } from '../context';
import { groupBy } from './group-by';
import type { TreeNode } from './tree';

/** Adds a level for the repository only where the items come from more than one. */
export function byRepository<T extends { repo: string }>(items: T[], nodesOf: (items: T[]) => TreeNode[]): TreeNode[] {
  const groups = groupBy(items, (item) => item.repo);
  if (groups.size <= 1) return nodesOf(items);
  return Array.from(groups, ([repo, own]) => ({
    label: repo,
    description: String(own.length),
    icon: 'repo',
    expanded: true,
    children: () => nodesOf(own),
  }));
}

export function repositoryIds({ server }: Context): string[] {
  return Object.keys(server.state.roots);
}
