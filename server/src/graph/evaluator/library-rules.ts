import { posix } from 'node:path';
import { callBack, enumerate, environmentResult } from './built-ins';
import type { Call } from './call';
import { instanceOf } from './classes';
import { indexOf, itemOf, keysOf, memberOf, ownMember } from './members';
import { joinTexts } from './text';
import { validatedEnvironment } from './validated-environment';
import {
  arrayOf,
  choice,
  externalStep,
  type ExternalValue,
  is,
  known,
  type ObjectValue,
  UNKNOWN,
  type Value,
} from './values';

type Rule = (call: Call) => Value | undefined;

const first: Rule = (call) => call.at(0);
const listed: Rule = (call) => (is(call.at(0), 'array') ? call.at(0) : arrayOf([], itemOf(call.at(0) ?? UNKNOWN)));
const joinedPath: Rule = (call) => choice(joinTexts(call.args, '/').map((path) => posix.normalize(path)));

/** Functions of the runtime, by package and path. */
const RUNTIME: Record<string, Rule> = {
  ':Object.keys': (call) => enumerate(call, call.at(0) ?? UNKNOWN, 'keys'),
  ':Object.values': (call) => enumerate(call, call.at(0) ?? UNKNOWN, 'values'),
  ':Object.entries': (call) => enumerate(call, call.at(0) ?? UNKNOWN, 'entries'),
  ':Object.freeze': first,
  ':Object.assign': assigned,
  ':Promise.resolve': first,
  ':Promise.all': listed,
  ':Array.from': (call) => (call.count === 1 ? listed(call) : undefined),
  ':String': first,
  ':encodeURI': first,
  ':encodeURIComponent': first,
  ':str': first,
  ':list': (call) => (call.count ? listed(call) : arrayOf([])),
  ':tuple': listed,
  ':sorted': listed,
  ':dict': (call) => call.keywords ?? call.at(0),
  ':getattr': (call) => {
    const member = indexOf(call.evaluator, call.at(0) ?? UNKNOWN, call.at(1) ?? UNKNOWN);
    return member === null || member === UNKNOWN ? (call.at(2) ?? member) : member;
  },
  'typing:cast': (call) => instanceFrom(call.at(0)) ?? call.at(1),
  'os:getenv': environmentResult,
  'os:path.join': joinedPath,
  'path:join': joinedPath,
  'path:resolve': joinedPath,
  'path:posix.join': joinedPath,
  'path:dirname': (call) => (typeof call.at(0) === 'string' ? posix.dirname(call.at(0) as string) : undefined),
  'url:fileURLToPath': first,
};
const RUNTIME_PACKAGES = new Set(Object.keys(RUNTIME).map((name) => name.slice(0, name.indexOf(':'))));

/** Wrappers whose result is called in place of the function or component that they take first. */
const WRAPPERS = new Set(
  `memo forwardRef observer useCallback useEffectEvent useEvent debounce throttle once memoize promisify
  cache unstable_cache withRouter withErrorBoundary markRaw partial`.split(/\s+/),
);
/** Wrappers that are configured first: `connect(select)(Component)`. */
const CONFIGURED_WRAPPERS = new Set(['connect', 'inject', 'withStyles', 'withTranslation', 'wraps']);
const LAZY_LOADERS = new Set(['lazy', 'dynamic', 'loadable', 'defineAsyncComponent']);
/** Containers that hand out an instance of the class that they are asked for. */
const CONTAINERS = /^(@angular\/core|@nestjs\/\w+|tsyringe|typedi|inversify|injection-js)$/;

/** What a well-known function of the runtime or of a library gives; undefined leaves the result external. */
export function libraryResult(call: Call, callee: ExternalValue): Value | undefined {
  const runtime =
    RUNTIME_PACKAGES.has(callee.package) && callee.path.length < 24
      ? RUNTIME[`${callee.package}:${callee.path}`]
      : undefined;
  if (runtime) return runtime(call);
  if (callee.package === '') return undefined;
  const environment = validatedEnvironment(call, callee);
  if (environment !== undefined) return environment;
  const name = callee.name ?? (callee.path === '' ? callee.module.split(/[/.]/).at(-1) : undefined);
  if (name === undefined) return CONFIGURED_WRAPPERS.has(callee.parent?.name ?? '') ? callable(call.at(0)) : undefined;
  if (WRAPPERS.has(name)) return callable(call.at(0));
  if (LAZY_LOADERS.has(name)) return lazilyLoaded(call);
  if (name === 'useMemo') return callBack(call, call.at(0), []);
  if (name === 'useContext') return contextValue(call);
  return /^(inject|get|resolve)$/.test(name) && CONTAINERS.test(callee.package) ? instanceFrom(call.at(0)) : undefined;
}

function callable(value: Value | undefined): Value | undefined {
  return is(value, 'function') || is(value, 'class') ? value : undefined;
}

function instanceFrom(value: Value | undefined): Value | undefined {
  if (is(value, 'class')) return instanceOf(value);
  return is(value, 'external') && /^[A-Z][a-z]/.test(value.name ?? '') ? externalStep(value, '<>', {}) : undefined;
}

function lazilyLoaded(call: Call): Value | undefined {
  const loaded = known(callBack(call, call.at(0), []));
  return callable(is(loaded, 'module') || is(loaded, 'object') ? memberOf(call.evaluator, loaded, 'default') : loaded);
}

/** `useContext(context)` gives what `createContext<T>(initial)` declared. */
function contextValue(call: Call): Value | undefined {
  const context = call.at(0);
  if (!is(context, 'external') || !context.call) return undefined;
  const value = known(context.call.typeArgs[0] ?? context.call.at(0) ?? UNKNOWN);
  return is(value, 'instance') || is(value, 'object') ? value : undefined;
}

function assigned(call: Call): Value {
  const [target = UNKNOWN, ...sources] = call.args;
  const merge = (parts: Value[]): ObjectValue => ({
    kind: 'object',
    get: (name) => {
      const found = parts.map((part) => ownMember(call.evaluator, part, name)).filter((it) => it !== undefined);
      return found.findLast((it) => it !== UNKNOWN) ?? found.at(-1);
    },
    keys: () => [...new Set(parts.flatMap((part) => keysOf(call.evaluator, part)))],
  });
  const keepsKind = is(target, 'function') || is(target, 'external') || is(target, 'class') || is(target, 'instance');
  if (!keepsKind) return merge(call.args);
  return { ...target, added: merge(sources.filter((source) => is(source, 'object'))) };
}
