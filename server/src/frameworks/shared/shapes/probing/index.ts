import type { Expr } from '../../../../model/code-facts';
import { type Call, type CodeFile, externalRoot, is, type LibraryKnowledge, PROBE, type Value } from '../../../api';
import { givenToCallback, givenToOption } from './callbacks';
import { fulfilledAction, keptResult } from './component-state';
import { listResult } from './lists';
import { probeIn } from './probes';
import { hookResult, requestingHookResult } from './query-hooks';
import { streamResult } from './streams';

/** These give what they are given first. */
const HANDS_BACK = /^((first|last)ValueFrom|parse(Async)?|markRaw|readonly|use|unref|toValue|\$derived)$/;
const TYPES_OPTIONS = /^(query|infiniteQuery|mutation)Options$/;

/** Makes each of these calls give a probe, and carries it through promises, streams, lists, query hooks and components' state. */
export function probing(isRequest: (call: Call) => boolean): LibraryKnowledge {
  return {
    resultOf(call) {
      if (isRequest(call)) return probeFor(call);
      const { name = '' } = call;
      if (TYPES_OPTIONS.test(name)) return call.at(0);
      if (HANDS_BACK.test(name)) return probeIn(call.at(0));
      return hookResult(call) ?? keptResult(call) ?? listResult(call) ?? streamResult(call);
    },
    parameterValue({ evaluator, frame }, index) {
      if (index === 1) return fulfilledAction(evaluator, frame);
      if (index > 1) return undefined;
      return givenToCallback(evaluator, frame, isRequest) ?? givenToOption(evaluator, frame, isRequest);
    },
  };
}

/** A wrapper that reads the body leaves nothing of the transport around it, so its `ok` or `url` is the reply's. */
function probeFor(call: Call): Value {
  const { callee, evaluator } = call;
  const probe = externalRoot(PROBE, PROBE);
  if (!is(callee, 'function')) return requestingHookResult(call, probe) ?? probe;
  const givesBody = callee.file.scope(callee.scope).returns.some(({ value }) => readsBody(callee.file, value));
  return givesBody ? evaluator.member(probe, 'body') : probe;
}

/** By the text, as a declared type would hide the value. */
function readsBody(file: CodeFile, returned: Expr): boolean {
  const uncast = (it: Expr = null): Expr => (typeof it === 'object' && it?.kind === 'typed' ? it.value : it);
  const plain = uncast(returned);
  const value = typeof plain === 'number' ? uncast(file.code.bindings[plain]?.value) : plain;
  return (
    typeof value === 'object' &&
    value?.kind === 'call' &&
    file.lastNameOf(file.code.calls[value.index]?.callee) === 'json'
  );
}
