import type { CallFact, Expr } from '../../../../model/code-facts';
import type { RequestPart } from '../../../../model/surface';
import {
  type CodeFile,
  type Evaluator,
  type Frame,
  holeFor,
  is,
  known,
  objectOf,
  type ObjectValue,
  type Value,
} from '../../../api';

/** Each part travels through the evaluator as a hole, under a name that no change of case or of slashes touches. */
export const PATH = holeFor('#1');
const HOLES: Record<RequestPart, string> = {
  path: PATH,
  wholePath: holeFor('#2'),
  method: holeFor('#3'),
  view: holeFor('#4'),
};
const MOUNT_PATH = holeFor('#5');
const ANY_HOLE = /\uE000#\d\uE001/;

/** The frameworks' names for them. A URL reads as its text. */
const PART_NAMED = new Map<string, string>([
  ...['path', 'url', 'nextUrl', 'path_info', 'full_path', 'routerPath'].map((it) => [it, PATH] as const),
  ['originalUrl', HOLES.wholePath],
  ['baseUrl', MOUNT_PATH],
  ['method', HOLES.method],
  ['endpoint', HOLES.view],
  ['url_name', HOLES.view],
  ['view_name', HOLES.view],
]);
const HOLDS_REQUEST = /^(event|request|req|node|raw|scope|routeOptions|resolver_match)$/;
/** These say where a request goes too, in ways that are not worked out. */
const UNREAD_PART = /^(routePattern|routePath|url_rule|blueprints?|get_full_path|routeConfig)$/;
const PART_OF_FLASK = /^request\.(\w+)(\.([lr]?strip|lower|upper)\(\))*$/;

const ROUTE = objectOf(Object.entries({ id: HOLES.view, path: PATH }));
const MEMBERS: ObjectValue = {
  kind: 'object',
  get: (name) => (name === 'route' ? ROUTE : HOLDS_REQUEST.test(name) ? REQUEST : PART_NAMED.get(name)),
  keys: () => [],
};

/** What middleware is given, to see which of its tests are about the request. */
export const REQUEST: Value = { kind: 'unknown', planted: MEMBERS };

export const NO_SESSION: Value = { kind: 'unknown' };

/** The part of the request that an expression is. */
export function partIn(evaluator: Evaluator, expr: Expr | undefined, frame: Frame): RequestPart | undefined {
  if (expr === undefined || !mentionsRequest(evaluator, expr, frame)) return undefined;
  if (isMadeOf(frame.file, expr, (it) => rewritesText(evaluator, it, frame))) return undefined;
  const text = textOf(evaluator, expr, frame)?.replace(MOUNT_PATH + PATH, HOLES.wholePath);
  return (Object.keys(HOLES) as RequestPart[]).find((part) => HOLES[part] === text);
}

function textOf(evaluator: Evaluator, expr: Expr, frame: Frame): string | undefined {
  const value = known(evaluator.evaluate(expr, frame));
  if (typeof value === 'string') return value;
  // Flask's request is imported.
  const name = is(value, 'external') && value.package === 'flask' ? PART_OF_FLASK.exec(value.path)?.[1] : undefined;
  return PART_NAMED.get(name ?? '');
}

/** The evaluator leaves a hole as it is, whatever is replaced in it. Only slashes, a query or a locale change nothing here. */
function rewritesText(evaluator: Evaluator, expr: Expr, frame: Frame): boolean {
  const call = typeof expr === 'object' && expr?.kind === 'call' ? evaluator.callAt(frame, expr.index) : undefined;
  if (!/^(replace(All)?|remove(pre|suf)fix)$/.test(call?.name ?? '')) return false;
  const replaced = call?.at(0);
  return !is(replaced, 'pattern') || /[a-z]{3}/i.test(replaced.source);
}

/** Whether an expression is worked out from where the request goes, or from its method. */
export function mentionsRequest(evaluator: Evaluator, expr: Expr, frame: Frame): boolean {
  return isMadeOf(frame.file, expr, (it) => {
    if (typeof it !== 'object' || it === null) return false;
    const name = it.kind === 'member' ? it.name : it.kind === 'index' && typeof it.key === 'string' ? it.key : '';
    const isRouteSetting = name === 'config' && 'object' in it && frame.file.lastNameOf(it.object) === 'routeOptions';
    if ('object' in it && (isRouteSetting || UNREAD_PART.test(name)))
      return isRequest(evaluator.evaluate(it.object, frame));
    const readsUrl = it.kind === 'call' && evaluator.callAt(frame, it.index).name === 'getRequestURL';
    const mayBePart = readsUrl || it.kind === 'parameter' || name === 'id' || PART_NAMED.has(name);
    return mayBePart && ANY_HOLE.test(textOf(evaluator, it, frame) ?? '');
  });
}

export function isRequest(value: Value | undefined): boolean {
  if (is(value, 'external')) return value.path === 'request' && value.package === 'flask';
  return is(value, 'unknown') && value.planted === MEMBERS;
}

/** Whether an expression, or one that it is worked out from in its function, is of some kind. */
export function isMadeOf(file: CodeFile, expr: Expr, isOfKind: (part: Expr) => boolean): boolean {
  const parts = new Set([expr]);
  for (const part of parts) {
    if (isOfKind(part)) return true;
    for (const ingredient of ingredientsOf(file, part)) parts.add(ingredient);
  }
  return false;
}

function ingredientsOf(file: CodeFile, expr: Expr): Expr[] {
  const binding = typeof expr === 'number' ? file.code.bindings[expr] : undefined;
  if (binding) return binding.scope === 0 ? [] : [binding.value ?? null];
  if (typeof expr !== 'object' || expr === null) return [];
  switch (expr.kind) {
    case 'call': {
      const { callee, args } = file.code.calls[expr.index] as CallFact;
      return [callee, ...args];
    }
    case 'function':
      return file.scope(expr.scope).returns.flatMap(({ value, when = null }) => [value, when]);
    case 'member':
      return [expr.object];
    case 'index':
      return [expr.object, expr.key];
    case 'binary':
      return [expr.left, expr.right];
    case 'among':
      return [expr.item, expr.of];
    case 'conditional':
      return [expr.test, expr.yes, expr.no];
    case 'template':
      return expr.parts;
    case 'not':
    case 'typed':
      return [expr.value];
    default:
      return [];
  }
}
