import { signsIn } from '../../frameworks/shared/guards/assemble';
import { traceFlow } from '../../graph/questions/trace';
import { placeOnly } from '../../model/ids';
import { NODE_KINDS, spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import { entriesOf, type Entry, isRoute } from '../../model/surface';
import type { Rule } from '../change';

const MIN_SIBLINGS = 2;
/** The share of its siblings that must have a guard for the lack of one to stand out. */
const MIN_SHARE = 0.7;

export const unguardedEntry: Rule = ({ after, comparison }) =>
  comparison.nodes.flatMap(({ change, kind, after: node }): ReviewFinding[] => {
    const entry = change === 'added' && NODE_KINDS[kind].role === 'entry' ? (node as Entry) : undefined;
    if (!entry || entry.guards.length > 0 || NODE_KINDS[kind].relays || signsIn(entry.name)) return [];
    const siblings = siblingsOf(entry, entriesOf(after.index.surface(), [kind]));
    const guarded = siblings.filter(({ guards }) => guards.length > 0);
    if (guarded.length === 0 || guarded.length < MIN_SHARE * siblings.length) return [];
    const write = traceFlow(after.graph, [entry.id]).items.find(({ access }) => access === 'write');
    if (!write) return [];
    const subject = spellingOf(entry);
    const guard = commonest(guarded.flatMap(({ guards }) => guards));
    return [
      {
        rule: 'unguarded-entry',
        severity: 'warning',
        subject,
        ...placeOnly(entry),
        message: `${subject} is new and writes ${write.steps.at(-1)?.name} with no guard, while ${guarded.length} of the ${siblings.length} beside it have one, mostly ${guard}.`,
        remedy: `Add ${guard}, or accept it under review: in ai-context.yaml.`,
        affected: [],
      },
    ];
  });

/** Those of its file or, where that has too few, those under the longest part of its path that has enough. */
function siblingsOf(entry: Entry, all: Entry[]): Entry[] {
  const others = all.filter(({ id, repo }) => id !== entry.id && repo === entry.repo);
  const pathOf = (it: Entry): string => (isRoute(it) ? it.pattern : `/${it.path}`);
  const segments = pathOf(entry).split('/');
  const prefixes = segments.map((_, at) => `${segments.slice(0, segments.length - at).join('/')}/`);
  const groups = [
    others.filter(({ path }) => path === entry.path),
    ...prefixes.map((prefix) => others.filter((it) => `${pathOf(it)}/`.startsWith(prefix))),
  ];
  return groups.find(({ length }) => length >= MIN_SIBLINGS) ?? [];
}

function commonest(names: string[]): string | undefined {
  const times = (name: string): number => names.filter((it) => it === name).length;
  return [...new Set(names)].sort((a, b) => times(b) - times(a))[0];
}
