import { keyOf, type Location } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { DeadReference } from './check-documents';

/** Joins the paths of one document that all lack the same folder in front, since one edit or one sentence mends them. */
export function withMovedRootsJoined(items: readonly DeadReference[]): (DeadReference & { affected?: Location[] })[] {
  const folderOf = ({ kind, reference, replacement }: DeadReference): string | undefined => {
    const [old, now] = [reference, replacement].map((path) => path?.replace(/^\.?\//, ''));
    return kind === 'path' && old && now?.endsWith(`/${old}`) ? now.slice(0, -old.length) : undefined;
  };
  const groups = new Map<unknown, DeadReference[]>();
  for (const item of items) addToList(groups, folderOf(item) ? `${keyOf(item)} ${folderOf(item)}` : item, item);
  return Array.from(groups.values(), (group) => {
    const first = group[0] as DeadReference;
    if (group.length === 1) return first;
    const message = `${group.length} paths, such as ${first.reference}, now lie under ${folderOf(first)}. Put that in front of each.`;
    return { ...first, message, affected: group.map(({ repo, path, line }) => ({ repo, path, line })) };
  });
}
