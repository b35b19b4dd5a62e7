import { keyOf, type Location, type NodeId } from '../../model/ids';
import { ownerSymbol } from '../../model/owner-symbol';
import type { Change } from '../change';
import { tableOfModel } from '../database';
import type { Inspector } from '../inspector';
import { schemaFieldsOver } from '../row-schemas';
import { type LostUse, whatBecameOf } from './lost-imports';

/** Schemas and serializers that are still filled from a computed property which a model of the database has lost. */
export function lostRowProperties(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  return comparison.symbols.flatMap(({ change: what, before: old }) => {
    if (old?.kind !== 'property' || what === 'changed' || !old.path.endsWith('.py') || !before.scopeOf(old)) return [];
    const model = change.symbolNow(ownerSymbol(before.index, old)?.id ?? '');
    const hasIt = (type: string): boolean => after.index.symbol(`${type}.${old.name}`) !== undefined;
    if (!tableOfModel(after, model) || after.graph.hierarchy.familyOf(model).some(hasIt)) return [];
    const loss = whatBecameOf(change, old.name, old.parent ?? old.path);
    const uses = [
      ...schemaFieldsOver(change, model, old.name),
      ...listings(after, model, old.name).map((at) => ({ at })),
    ];
    return uses.map((use) => ({ ...loss, ...use }));
  });
}

/** Where a serializer or an admin class of the model lists the name, or gives it as a field's source. */
function listings(state: Inspector, model: NodeId, name: string): Location[] {
  const classes = state.graph
    .incoming(model)
    .flatMap(({ from }) => state.index.symbol(from.replace(/\.Meta(\.model)?$/, '')) ?? [])
    .filter(({ kind, signature }) => kind === 'class' && /(Serializer|Admin)\b/.test(signature));
  return [...new Set(classes)].flatMap((owner) => {
    const hasOwn = state.graph.hierarchy.familyOf(owner.id).some((type) => state.index.symbol(`${type}.${name}`));
    const naming = new RegExp(
      String.raw`(\bsource=${hasOwn ? '' : '|= [[(]|, |^\\s+'})['"]${name}['"]\s*([,)\]]|$)`,
      'm',
    );
    return state.linesMatching(keyOf(owner), naming).filter(({ line }) => line > owner.line && line <= owner.endLine);
  });
}
