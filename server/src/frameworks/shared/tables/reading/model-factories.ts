import { type Call, type Observer, plainText, type Tracer } from '../../../api';
import { seenAlone } from '../../functions';
import { computedNameOf, handedNames } from './handed';

/** Also follows a function of the project that passes a name on to one of these calls, which make a model. */
export function followingFactories(makers: RegExp, others: NonNullable<Observer['follows']>): Observer['follows'] {
  const takesName = computedNameOf(makers);
  return (call, tracer) => others(call, tracer) || (handedNames(call, takesName).length > 0 && 'alone');
}

/** The call that a model lies at: its own or, for one that a factory makes, the call that named it. Else undefined. */
export function namingCallOf(call: Call, tracer: Tracer): Call | undefined {
  if (call.depth === 0) return call;
  return plainText(seenAlone(call).at(0)) === undefined ? tracer.originOf(call) : undefined;
}
