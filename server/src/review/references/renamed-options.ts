import { isClosed } from '../../frameworks/shared/shapes/shape';
import type { Call } from '../../graph/evaluator/call';
import { is, known } from '../../graph/evaluator/values';
import { symbolOf } from '../../graph/linker/declarations';
import type { Expr } from '../../model/code-facts';
import type { SymbolNode } from '../../model/graph';
import { keyOf } from '../../model/ids';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

/** A key that a function takes out of one of its arguments, as in `send({ to, subject })` or a component's props. */
interface Option {
  position: number;
  name: string;
  hasDefault: boolean;
}

/** Calls that pass a key which a function no longer takes, and lack the one that it takes in its place. */
export async function renamedOptions({ before, after, comparison }: Change): Promise<LostUse[]> {
  const uses: LostUse[] = [];
  for (const { before: old, after: now } of comparison.symbols) {
    if (!old || !now || old.signature === now.signature) continue;
    const [was, takes] = [optionsOf(before, old), optionsOf(after, now)];
    const [lost, gained] = [without(was, takes), without(takes, was)];
    const [from, to] = [lost[0], gained[0]];
    if (!from || !to || lost.length > 1 || gained.length > 1 || from.position !== to.position) continue;
    const isRename = was.indexOf(from) === takes.indexOf(to) && from.hasDefault === to.hasDefault;
    for (const at of after.index.edgesTo(now.id).filter(({ certainty }) => certainty === 'static')) {
      const call = after.callsAt(at).find(({ callee }) => symbolOf(known(callee)) === now.id);
      const keys = call ? await keysGiven(after, call, to.position) : [];
      if (!keys.includes(from.name) || keys.includes(to.name)) continue;
      uses.push({
        subject: now.qualifiedName,
        problem: `${now.qualifiedName} now takes ${to.name} in place of ${from.name}, which a call still passes.`,
        remedy: 'Change the call, or keep the old key working.',
        at,
        doubt: isRename && !to.hasDefault ? undefined : 'the old key may no longer be needed, and the new one optional',
      });
    }
  }
  return uses;
}

function without(options: Option[], others: Option[]): Option[] {
  return options.filter(({ name, position }) => !others.some((it) => it.name === name && it.position === position));
}

/** None where the rest of an argument is kept too, since any key may be read from that. */
function optionsOf(state: Inspector, symbol: SymbolNode): Option[] {
  const code = state.codebase.file(keyOf(symbol))?.code;
  const scope = code?.scopes.findIndex(({ named, owner }) => named && owner === symbol.qualifiedName) ?? -1;
  const positionOf = (expr: Expr | undefined): number | undefined => {
    const isParameter = typeof expr === 'object' && expr?.kind === 'parameter' && expr.scope === scope;
    return isParameter && code?.scopes[scope]?.parameters[expr.index]?.name === '' ? expr.index : undefined;
  };
  const bindings = code?.bindings.filter((it) => it.scope === scope) ?? [];
  if (bindings.some(({ value }) => positionOf(value) !== undefined)) return [];
  return bindings.flatMap(({ value }): Option[] => {
    const hasDefault = typeof value === 'object' && value?.kind === 'binary';
    const read = hasDefault ? value.left : value;
    if (typeof read !== 'object' || read?.kind !== 'member') return [];
    const position = positionOf(read.object);
    return position === undefined ? [] : [{ position, name: read.name, hasDefault }];
  });
}

async function keysGiven(state: Inspector, call: Call, position: number): Promise<string[]> {
  const props = call.facts.form === 'jsx' ? (await state.detailsOf(call.file.key)).props?.get(call.index) : undefined;
  const given = props === undefined ? call.at(position) : call.evaluator.evaluate(props, call.frame);
  return is(given, 'object') && isClosed(given) ? given.keys() : [];
}
