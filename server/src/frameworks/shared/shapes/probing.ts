import type { Expr } from '../../../model/code-facts';
import {
  arrayOf,
  type Call,
  callBack,
  type CodeFile,
  enclosingCall,
  type Evaluator,
  externalRoot,
  type Frame,
  is,
  isProbe,
  itemOf,
  known,
  type LibraryKnowledge,
  objectOf,
  optionsOf,
  PROBE,
  UNKNOWN,
  type Value,
} from '../../api';
import { writtenName } from '../routing/handlers';
import { callNamed, option } from '../values';

const QUERY_HOOK = /^(use|create|inject)(Suspense|Lazy)?(Query|Mutation|AsyncData|SWR\w*)$/;
/** These give what they are given first. */
const HANDS_BACK = /^((query|mutation)Options|(first|last)ValueFrom|parse(Async)?|markRaw|readonly)$/;
/** The options whose function is called with a reply. */
const TAKES_REPLY = /^(select|transform|onSuccess|success|next|getNextPageParam)$/;
/** RxJS's operators that pass each value on as it is. */
const KEEPS_STREAM =
  /^(tap|filter|first|take\w*|catchError|finalize|retry\w*|share\w*|distinctUntilChanged|delay|timeout)$/;

/** Makes each of these calls give a probe, and carries it through promises, streams, query hooks and components' state. */
export function probing(isRequest: (call: Call) => boolean): LibraryKnowledge {
  return {
    resultOf(call) {
      if (isRequest(call)) return probeFor(call);
      const { name = '', evaluator } = call;
      if (QUERY_HOOK.test(name)) return queryResult(call);
      if (/^use(Suspense)?Queries$/.test(name)) return queriesResult(call);
      if (/^(fetchQuery|ensureQueryData)$/.test(name)) return fetchedBy(call);
      if (name === 'useState') return stateResult(call);
      if (name === 'ref' || name === 'shallowRef') return refResult(call);
      if (name === 'toSignal') return callableFor(evaluator, probeIn(call.at(0)));
      if (/^use(App)?Selector$/.test(name)) return probeIn(callBack(call, call.at(0), [UNKNOWN]));
      if (name === 'forkJoin' || name === 'combineLatest') return call.at(0);
      if (name === 'flatMap') return flatMapped(call);
      if (HANDS_BACK.test(name)) return name.endsWith('Options') ? call.at(0) : probeIn(call.at(0));
      const receiver = /^(then|catch|finally|done|fail|always|toPromise|pipe)$/.test(name)
        ? streamIn(call.receiver)
        : undefined;
      if (!receiver) return undefined;
      if (name === 'pipe') return piped(call, call.count);
      return name === 'then' ? callBack(call, call.at(0), [receiver]) : receiver;
    },
    parameterValue: ({ evaluator, frame }, index) =>
      index === 0
        ? (givenToCallback(evaluator, frame, isRequest) ?? givenToOption(evaluator, frame, isRequest))
        : index === 1
          ? fulfilledAction(evaluator, frame)
          : undefined,
  };
}

/** A wrapper that reads the body leaves nothing of the transport around it, so its `ok` or `url` is the reply's. */
function probeFor({ callee, evaluator }: Call): Value {
  const probe = externalRoot(PROBE, PROBE);
  if (!is(callee, 'function')) return probe;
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

/** What Redux Toolkit gives the reducer of `addCase(thunk.fulfilled, reducer)`. */
function fulfilledAction(evaluator: Evaluator, frame: Frame): Value | undefined {
  const taker = enclosingCall(evaluator, frame);
  const type = taker?.name === 'addCase' ? taker.at(0) : undefined;
  const thunk =
    is(type, 'external') && type.name === 'fulfilled' ? callNamed(type.parent, 'createAsyncThunk') : undefined;
  const payload = thunk && probeIn(callBack(thunk, thunk.at(1), []));
  return payload === undefined ? undefined : objectOf([['payload', payload]]);
}

/** What gives this part of a reply when it is called, as a signal does. */
export function callableFor(evaluator: Evaluator, held: Value | undefined): Value | undefined {
  return held === undefined ? undefined : evaluator.member(held, 'unwrap');
}

export function probeIn(value: Value | undefined): Value | undefined {
  return optionsOf(value ?? null).find(isProbe);
}

/** The lists that a reply's items hold, which read as one of them. */
function flatMapped(call: Call): Value | undefined {
  const list = probeIn(call.receiver);
  return list && probeIn(callBack(call, call.at(0), [itemOf(list)]));
}

/** A reply, or several that were joined into a list or an object. */
function streamIn(value: Value | undefined): Value | undefined {
  const parts = is(value, 'object') ? value.keys().map((key) => value.get(key)) : is(value, 'array') ? value.items : [];
  return parts.some(probeIn) ? value : probeIn(value);
}

/** What a stream holds after its first operators. */
function piped(pipe: Call, operators: number): Value {
  let value: Value = streamIn(pipe.receiver) ?? UNKNOWN;
  for (let at = 0; at < operators; at++) {
    const operator = pipe.at(at);
    const mapping = callNamed(operator, 'map');
    if (mapping) value = known(callBack(mapping, mapping.at(0), [value]));
    else if (!is(operator, 'external') || !KEEPS_STREAM.test(operator.call?.name ?? '')) return UNKNOWN;
  }
  return value;
}

/** For a function that is an argument of the request itself, of `subscribe`, or of an operator in `pipe`. */
function givenToCallback(evaluator: Evaluator, frame: Frame, isRequest: (call: Call) => boolean): Value | undefined {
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
function givenToOption(evaluator: Evaluator, frame: Frame, isRequest: (call: Call) => boolean): Value | undefined {
  const keyIn = (given: Expr): Expr | undefined => {
    // An object that has methods is a binding, for their `this`.
    const options = frame.file.boundTo(given);
    const properties = typeof options === 'object' && options?.kind === 'object' ? options.properties : [];
    return properties.find(
      ([, it]) => typeof it === 'object' && it?.kind === 'function' && it.scope === frame.scope,
    )?.[0];
  };
  const taker = callWith(evaluator, frame, (it) => {
    const key = keyIn(it);
    return typeof key === 'string' && TAKES_REPLY.test(key);
  });
  if (!taker) return undefined;
  if (taker.name === 'subscribe') return streamIn(taker.receiver);
  // It is given the reply itself, whose `url` or `status` is not the transport's.
  return isRequest(taker) ? evaluator.member(taker.result, 'data') : fetchedBy(taker);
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

function settingsOf(hook: Call, name: string, given: readonly Value[]): Value[] {
  return given.flatMap((it) =>
    is(it, 'object') && it.keys().includes(name) ? [option(hook.evaluator, it, name) ?? null] : [],
  );
}

/** `given` describes the query: the hook's arguments, or one of its list. */
function fetchedBy(hook: Call, given: readonly Value[] = hook.args): Value | undefined {
  const fetchers = [...settingsOf(hook, 'queryFn', given), ...settingsOf(hook, 'mutationFn', given), ...given];
  const fetcher = fetchers.find((it) => is(it, 'function'));
  return probeIn(callBack(hook, fetcher, []));
}

function queryResult(hook: Call, given: readonly Value[] = hook.args): Value | undefined {
  const fetched = fetchedBy(hook, given);
  const [reshape] = [...settingsOf(hook, 'select', given), ...settingsOf(hook, 'transform', given)];
  const data = fetched && reshape !== undefined ? probeIn(callBack(hook, reshape, [fetched])) : fetched;
  if (data === undefined) return undefined;
  return objectOf([
    ['data', data],
    ['mutateAsync', callableFor(hook.evaluator, data) ?? UNKNOWN],
  ]);
}

/** A result for each of `queries`, unless `combine` makes something else of them. */
function queriesResult(hook: Call): Value | undefined {
  const [queries] = settingsOf(hook, 'queries', hook.args);
  if (!is(queries, 'array') || settingsOf(hook, 'combine', hook.args).length > 0) return undefined;
  const resultOf = (query: Value): Value => queryResult(hook, [query]) ?? UNKNOWN;
  return arrayOf(queries.items.map(resultOf), queries.rest === undefined ? undefined : resultOf(queries.rest));
}

/** What is put into a ref. A template leaves out its `value`. */
function refResult({ file, frame, evaluator, index }: Call): Value | undefined {
  const isThisRef = (binding: number): boolean => {
    const made = file.code.bindings[binding]?.value;
    return typeof made === 'object' && made?.kind === 'call' && made.index === index;
  };
  const assigned = (file.code.valuesSet ?? []).filter(([binding]) => isThisRef(binding));
  const held = assigned
    .map(([, value, scope]) => probeIn(evaluator.evaluate(value, frame.frameOf(scope))))
    .find(Boolean);
  return is(held, 'external') ? { ...held, added: objectOf([['value', held]]) } : undefined;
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
  const state = given.map(probeIn).find(Boolean);
  return state && arrayOf([state, UNKNOWN]);
}
