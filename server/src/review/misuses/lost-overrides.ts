import type { SymbolNode } from '../../model/graph';
import type { NodeId } from '../../model/ids';
import { ownerIdOf } from '../../model/owner-symbol';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from '../references/lost-imports';
import { mayInheritFromLibrary } from '../references/mentions';

/** A method and its override, of which only one is renamed. Every call still works, and runs the base's code. */
export function lostOverrides(change: Change): LostUse[] {
  const { hierarchy } = change.before.graph;
  const namesakesNow = (ids: NodeId[], name: string): SymbolNode[] =>
    ids
      .flatMap((id) => change.after.index.symbol(change.symbolNow(id)) ?? [])
      .filter((it) => it.name === name && !change.after.isTest(it));
  return change.comparison.symbols.flatMap(({ change: what, before: old }) => {
    if (old?.kind !== 'method' || (what !== 'renamed' && what !== 'removed') || change.before.isTest(old)) return [];
    const overrides = namesakesNow(hierarchy.overriding(old.id), old.name);
    const bases = namesakesNow(hierarchy.overridden(old.id), old.name);
    const now = overrides.length + bases.length > 0 ? change.renamedTo(old) : undefined;
    if (!now || now.name === old.name || hasMember(change.after, now, old.name)) return [];
    return [
      ...overrides.flatMap((override) => leftBehind(change.after, override, now)),
      ...bases.slice(0, 1).flatMap((base) => strayedFrom(change.after, base, now)),
    ];
  });
}

function leftBehind(state: Inspector, override: SymbolNode, base: SymbolNode): LostUse[] {
  const { hierarchy } = state.graph;
  const isAlone = hierarchy.overridden(override.id).length === 0 && !hasMember(state, override, base.name);
  if (!isAlone || !hierarchy.isRelated(ownerIdOf(override), ownerIdOf(base)) || !isCalled(state, base)) return [];
  const problem = `${override.qualifiedName} no longer overrides anything, since its base's method is now ${base.name}.`;
  const remedy = `Rename it to ${base.name} too.`;
  return [{ subject: override.qualifiedName, problem, remedy, at: override, doubt: otherUseOf(state, override) }];
}

function otherUseOf(state: Inspector, method: SymbolNode): string | undefined {
  if (isCalled(state, method)) return 'it is still called by its own name';
  const owner = state.classOf(ownerIdOf(method));
  const mayBeHook = !owner || mayInheritFromLibrary(owner.evaluator, owner.value, method.name);
  return mayBeHook ? "a library's base class may call it" : undefined;
}

function strayedFrom(state: Inspector, base: SymbolNode, method: SymbolNode): LostUse[] {
  if (state.graph.hierarchy.overridden(method.id).length > 0 || isCalled(state, method)) return [];
  const problem = `${method.qualifiedName} no longer overrides ${base.qualifiedName}, and nothing calls it.`;
  const remedy = `Name it ${base.name} again, or rename the base's too.`;
  return [{ subject: method.qualifiedName, problem, remedy, at: method, doubt: "the base's may be meant to run" }];
}

function isCalled({ graph, index }: Inspector, { id, name }: SymbolNode): boolean {
  return graph.incoming(id).length > 0 || index.unresolvedCalls(name).length > 0;
}

/** Whether the class of `sibling` declares this name itself. */
function hasMember({ index }: Inspector, sibling: SymbolNode, name: string): boolean {
  return index.symbol(`${ownerIdOf(sibling)}.${name}`) !== undefined;
}
