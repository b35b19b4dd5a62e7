import { type NodeId, symbolId } from '../../model/ids';
import {
  type Call,
  type ClassValue,
  declaredMember,
  externalBases,
  type ExternalValue,
  instanceOf,
  is,
  keysOf,
  known,
  layersOf,
  memberValue,
  optionsOf,
  plainText,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { namesIn } from '../shared/routing/handlers';
import { fromConverterSyntax, fromRegularExpression } from '../shared/routing/patterns';
import { keyword, viewMethod } from '../shared/routing/python-routers';
import { addEndpoint } from '../shared/routing/routers';
import { readSharedMethod } from '../shared/routing/shared-handlers';
import { callNamed, firstCallOf, plainTextsIn, textsIn } from '../shared/values';
import { guardsOfClassView } from './guards';
import { actionHandlers } from './views';

/** A view set's standard actions, and the library's classes that provide each. */
const ACTIONS: { name: string; method: string; isDetail: boolean; providers: RegExp }[] = [
  { name: 'list', method: 'GET', isDetail: false, providers: /ModelViewSet$|^ListModelMixin$|^List\w*APIView$/ },
  { name: 'create', method: 'POST', isDetail: false, providers: /^ModelViewSet$|^CreateModelMixin$|Create\w*APIView$/ },
  {
    name: 'retrieve',
    method: 'GET',
    isDetail: true,
    providers: /ModelViewSet$|^RetrieveModelMixin$|^Retrieve\w*APIView$/,
  },
  { name: 'update', method: 'PUT', isDetail: true, providers: /^ModelViewSet$|^UpdateModelMixin$|Update\w*APIView$/ },
  {
    name: 'partial_update',
    method: 'PATCH',
    isDetail: true,
    providers: /^ModelViewSet$|^UpdateModelMixin$|Update\w*APIView$/,
  },
  {
    name: 'destroy',
    method: 'DELETE',
    isDetail: true,
    providers: /^ModelViewSet$|^DestroyModelMixin$|Destroy\w*APIView$/,
  },
];

/** Django REST Framework's routers, which derive routes from a view set. */
export const djangoRest: Framework = {
  name: 'django rest framework',
  language: 'python',
  packages: ['djangorestframework', 'rest_framework'],

  onCall(call, tracer) {
    const callee = call.name === 'register' ? known(call.callee) : undefined;
    const creation = is(callee, 'external') ? creationOf(callee) : undefined;
    const viewSet = creation && known(call.argument('viewset', 1) ?? null);
    if (!creation || !is(viewSet, 'class')) return;
    const router = tracer.identify(creation);
    const at = tracer.locate(call.file, call.facts.line);
    const middleware = namesIn(attribute(viewSet, 'permission_classes', tracer));
    const prefix = registeredPath(call);
    for (const { method, path, handler } of viewSetRoutes(viewSet, tracer)) {
      const full = `${parentPath(creation)}${prefix}/${path}`;
      addEndpoint(tracer, {
        framework: 'django',
        router,
        method,
        path: full,
        at,
        handler,
        sharedHandlers: readSharedMethod(tracer, viewSet, { at, handler }),
        middleware,
        ...guardsOfClassView(tracer, viewSet, handler),
      });
    }
  },
};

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

function attribute(view: ClassValue, name: string, tracer: Tracer): Value | undefined {
  const found = declaredMember(tracer.evaluator, view, name);
  return found && memberValue(tracer.evaluator, view, found.layer, found.member);
}

function viewSetRoutes(view: ClassValue, tracer: Tracer): { method: string; path: string; handler?: NodeId }[] {
  const bases = externalBases(tracer.evaluator, view).map(({ parent }) => parent?.name ?? '');
  const lookup =
    plainText(attribute(view, 'lookup_url_kwarg', tracer)) ??
    plainText(attribute(view, 'lookup_field', tracer)) ??
    'pk';
  const base = (isDetail: boolean): string => (isDetail ? `{${lookup}}/` : '');
  const routes = ACTIONS.flatMap(({ name, method, isDetail, providers }) => {
    const own = viewMethod(view, name, tracer);
    return own || bases.some((it) => providers.test(it))
      ? actionHandlers(view, name, tracer).map((handler) => ({ method, path: base(isDetail), handler }))
      : [];
  });

  const seen = new Set<string>();
  for (const { class: owner, frame } of layersOf(tracer.evaluator, instanceOf(view))) {
    for (const member of owner.facts.members.filter(({ name }) => !seen.has(name))) {
      seen.add(member.name);
      const action = tracer
        .evaluateAll(member.decorators, frame)
        .flatMap(optionsOf)
        .map((it) => callNamed(it, 'action', 'detail_route', 'list_route'))
        .find(Boolean);
      if (!action) continue;
      const methods = plainTextsIn(keyword(action, 'methods', 0));
      const path =
        base(keyword(action, 'detail') === true || action.name === 'detail_route') +
        fromRegularExpression(plainText(keyword(action, 'url_path')) ?? member.name);
      const handler = member.symbol && symbolId(owner.file.key, member.symbol);
      for (const method of methods.length ? methods : ['GET'])
        routes.push({ method: method.toUpperCase(), path, handler });
    }
  }
  const allowed = plainTextsIn(attribute(view, 'http_method_names', tracer)).map((method) => method.toUpperCase());
  return routes.filter(({ method }) => allowed.length === 0 || allowed.includes(method));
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
