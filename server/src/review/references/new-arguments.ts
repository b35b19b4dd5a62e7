import { is, known } from '../../graph/evaluator/values';
import { symbolOf } from '../../graph/linker/declarations';
import { semanticsOf } from '../../languages/file-kinds';
import { type FileKey, locationOf } from '../../model/ids';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';
import { faultOf, namesOf, parametersOf } from './misfit-arguments';

/** Calls that the change writes, and that do not fit their function, where the language checks that only as it runs. */
export function misfitNewCalls(change: Change): LostUse[] {
  const { before, after, written } = change;
  // A test may pass what is wrong on purpose.
  const checked = written.filter(
    (key) => semanticsOf(key)?.checksArguments && after.index.file(key)?.role === 'source',
  );
  return checked.flatMap((key) => {
    const now = misfitsIn(after, key);
    const known = now.length > 0 ? misfitsIn(before, change.fileBefore(key)).map(({ subject }) => subject) : [];
    return now.filter(({ subject }) => !known.includes(subject));
  });
}

function misfitsIn(state: Inspector, key: FileKey): LostUse[] {
  const { file, evaluator } = state.tracer(key) ?? {};
  if (!file || !evaluator) return [];
  return file.code.calls.flatMap((facts, index): LostUse[] => {
    const call = evaluator.callAt(evaluator.moduleFrame(file), index);
    const callee = known(call.callee);
    const called = is(callee, 'function') ? state.index.symbol(symbolOf(callee) ?? '') : undefined;
    // A variable may hold another function.
    if (!called || called.name !== file.lastNameOf(facts.callee)) return [];
    // `__new__` is given its class by hand.
    if (called.name === '__new__') return [];
    // An object may be of an heir that overrides the method.
    if (is(call.receiver, 'instance') && state.index.symbolsNamed(called.name).length > 1) return [];
    const takes = parametersOf(state, called);
    const fault = takes && faultOf(call, takes);
    if (!fault) return [];
    return [
      {
        subject: called.qualifiedName,
        problem: `${called.qualifiedName} takes (${namesOf(takes)}), and a new call ${fault}.`,
        remedy: 'Correct the call.',
        at: locationOf(key, facts.line),
        doubt: 'the function may be replaced at run time',
      },
    ];
  });
}
