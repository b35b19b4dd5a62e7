import type { Expr } from '../../../../model/code-facts';
import {
  type Call,
  enclosingCall,
  type Evaluator,
  externalRoot,
  type ExternalValue,
  type Frame,
  isProbe,
  PROBE,
  type Value,
} from '../../../api';
import { writtenName } from '../../routing/handlers';
import { probeIn } from './probes';
import { fetchedBy, pagesOf } from './query-hooks';
import { piped, streamIn } from './streams';

/** The options whose function is called with a reply. */
const TAKES_REPLY = /^(select|transform|onSuccess|onSettled|success|next|getNextPageParam)$/;

/** For a function that is an argument of the request itself, of `subscribe`, or of an operator in `pipe`. */
export function givenToCallback(
  evaluator: Evaluator,
  frame: Frame,
  isRequest: (call: Call) => boolean,
): Value | undefined {
  const taker = enclosingCall(evaluator, frame);
  if (!taker) return undefined;
  const isFirst = frame.file.scope(frame.scope).callback?.position === 0;
  if (/^(subscribe|done)$/.test(taker.name ?? '')) return isFirst ? streamIn(taker.receiver) : undefined;
  if (/^(\$|jQuery)\./.test(writtenName(taker, taker.facts.callee) ?? ''))
    return isRequest(taker) ? taker.result : undefined;
  const isTaker = (it: Expr): boolean => typeof it === 'object' && it?.kind === 'call' && it.index === taker.index;
  const pipe = /^(tap|filter|\w*[mM]ap)$/.test(taker.name ?? '') ? callWith(evaluator, frame, isTaker) : undefined;
  return pipe?.name === 'pipe' ? probeIn(piped(pipe, pipe.facts.args.findIndex(isTaker))) : undefined;
}

/** For a function among the options of a query hook, of `subscribe` or of the request. */
export function givenToOption(
  evaluator: Evaluator,
  frame: Frame,
  isRequest: (call: Call) => boolean,
): Value | undefined {
  const keyIn = (given: Expr): Expr | undefined => {
    // An object that has methods is a binding, for their `this`.
    const options = frame.file.boundTo(given);
    const properties = typeof options === 'object' && options?.kind === 'object' ? options.properties : [];
    return properties.find(
      ([, it]) => typeof it === 'object' && it?.kind === 'function' && it.scope === frame.scope,
    )?.[0];
  };
  const takesReply = (key: Expr | undefined): boolean => typeof key === 'string' && TAKES_REPLY.test(key);
  const taker = callWith(evaluator, frame, (it) => takesReply(keyIn(it)));
  if (!taker) return undefined;
  if (taker.name === 'subscribe') return streamIn(taker.receiver);
  if (!isRequest(taker) && isProbe(taker.callee)) return replyOfMutation(evaluator, taker.callee);
  // It is given the reply itself, whose `url` or `status` is not the transport's.
  const reply = isRequest(taker) ? evaluator.member(externalRoot(PROBE, PROBE), 'data') : fetchedBy(taker);
  const selects = taker.facts.args.some((it) => keyIn(it) === 'select');
  return reply && selects ? pagesOf(taker, reply) : reply;
}

/** `run` is the `mutate` of a hook that runs the request, or of one that is the request, as tRPC's is. */
function replyOfMutation(evaluator: Evaluator, run: ExternalValue): Value | undefined {
  if (run.name === 'unwrap') return run.parent;
  return run.name?.startsWith('mutate') && run.parent ? evaluator.member(run.parent, 'data') : undefined;
}

/** The call beside a function that has such an argument. */
function callWith(
  evaluator: Evaluator,
  { file, parent }: Frame,
  isWanted: (argument: Expr) => boolean,
): Call | undefined {
  const index = parent && file.scope(parent.scope).calls.find((at) => file.code.calls[at]?.args.some(isWanted));
  return parent && index !== undefined ? evaluator.callAt(parent, index) : undefined;
}
