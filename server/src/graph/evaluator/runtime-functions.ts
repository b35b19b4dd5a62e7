import { posix } from 'node:path';
import { callBack, enumerate, environmentResult } from './built-ins';
import type { Call } from './call';
import { instanceOf } from './classes';
import { indexOf, itemInLoop, keysOf, ownMember } from './members';
import { moduleNamed, required } from './modules';
import { REPOSITORY_ROOT } from './scoped-names';
import { HOLE, joinTexts, plainText } from './text';
import {
  arrayOf,
  choice,
  externalStep,
  optionsOf,
  type ExternalValue,
  is,
  itemsOf,
  known,
  type ModuleValue,
  objectOf,
  type ObjectValue,
  UNKNOWN,
  type Value,
  withMembers,
} from './values';

type Rule = (call: Call) => Value | undefined;

const first: Rule = (call) => call.at(0);
const itemOfFirst = (call: Call): Value => itemInLoop(call.evaluator, call.at(0) ?? UNKNOWN);
const listed: Rule = (call) => (is(call.at(0), 'array') ? call.at(0) : arrayOf([], itemOfFirst(call)));
const chained: Rule = (call) => arrayOf([], choice(call.args.map((it) => itemInLoop(call.evaluator, it))));
/** `max(rows)`, as opposed to `max(a, b)`. */
const picked: Rule = (call) => (call.count === 1 ? itemOfFirst(call) : undefined);
const joinedPath: Rule = (call) => choice(joinTexts(call.args, '/').map((path) => posix.normalize(path)));

function ofPath(rule: (path: string, call: Call) => Value): Rule {
  return (call) => {
    const path = plainText(call.at(0));
    return path === undefined ? undefined : rule(path, call);
  };
}

/** Functions of the runtime, by package and path. */
const RUNTIME: Record<string, Rule> = {
  ':Object.keys': (call) => enumerate(call, call.at(0) ?? UNKNOWN, 'keys'),
  ':Object.values': (call) => enumerate(call, call.at(0) ?? UNKNOWN, 'values'),
  ':Object.entries': (call) => enumerate(call, call.at(0) ?? UNKNOWN, 'entries'),
  ':Object.freeze': first,
  ':Proxy': proxied,
  ':import': loadedModule,
  ':require': (call) => {
    const module = loadedModule(call);
    return module && required(call.evaluator, module);
  },
  ':Reflect.get': (call) => indexOf(call.evaluator, call.at(0) ?? UNKNOWN, call.at(1) ?? UNKNOWN),
  ':Object.assign': assigned,
  ':Promise.resolve': first,
  ':Promise.all': listed,
  ':Promise.allSettled': settled,
  ':Array.from': (call) => (call.count === 1 ? listed(call) : undefined),
  ':String': first,
  ':encodeURI': first,
  ':encodeURIComponent': first,
  ':str': first,
  ':list': (call) => (call.count ? listed(call) : arrayOf([])),
  ':tuple': listed,
  ':sorted': listed,
  ':reversed': listed,
  ':set': (call) => (call.count ? listed(call) : undefined),
  ':iter': listed,
  ':next': (call) => (call.file.semantics.hasDictionaries ? itemOfFirst(call) : undefined),
  ':anext': itemOfFirst,
  ':max': picked,
  ':min': picked,
  ':filter': (call) => arrayOf([], itemInLoop(call.evaluator, call.at(1) ?? UNKNOWN)),
  ':type': (call) => classOf(call.at(0)),
  ':structuredClone': first,
  ':String.raw': first,
  'copy:copy': first,
  'copy:deepcopy': first,
  'textwrap:dedent': first,
  'itertools:islice': (call) => arrayOf([], itemOfFirst(call)),
  'itertools:chain': chained,
  'itertools:batched': (call) => arrayOf([], arrayOf([], itemOfFirst(call))),
  ':enumerate': (call) => arrayOf([], arrayOf([UNKNOWN, itemOfFirst(call)])),
  ':zip': (call) => arrayOf([], arrayOf(call.args.map((it) => itemInLoop(call.evaluator, it)))),
  ':dict': (call) => call.keywords ?? fromPairs(call) ?? call.at(0),
  ':Object.fromEntries': fromPairs,
  ':getattr': (call) => {
    const holder = call.at(0) ?? UNKNOWN;
    const found = indexOf(call.evaluator, holder, call.at(1) ?? UNKNOWN);
    // `Model[key]` is still that class, while its attribute is not.
    const member = is(found, 'class') && optionsOf(holder).includes(found) ? UNKNOWN : found;
    return member === null || member === UNKNOWN ? (call.at(2) ?? member) : member;
  },
  'typing:cast': (call) => instanceFrom(call.at(0)) ?? call.at(1),
  'importlib:import_module': importedModule,
  'os:getenv': environmentResult,
  'os:path.join': joinedPath,
  'posixpath:join': joinedPath,
  'urllib:parse.urljoin': joinedUrl,
  'urllib:urljoin': joinedUrl,
  'werkzeug:urls.url_join': joinedUrl,
  'werkzeug:url_join': joinedUrl,
  'util:format': formatted,
  'pg-format:': formatted,
  'path:join': joinedPath,
  'path:resolve': joinedPath,
  'path:posix.join': joinedPath,
  'path:dirname': (call) => (typeof call.at(0) === 'string' ? posix.dirname(call.at(0) as string) : undefined),
  'path:basename': ofPath((path, call) => posix.basename(path, plainText(call.at(1)))),
  'path:extname': ofPath((path) => posix.extname(path)),
  'path:parse': ofPath((path) => objectOf(Object.entries(posix.parse(path)))),
  'url:fileURLToPath': first,
};
const RUNTIME_PACKAGES = new Set(Object.keys(RUNTIME).map((name) => name.slice(0, name.indexOf(':'))));

/** What a well-known function of the runtime gives; undefined for any other. */
export function runtimeResult(call: Call, callee: ExternalValue): Value | undefined {
  const mayBeKnown = RUNTIME_PACKAGES.has(callee.package) && callee.path.length < 24;
  return mayBeKnown ? RUNTIME[`${callee.package}:${callee.path}`]?.(call) : undefined;
}

/** A proxy stands for its target or, where that is empty, for what its `get` trap gives. */
function proxied(call: Call): Value | undefined {
  const [target = null, traps] = call.args;
  if (is(target, 'instance') || keysOf(call.evaluator, target).length > 0) return target;
  const trap = is(traps, 'object') ? traps.get('get') : undefined;
  if (!is(trap, 'function')) return undefined;
  return withMembers((name) => {
    const member = known(callBack(call, trap, [target, name], `#${name}`));
    return member === null || is(member, 'unknown') ? undefined : member;
  });
}

/** `%s` and its kin stand for the next argument. pg-format's `%L` is a value, as a statement's `?` is. */
function formatted(call: Call): Value | undefined {
  const template = call.at(0);
  if (typeof template !== 'string') return undefined;
  let position = 0;
  return template.replace(/%[sdiIL%]/g, (mark) => {
    if (mark === '%%') return '%';
    const given = call.at(++position);
    return mark === '%L' ? '?' : typeof given === 'string' ? given : HOLE;
  });
}

/** A path from the root replaces the base's, and any other replaces its last segment. */
function joinedUrl({ args: [base, relative] }: Call): Value | undefined {
  if (typeof relative !== 'string') return undefined;
  if (/^https?:/.test(relative)) return relative;
  if (typeof base !== 'string') return `${HOLE}/${relative.replace(/^\//, '')}`;
  const kept = relative.startsWith('/') ? base.replace(/(?<![:/])\/(?!\/).*/, '') : base.replace(/(?<=\/)[\w.-]*$/, '');
  return kept + relative;
}

function importedModule({ evaluator, file, args: [name] }: Call): Value | undefined {
  const specifier = plainText(name);
  const module = specifier === undefined ? undefined : moduleNamed(evaluator, file, specifier);
  return is(module, 'module') ? module : undefined;
}

/** The project's file that a computed path names. */
export function loadedModule(call: Call): ModuleValue | undefined {
  return moduleAtPath(call, call.at(0));
}

export function moduleAtPath({ evaluator, file }: Call, given: Value | undefined): ModuleValue | undefined {
  const path = plainText(given)?.replace(/^file:\/\//, '');
  if (path === undefined) return undefined;
  const folder = posix.dirname(`${REPOSITORY_ROOT}/${file.path}`);
  const specifier = path.startsWith(REPOSITORY_ROOT) ? `./${posix.relative(folder, path)}` : path;
  const module = moduleNamed(evaluator, file, specifier);
  return is(module, 'module') ? module : undefined;
}

/** Under a key that is not known, any of the values whose key is not known may stand. */
function fromPairs(call: Call): Value | undefined {
  const list = call.at(0);
  if (!is(list, 'array')) return undefined;
  const members = new Map<string, Value>();
  const unnamed: Value[] = [];
  for (const pair of itemsOf(list)) {
    const [key, value = UNKNOWN] = is(pair, 'array') ? pair.items : [];
    const name = plainText(key);
    if (name === undefined) unnamed.push(value);
    else members.set(name, value);
  }
  const other = unnamed.length > 0 ? choice(unnamed) : undefined;
  return { kind: 'object', get: (name) => members.get(name) ?? other, keys: () => [...members.keys()] };
}

function settled(call: Call): Value | undefined {
  const list = call.at(0);
  const outcome = (value: Value): Value => ({ kind: 'unknown', added: objectOf([['value', value]]) });
  return is(list, 'array')
    ? arrayOf(list.items.map(outcome), list.rest === undefined ? undefined : outcome(list.rest))
    : undefined;
}

function classOf(value: Value | undefined): Value | undefined {
  const present = known(value ?? null);
  return is(present, 'instance') ? present.class : undefined;
}

/** A value of the type that a class names. */
export function instanceFrom(value: Value | undefined): Value | undefined {
  if (is(value, 'class')) return instanceOf(value);
  return is(value, 'external') && /^[A-Z][a-z]/.test(value.name ?? '') ? externalStep(value, '<>', {}) : undefined;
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
