import type { CallFact, Expr } from '../../../../model/code-facts';
import type { Call, Tracer } from '../../../api';
import { externalsOf } from './values';

const MAX_LINKS = 40;

/** The expression before the last dot of a callee or a member. */
export function objectOf(expr: Expr | undefined): Expr | undefined {
  return typeof expr === 'object' && (expr?.kind === 'member' || expr?.kind === 'index') ? expr.object : undefined;
}

function receiverCall({ callee }: CallFact): number | undefined {
  const object = objectOf(callee);
  return typeof object === 'object' && object?.kind === 'call' ? object.index : undefined;
}

/** The calls of `a().b().c()` from first to last, also where a variable or a function holds the first part. */
export function chainOf(last: Call): Call[] {
  const chain: Call[] = [];
  for (let call: Call | undefined = last; call && chain.length < MAX_LINKS;) {
    chain.unshift(call);
    const written: number | undefined = receiverCall(call.facts);
    call =
      externalsOf(call.receiver)[0]?.call ??
      (written === undefined ? undefined : call.evaluator.callAt(call.frame, written));
  }
  return chain;
}

/** The whole of `a().b().c()`, from any of its calls. */
export function chainAround(call: Call): Call[] {
  const { calls } = call.file.code;
  let last = call.index;
  for (let at = last + 1; at < Math.min(calls.length, last + MAX_LINKS); at++)
    if (receiverCall(calls[at] as CallFact) === last) last = at;
  return chainOf(call.evaluator.callAt(call.frame, last));
}

/** No method is called on the result right away, so the query is complete as far as this expression goes. */
export function endsChain(call: Call, tracer: Tracer): boolean {
  const { calls } = call.file.code;
  return !tracer.remember(calls, () => new Set(calls.map(receiverCall))).has(call.index);
}
