import type { SymbolNode } from '../../model/graph';
import { type FileKey, keyOf, type NodeId, placeOnly, splitFileKey, splitSymbolId } from '../../model/ids';
import { spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import { entriesOf, type Entry, isRoute } from '../../model/surface';
import { searchNameOf } from '../../text/search-fields';
import { type Change, placesOf, type Rule } from '../change';
import type { Inspector } from '../inspector';

/** Django and Celery load these by their names. */
const DISCOVERED = /[:/](models|tasks|admin)(\/__init__)?\.py$/;

/** A file that was imported only to register its entries, and that nothing imports any more. Such an import looks unused. */
export const unloadedEntries: Rule = (change) => {
  const { after } = change;
  return [...new Set(change.written.flatMap((key) => droppedForEffect(change, key)))].flatMap(
    (key): ReviewFinding[] => {
      const entries = entriesOf(after.index.surface()).filter((it) => keyOf(it) === key);
      const [first] = entries;
      if (!first || DISCOVERED.test(key) || isLoaded(change, key)) return [];
      const others = entries.length > 1 ? ` and ${entries.length - 1} more` : '';
      return [
        {
          rule: isRoute(first) ? 'removed-entry' : 'orphan-job',
          severity: 'warning',
          subject: spellingOf(first),
          ...placeOnly(first),
          message: `Nothing imports ${first.path} any more, which registers ${spellingOf(first)}${others}.`,
          remedy: 'Import it again, or delete it.',
          affected: placesOf(entries),
        },
      ];
    },
  );
};

/** A worker is registered by a function that nothing calls any more, or is left out of the list that serves it. */
export const unstartedWorkers: Rule = (change) => {
  const { before, after, comparison } = change;
  const lostUsers = new Set(comparison.edges.removed.map(({ to }) => outermostOf(to)));
  return change.keptEntries.flatMap(([was, entry]): ReviewFinding[] => {
    const holder = entry.kind === 'job' || entry.kind === 'event' ? registrarOf(after, entry) : undefined;
    if (
      !holder ||
      !lostUsers.has(holder.id) ||
      isUsed(after, holder) ||
      !isUsed(before, registrarOf(before, was) ?? holder)
    )
      return [];
    const affected = placesOf(after.graph.incoming(entry.id).filter((it) => it.kind === 'sends' && !after.isTest(it)));
    const subject = spellingOf(entry);
    const message = `${subject} is still sent, but nothing uses ${holder.name} any more, which registers its handler.`;
    const remedy = 'Start it again, or stop sending it.';
    return affected.length > 0
      ? [{ rule: 'orphan-job', severity: 'warning', subject, ...placeOnly(holder), message, remedy, affected }]
      : [];
  });
};

function outermostOf(id: NodeId): NodeId {
  return id.replace(/(#[^.]*)\..*/, '$1');
}

/** What must be used for an entry to be registered. Code at the top of a file, and a decorator, run by themselves. */
function registrarOf(state: Inspector, entry: Entry): SymbolNode | undefined {
  const holder = state.index
    .symbolsIn(keyOf(entry))
    .find((it) => it.kind !== 'module' && !it.parent && it.line <= entry.line && entry.line <= it.endLine);
  if (entry.framework === 'inngest') return holder;
  const isStartedByCall =
    holder && /^(function|class)$/.test(holder.kind) && !entry.path.endsWith('.py') && entry.framework !== 'nest';
  return isStartedByCall && holder.id !== entry.handler ? holder : undefined;
}

function isUsed(state: Inspector, holder: SymbolNode): boolean {
  const parts = state.index.symbolsIn(keyOf(holder)).filter(({ id }) => outermostOf(id) === holder.id);
  const users = parts
    .flatMap(({ id }) => state.index.edgesTo(id))
    .filter((it) => it.kind !== 'handles' && !state.isTest(it));
  return users.some(({ from }) => outermostOf(from) !== holder.id);
}

/** The files that `key` imported without using any of their names, and no longer imports. */
function droppedForEffect(change: Change, key: FileKey): FileKey[] {
  const { before, after } = change;
  const old = change.fileBefore(key);
  const importsOf = ({ index }: Inspector, from: FileKey): FileKey[] => index.importsOf(from).map(([target]) => target);
  const kept = importsOf(after, key);
  const dropped = importsOf(before, old).filter((it) => !kept.includes(it));
  const used = dropped.length > 0 ? before.index.edgesIn(old).map(({ to }) => splitSymbolId(to)?.key) : [];
  return dropped.filter((it) => !used.includes(it));
}

/** By an import, or by code that newly spells its name. */
function isLoaded({ before, after, written }: Change, key: FileKey): boolean {
  const name = searchNameOf(splitFileKey(key).path);
  const spells = (state: Inspector, file: FileKey): boolean => state.read(file)?.includes(name) ?? false;
  return (
    after.index.filesUsing(key).some((user) => user !== key && !after.isTest(splitFileKey(user))) ||
    written.some((file) => file !== key && spells(after, file) && !spells(before, file))
  );
}
