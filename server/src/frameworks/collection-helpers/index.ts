import { arrayOf, type Call, enclosingCall, is, itemOf, known, type Value } from '../api';
import type { Framework } from '../framework';
import { calledBack, functionName } from '../shared/values';

const LIBRARIES =
  /^(lodash(-es|\.\w+)?|underscore|remeda|es-toolkit|radash|bluebird|async|p-(map|each-series|map-series|filter))$/;
const SAME_ITEMS =
  /^(sortBy|orderBy|uniq(ue)?(By|With)?|compact|filter|reject|take|drop|shuffle|reverse|difference(By|With)?|cloneDeep)$/;
const ONE_ITEM = /^(first|head|last|find|findLast|sample|maxBy|minBy)$/;
const GOES_THROUGH = /^(map(Series|Limit)?|flatMap|each(Series|Limit)?|forEach|filter|find|some|every|\w+By|p-.*)$/;

/** What the common helpers for lists and objects give, so that a call on one of the items can be linked. */
export const collectionHelpers: Framework = {
  name: 'collection helpers',
  language: 'javascript',
  packages: [LIBRARIES],

  libraryResult(call, callee) {
    if (!LIBRARIES.test(callee.package)) return undefined;
    const name = functionName(callee) ?? '';
    if (name === 'mapValues') return withMappedValues(call);
    // The parts of a path keep their order.
    if (name === 'compact' && is(call.at(0), 'array')) return call.at(0);
    const item = itemGivenTo(call);
    if (item === undefined) return undefined;
    const list = arrayOf([], item);
    if (SAME_ITEMS.test(name)) return list;
    if (ONE_ITEM.test(name)) return item;
    if (name === 'chunk' || name === 'partition') return arrayOf([], list);
    if (name === 'keyBy' || name === 'indexBy') return underAnyKey(item);
    return name === 'groupBy' ? underAnyKey(list) : undefined;
  },

  parameterValue({ evaluator, frame }, index) {
    const isLater = index === 0 && (frame.file.scope(frame.scope).callback?.position ?? 0) > 0;
    const call = isLater ? enclosingCall(evaluator, frame) : undefined;
    const callee = call?.callee;
    const isHelper = is(callee, 'external') && LIBRARIES.test(callee.package);
    return call && isHelper && GOES_THROUGH.test(functionName(callee) ?? '') ? itemGivenTo(call) : undefined;
  },
};

function itemGivenTo(call: Call): Value | undefined {
  const item = known(itemOf(call.at(0) ?? null));
  return is(item, 'unknown') ? undefined : item;
}

function withMappedValues(call: Call): Value | undefined {
  const [object, mapper] = call.args;
  if (!is(object, 'object') || !is(mapper, 'function')) return undefined;
  const get = (key: string): Value | undefined => {
    const value = object.get(key);
    return value === undefined ? undefined : calledBack(call, mapper, [value, key]);
  };
  return { kind: 'object', get, keys: () => object.keys() };
}

function underAnyKey(value: Value): Value {
  return { kind: 'object', get: () => value, keys: () => [] };
}
