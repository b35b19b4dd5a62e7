import type { NodeId } from '../../model/ids';
import { type Call, type ExternalValue, is, keysOf, known, plainText, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import type { MountFinding } from '../shared/routing/findings';
import { namesIn } from '../shared/routing/handlers';
import { fromConverterSyntax, fromRegularExpression } from '../shared/routing/patterns';
import { keyword } from '../shared/routing/python-routers';
import { addEndpoint } from '../shared/routing/routers';
import { readSharedMethod } from '../shared/routing/shared-handlers';
import { callNamed, firstCallOf, plainTextsIn, textsIn } from '../shared/values';
import { guardsOfClassView } from './guards';
import { aliasesOf } from './route-names';
import { attribute, defaultBasename, viewSetRoutes } from './view-sets';
import { actionHandlers } from './views';

/** Django REST Framework's routers, which derive routes from a view set. */
export const djangoRest: Framework = {
  name: 'django rest framework',
  language: 'python',
  packages: ['djangorestframework', 'rest_framework'],

  onCall(call, tracer) {
    if (call.name === 'extend' && call.receiverName === 'registry') return mergeRouters(call, tracer);
    const callee = call.name === 'register' ? known(call.callee) : undefined;
    const creation = is(callee, 'external') ? creationOf(callee) : undefined;
    const viewSet = creation && known(call.argument('viewset', 1) ?? null);
    if (!creation || !is(viewSet, 'class')) return;
    const router = tracer.identify(creation);
    const at = tracer.locate(call.file, call.facts.line);
    const middleware = namesIn(attribute(viewSet, 'permission_classes', tracer));
    const prefix = registeredPath(call);
    const basename = plainText(call.argument('basename', 2)) ?? defaultBasename(viewSet, tracer);
    const slash = keyword(creation, 'trailing_slash') === false ? '' : '/';
    for (const { method, path, handler, name } of viewSetRoutes(viewSet, tracer)) {
      const full = `${parentPath(creation)}${prefix}/${path}`.replace(/\/?$/, slash);
      addEndpoint(tracer, {
        framework: 'django',
        router,
        method,
        path: full,
        at,
        handler,
        sharedHandlers: readSharedMethod(tracer, viewSet, { at, handler }),
        middleware,
        aliases: basename === undefined ? undefined : aliasesOf(`${basename}-${name}`, tracer),
        ...guardsOfClassView(tracer, viewSet, handler),
      });
    }
  },
};

/** `router.registry.extend(other.registry)`. */
function mergeRouters(call: Call, tracer: Tracer): void {
  const [parent, child] = [call.receiver, call.at(0)].map((it) => (is(it, 'external') ? creationOf(it) : undefined));
  if (!parent || !child) return;
  tracer.emit<MountFinding>({
    kind: 'mount',
    parent: tracer.identify(parent),
    child: tracer.identify(child),
    prefix: '',
  });
}

/** With drf-extensions, what `register` returns registers below that view set's detail route. */
function registeredPath(call: Call): string {
  const [own = ''] = textsIn(call.argument('prefix', 0)).map((it) => fromConverterSyntax(fromRegularExpression(it)));
  const lookups = plainTextsIn(keyword(call, 'parents_query_lookups'));
  const parents: string[] = [];
  for (let at = callNamed(call.receiver, 'register'); at; at = callNamed(at.receiver, 'register')) {
    const [prefix = ''] = textsIn(at.argument('prefix', 0)).map(fromRegularExpression);
    parents.unshift(`${prefix}/{parent_lookup_${lookups.pop() ?? 'pk'}}`);
  }
  return [...parents, own].join('/');
}

function creationOf(value: ExternalValue): Call | undefined {
  return firstCallOf(value, /(Default|Simple)Router$/);
}

/** `NestedSimpleRouter(parent, 'users', lookup='user')` serves below the parent's detail route. */
function parentPath(creation: Call, depth = 0): string {
  const parent = known(creation.at(0) ?? null);
  const above = is(parent, 'external') && depth < 5 ? creationOf(parent) : undefined;
  if (!above) return '';
  const lookup = plainText(keyword(creation, 'lookup')) ?? 'parent';
  return `${parentPath(above, depth + 1)}${textsIn(creation.argument('parent_prefix', 1))[0] ?? ''}/{${lookup}_pk}/`;
}

/** The router behind `router.urls`. */
export function restRouterId(value: Value, tracer: Tracer): string | undefined {
  const creation = is(value, 'external') && /\.urls(\[\])?$/.test(value.path) ? creationOf(value) : undefined;
  return creation && tracer.identify(creation);
}

/** The methods that `ViewSet.as_view({'get': 'list'})` binds. */
export function viewEndpoints(view: ExternalValue, tracer: Tracer): { method: string; handler?: NodeId }[] | undefined {
  const viewSet = view.parent?.name === 'as_view' ? view.parent.heir : undefined;
  const actions = view.call?.argument('actions', 0);
  if (!is(viewSet, 'class') || !is(actions, 'object')) return undefined;
  return keysOf(tracer.evaluator, actions).flatMap((method) =>
    actionHandlers(viewSet, plainText(actions.get(method)) ?? '', tracer).map((handler) => ({
      method: method.toUpperCase(),
      handler,
    })),
  );
}
