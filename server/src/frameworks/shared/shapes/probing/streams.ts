import { type Call, callBack, is, known, UNKNOWN, type Value } from '../../../api';
import { callNamed } from '../../values';
import { probeIn } from './probes';

/** RxJS's operators that pass each value on as it is. */
const KEEPS_STREAM =
  /^(tap|filter|first|take\w*|catchError|finalize|retry\w*|share\w*|distinctUntilChanged|delay|timeout)$/;

/** What a method of a promise or of a stream gives. */
export function streamResult(call: Call): Value | undefined {
  const { name = '' } = call;
  if (name === 'forkJoin' || name === 'combineLatest') return call.at(0);
  const receiver = /^(then|catch|finally|done|fail|always|toPromise)$/.test(name) ? streamIn(call.receiver) : undefined;
  if (name === 'pipe') return streamIn(piped(call, call.count));
  if (!receiver) return undefined;
  return name === 'then' ? callBack(call, call.at(0), [receiver]) : receiver;
}

/** A reply, or several that were joined into a list or an object. */
export function streamIn(value: Value | undefined): Value | undefined {
  const parts = is(value, 'object') ? value.keys().map((key) => value.get(key)) : is(value, 'array') ? value.items : [];
  return parts.some(probeIn) ? value : probeIn(value);
}

/** What a stream holds after its first operators. */
export function piped(pipe: Call, operators: number): Value {
  let value: Value = streamIn(pipe.receiver) ?? UNKNOWN;
  for (let at = 0; at < operators; at++) {
    const operator = pipe.at(at);
    const mapping = callNamed(operator, 'map', 'switchMap', 'mergeMap', 'concatMap', 'exhaustMap');
    if (mapping) value = known(callBack(mapping, mapping.at(0), [value]));
    else if (!is(operator, 'external') || !KEEPS_STREAM.test(operator.call?.name ?? '')) value = UNKNOWN;
  }
  return value;
}
