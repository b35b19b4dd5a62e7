import { boundBy, type Call, callBack, is, known, plainText, type Value } from '../api';
import type { Framework } from '../framework';
import { memberByDottedName } from '../shared/functions';
import { functionName } from '../shared/values';

/** Wrappers whose result is called in place of the function or component that they take first. */
const WRAPPERS = new Set(
  `memo forwardRef observer useCallback useEffectEvent useEvent debounce throttle once memoize promisify
  cache unstable_cache withRouter withErrorBoundary markRaw`.split(/\s+/),
);
/** Wrappers that are configured first: `connect(select)(Component)`. */
const CONFIGURED_WRAPPERS = new Set(['connect', 'inject', 'withStyles', 'withTranslation', 'wraps']);
/** They stand for what their function gives. */
const PROXIES = new Set(['LocalProxy', 'SimpleLazyObject']);
/** The same for `remember('name', make)`. */
const SINGLETONS = new Set(['remember', 'singleton']);
const LAZY_LOADERS = new Set(['lazy', 'dynamic', 'loadable', 'react-loadable', 'defineAsyncComponent']);

/** What memoizes, defers or loads a function or a component, under the names that many libraries share. */
export const functionWrappers: Framework = {
  name: 'function wrappers',
  language: 'any',
  libraryResult(call, callee) {
    const name = functionName(callee);
    if (name === undefined)
      return CONFIGURED_WRAPPERS.has(callee.parent?.name ?? '') ? callable(call.at(0)) : undefined;
    if (name === 'import_string') return memberByDottedName(call, plainText(call.at(0)));
    if (name === 'partial') return partialOf(call);
    if (PROXIES.has(name) && is(call.at(0), 'function')) return callBack(call, call.at(0), []);
    if (SINGLETONS.has(name) && is(call.at(1), 'function')) return callBack(call, call.at(1), []);
    if (WRAPPERS.has(name)) return callable(call.at(0));
    return LAZY_LOADERS.has(name) || callee.module === '@loadable/component' ? lazilyLoaded(call) : undefined;
  },
};

function partialOf(call: Call): Value | undefined {
  const target = call.at(0);
  if (is(target, 'function')) return boundBy(call, target);
  return is(target, 'external') ? target : callable(target);
}

function callable(value: Value | undefined): Value | undefined {
  return is(value, 'function') || is(value, 'class') ? value : undefined;
}

function lazilyLoaded(call: Call): Value | undefined {
  const given = call.at(0);
  const loader = is(given, 'object') ? given.get('loader') : given;
  const loaded = known(callBack(call, loader, []));
  return callable(is(loaded, 'module') || is(loaded, 'object') ? call.evaluator.member(loaded, 'default') : loaded);
}
