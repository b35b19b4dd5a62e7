import {
  arrayOf,
  type Call,
  callBack,
  type CodeFile,
  type ObjectValue,
  externalRoot,
  is,
  isProbe,
  known,
  type LibraryKnowledge,
  objectOf,
  optionsOf,
  PROBE,
  stepsOf,
  UNKNOWN,
  type Value,
} from '../../api';
import { writtenName } from '../routing/handlers';
import { camelCase } from '../tables/naming';
import { ITEM } from './shape';

const QUERY_HOOK = /^(use|create|inject)(Suspense|Lazy)?(Query|Mutation|AsyncData|SWR\w*)$/;
const DECLARES_PROPS = /^(defineProps|withDefaults|\$props)$/;
const KEEPS_VALUE = /^(unwrap|filter|slice|sort|toSorted|reverse|toReversed|where|orderBy|limit|offset|all)$/;
const PICKS_ITEM = /^(find|findLast|at|pop|shift)$/;

/** Makes each of these calls give a probe, and carries it through promises, query hooks and React's state. */
export function probing(isRequest: (call: Call) => boolean): LibraryKnowledge {
  return {
    resultOf(call) {
      if (isRequest(call)) return externalRoot(PROBE, PROBE);
      const { name = '' } = call;
      if (QUERY_HOOK.test(name)) return queryResult(call);
      if (name === 'useState') return stateResult(call);
      const receiver = /^(then|catch|finally)$/.test(name) ? known(call.receiver ?? null) : undefined;
      if (!isProbe(receiver)) return undefined;
      return name === 'then' ? callBack(call, call.at(0), [receiver]) : receiver;
    },
  };
}

/** Tells a component of Vue, Svelte or Astro what it is given. */
export function givenProps(component: CodeFile, props: ObjectValue): LibraryKnowledge {
  const named = (name: string): Value | undefined => {
    const key = props.keys().find((it) => camelCase(it.replaceAll('-', '_')) === name);
    return key === undefined ? undefined : props.get(key);
  };
  const all: Value = { kind: 'object', get: named, keys: () => props.keys() };
  return {
    resultOf: ({ file, name = '' }) => (file === component && DECLARES_PROPS.test(name) ? all : undefined),
    globalValue({ file }, name) {
      if (file !== component) return undefined;
      // Vue's templates name a prop as it is.
      return name === 'Astro' ? objectOf([['props', all]]) : named(name);
    },
  };
}

function queryResult(call: Call): Value | undefined {
  const setting = (name: string): Value[] =>
    call.args.flatMap((it) => (is(it, 'object') && it.keys().includes(name) ? [it.get(name) ?? null] : []));
  const fetcher = [...setting('queryFn'), ...setting('mutationFn'), ...call.args].find((it) => is(it, 'function'));
  const data = known(callBack(call, fetcher, []));
  const isReshaped = [...setting('select'), ...setting('transform')].length > 0;
  return isProbe(data) && !isReshaped ? objectOf([['data', data]]) : undefined;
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
  const state = given.flatMap((it) => optionsOf(it ?? null)).find(isProbe);
  return state && arrayOf([state, UNKNOWN]);
}

/** The fields that lead from a request's result to a value, envelopes included. Undefined if it comes from elsewhere. */
export function fieldsLeadingTo(value: Value): string[] | undefined {
  const probe = optionsOf(value).find(isProbe);
  if (!probe) return undefined;
  const fields: string[] = [];
  for (const { name, path } of stepsOf(probe).slice(1)) {
    if (name !== undefined) fields.push(/^\d+$/.test(name) ? ITEM : name);
    else if (path.endsWith(ITEM)) fields.push(ITEM);
    else {
      const method = fields.pop() ?? '';
      // What follows `json()` is the reply's, whatever it is called.
      if (method === 'json') fields.push('body');
      else if (PICKS_ITEM.test(method)) fields.push(ITEM);
      else if (!KEEPS_VALUE.test(method)) return undefined;
    }
  }
  return fields;
}
