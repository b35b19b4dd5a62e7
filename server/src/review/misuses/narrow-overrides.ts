import { known } from '../../graph/evaluator/values';
import { symbolOf } from '../../graph/linker/declarations';
import { semanticsOf } from '../../languages/file-kinds';
import type { SymbolNode } from '../../model/graph';
import { ownerIdOf } from '../../model/owner-symbol';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from '../references/lost-imports';
import { faultOf, namesOf, parametersOf } from '../references/misfit-arguments';

/** Overrides in Python that do not take what the calls of their base's method now pass. */
export function narrowOverrides(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  return comparison.symbols.flatMap(({ before: old, after: base }) => {
    if (!old || base?.kind !== 'method' || old.signature === base.signature) return [];
    if (!semanticsOf(base.path)?.checksArguments) return [];
    const overrides = after.graph.hierarchy.overriding(base.id).flatMap((id) => after.index.symbol(id) ?? []);
    return overrides.flatMap((override) => {
      const [takes, earlier] = [parametersOf(after, override), before.index.symbol(override.id)];
      const fault = takes && faultOfCalls(after, base, override);
      if (!fault || (earlier && faultOfCalls(before, old, earlier))) return [];
      return {
        subject: override.qualifiedName,
        problem: `${override.qualifiedName} takes (${namesOf(takes)}), but a call of ${base.qualifiedName} now ${fault}.`,
        remedy: "Give the override its base's parameters.",
        at: override,
      };
    });
  });
}

function faultOfCalls(state: Inspector, base: SymbolNode, override: SymbolNode): string | undefined {
  const [ofBase, ofOverride] = [parametersOf(state, base), parametersOf(state, override)];
  if (!ofBase || !ofOverride) return undefined;
  const heir = ownerIdOf(override);
  // Dispatch tells which calls may reach the override: not one through `super()`, or on another heir.
  const reaching = state.graph.incoming(override.id).filter(({ from }) => !from.startsWith(`${heir}.`));
  const calls = reaching.flatMap((edge) => state.callsAt(edge)).filter((it) => symbolOf(known(it.callee)) === base.id);
  return calls.map((call) => (faultOf(call, ofBase) ? undefined : faultOf(call, ofOverride))).find(Boolean);
}
