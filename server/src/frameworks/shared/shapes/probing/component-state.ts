import type { Expr } from '../../../../model/code-facts';
import {
  arrayOf,
  type Call,
  callBack,
  enclosingCall,
  type Evaluator,
  type Frame,
  is,
  objectOf,
  UNKNOWN,
  type Value,
} from '../../../api';
import { writtenName } from '../../routing/handlers';
import { callNamed } from '../../values';
import { listIn } from './lists';
import { asRef, callableFor, probeIn } from './probes';

/** What a component gets back of a reply that it keeps, or that it works something out from. */
export function keptResult(call: Call): Value | undefined {
  const { name = '', evaluator } = call;
  if (name === 'useState') return stateResult(call);
  if (name === 'ref' || name === 'shallowRef') return refResult(call);
  if (name === 'toSignal') return callableFor(evaluator, probeIn(call.at(0)));
  if (/^use(App)?Selector$/.test(name)) return probeIn(callBack(call, call.at(0), [UNKNOWN]));
  if (name === 'by' && call.receiverName === '$derived') return probeIn(callBack(call, call.at(0), []));
  if (name !== 'computed' || !is(call.callee, 'external')) return undefined;
  const held = listIn(callBack(call, call.at(0), []));
  return call.callee.package.startsWith('@angular/') ? callableFor(evaluator, held) : asRef(held);
}

/** What Redux Toolkit gives the reducer of `addCase(thunk.fulfilled, reducer)`. */
export function fulfilledAction(evaluator: Evaluator, frame: Frame): Value | undefined {
  const taker = enclosingCall(evaluator, frame);
  const type = taker?.name === 'addCase' ? taker.at(0) : undefined;
  const thunk =
    is(type, 'external') && type.name === 'fulfilled' ? callNamed(type.parent, 'createAsyncThunk') : undefined;
  const payload = thunk && probeIn(callBack(thunk, thunk.at(1), []));
  return payload === undefined ? undefined : objectOf([['payload', payload]]);
}

/** What is assigned to a ref, or added to the list that it holds. */
function refResult({ file, frame, evaluator, index }: Call): Value | undefined {
  const isThisRef = (binding: Expr): boolean => {
    const made = typeof binding === 'number' ? file.code.bindings[binding]?.value : undefined;
    return typeof made === 'object' && made?.kind === 'call' && made.index === index;
  };
  const holderOf = (expr: Expr, name: string): Expr =>
    typeof expr === 'object' && expr?.kind === 'member' && expr.name === name ? expr.object : null;
  const assigned = (file.code.valuesSet ?? [])
    .filter(([binding]) => isThisRef(binding))
    .map(([, value, scope]) => evaluator.evaluate(value, frame.frameOf(scope)));
  const added = file.code.calls
    .filter(({ callee }) => isThisRef(holderOf(holderOf(callee, 'push'), 'value')))
    .map(({ args, scope }) => evaluator.evaluate({ kind: 'array', items: args }, frame.frameOf(scope)));
  return asRef([...assigned, ...added].map(listIn).find(Boolean));
}

/** What the setter is given, in a call or as a promise's callback. */
function stateResult(call: Call): Value | undefined {
  const { file, frame, evaluator } = call;
  const setter = file.code.bindings.findIndex(({ value }) => {
    if (typeof value !== 'object' || value?.kind !== 'member' || value.name !== '1') return false;
    const whole = typeof value.object === 'number' ? file.code.bindings[value.object]?.value : value.object;
    return typeof whole === 'object' && whole?.kind === 'call' && whole.index === call.index;
  });
  const given = file.code.calls.flatMap(({ callee, args }, index) => {
    if (callee === setter) return [evaluator.callAt(frame, index).at(0)];
    return args[0] === setter && writtenName(call, callee)?.endsWith('then')
      ? [evaluator.callAt(frame, index).receiver]
      : [];
  });
  // The setter may be given a function of the earlier state.
  const states = [call.at(0), ...given].map((it) => (is(it, 'function') ? callBack(call, it, [UNKNOWN]) : it));
  const state = states.map(listIn).find(Boolean) ?? states.find(holdsProbe);
  return state && arrayOf([state, UNKNOWN]);
}

/** `{ isLoading: false, user }` */
function holdsProbe(state: Value | undefined): boolean {
  return is(state, 'object') && state.keys().some((key) => probeIn(state.get(key)));
}
