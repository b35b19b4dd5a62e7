import type { Entry } from '../../../server/src/model/surface';
import type { Context } from '../context';
import { groupBy } from './group-by';
import { linkGroups } from './links';
import type { TreeNode } from './tree';

/** A longer list is grouped by the next part of the path. */
const MAX_UNGROUPED = 15;

const METHOD_COLOURS: Record<string, string> = {
  GET: 'charts.blue',
  POST: 'charts.green',
  PUT: 'charts.yellow',
  PATCH: 'charts.yellow',
  DELETE: 'charts.red',
};

/** A path, or a procedure's dotted name, in parts that each begin with their separator. */
function partsOf({ name }: Entry): string[] {
  return name.replace(/^[A-Z]+ (?=\/)/, '').split(/(?=[/.])/);
}

/** `prefix` is what the row above it already says. */
function entryNode(context: Context, entry: Entry, prefix: string): TreeNode {
  const { id, name, guards, certainty } = entry;
  const method = /^[A-Z]+(?= \/)/.exec(name)?.[0];
  const rest = partsOf(entry).join('').slice(prefix.length);
  return {
    label: prefix ? [method, rest || '/'].filter(Boolean).join(' ') : name,
    key: name,
    description: [...guards, certainty === 'inferred' && 'inferred'].filter(Boolean).join(', '),
    tooltip: `${name}\nGuards: ${guards.join(', ') || 'none known'}`,
    icon: 'circle-small-filled',
    colour: METHOD_COLOURS[method ?? ''],
    place: entry,
    target: id,
    contextValue: 'target',
    children: () => linkGroups(context, id, true),
  };
}

/** Folds entries by the parts that they share, so that tRPC's procedures stand under their routers. */
export function entryNodes(context: Context, entries: Entry[], shown = '', depth = 1): TreeNode[] {
  if (entries.length <= MAX_UNGROUPED || entries.every((it) => partsOf(it).length < depth))
    return entries.map((it) => entryNode(context, it, shown));
  return [...groupBy(entries, (it) => partsOf(it).slice(0, depth).join(''))].flatMap(([prefix, group]) => {
    if (group.length === 1 || partsOf(group[0]!).length < depth)
      return group.map((it) => entryNode(context, it, shown));
    // A part that all of them share, such as /api, is not worth a level.
    if (group.length === entries.length) return entryNodes(context, group, shown, depth + 1);
    const children = (): TreeNode[] => entryNodes(context, group, prefix, depth + 1);
    return [
      {
        label: prefix.slice(shown.length),
        description: String(group.length),
        icon: 'folder',
        children,
        expanded: group.length > entries.length * 0.8,
      },
    ];
  });
}
