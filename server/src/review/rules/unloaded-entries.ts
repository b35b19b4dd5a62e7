import { type FileKey, keyOf, placeOnly, splitFileKey, splitSymbolId } from '../../model/ids';
import { spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import { entriesOf, isRoute } from '../../model/surface';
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
