import type { Expr, MemberFact } from '../../model/code-facts';
import { type NodeId, symbolId } from '../../model/ids';
import {
  type Call,
  type ClassValue,
  declaredMember,
  instanceOf,
  type Layer,
  layersOf,
  memberValue,
  optionsOf,
  plainText,
  type Tracer,
  type Value,
} from '../api';
import { writtenName } from '../shared/routing/handlers';
import { fromRegularExpression } from '../shared/routing/patterns';
import { keyword, viewMethod } from '../shared/routing/python-routers';
import { callNamed, plainTextsIn } from '../shared/values';
import { baseNames } from './classes';
import { actionHandlers } from './views';

/** One route of a view set, below the prefix that it is registered under. */
interface ViewSetRoute {
  method: string;
  path: string;
  /** What follows the basename in the route's name. */
  name: string;
  handler?: NodeId;
}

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

export function attribute(view: ClassValue, name: string, tracer: Tracer): Value | undefined {
  const found = declaredMember(tracer.evaluator, view, name);
  return found && memberValue(tracer.evaluator, view, found.layer, found.member);
}

/** The model of its `queryset`, in lower case. */
export function defaultBasename(view: ClassValue, { evaluator }: Tracer): string | undefined {
  const { layer, member } = declaredMember(evaluator, view, 'queryset') ?? {};
  const names = layer && writtenName(layer.frame, member?.value)?.split('.');
  return names?.find((name) => /^[A-Z]/.test(name))?.toLowerCase();
}

export function viewSetRoutes(view: ClassValue, tracer: Tracer): ViewSetRoute[] {
  const lookup =
    plainText(attribute(view, 'lookup_url_kwarg', tracer)) ??
    plainText(attribute(view, 'lookup_field', tracer)) ??
    'pk';
  const detail = `{${lookup}}/`;
  const routes = [...standardRoutes(view, detail, tracer), ...extraRoutes(view, detail, tracer)];
  const allowed = plainTextsIn(attribute(view, 'http_method_names', tracer)).map((method) => method.toUpperCase());
  return routes.filter(({ method }) => allowed.length === 0 || allowed.includes(method));
}

function standardRoutes(view: ClassValue, detail: string, tracer: Tracer): ViewSetRoute[] {
  const bases = baseNames(tracer.evaluator, view);
  return ACTIONS.flatMap(({ name, method, isDetail, providers }) => {
    const isServed = viewMethod(view, name, tracer) || bases.some((it) => providers.test(it));
    const place = isDetail ? { path: detail, name: 'detail' } : { path: '', name: 'list' };
    return isServed ? actionHandlers(view, name, tracer).map((handler) => ({ method, ...place, handler })) : [];
  });
}

/** Those of `@action`, and of the methods that its `mapping` adds. */
function extraRoutes(view: ClassValue, detail: string, tracer: Tracer): ViewSetRoute[] {
  const declared = [...layersOf(tracer.evaluator, instanceOf(view))].flatMap((layer) =>
    layer.class.facts.members.map((member) => ({ layer, member })),
  );
  const members = declared.filter((it) => declared.find(({ member }) => member.name === it.member.name) === it);
  return members.flatMap(({ layer, member }) => {
    const action = actionOf(tracer, layer, member);
    if (!action) return [];
    const isDetail = keyword(action, 'detail') === true || action.name === 'detail_route';
    const path =
      (isDetail ? detail : '') + fromRegularExpression(plainText(keyword(action, 'url_path')) ?? member.name);
    const name = plainText(keyword(action, 'url_name')) ?? member.name.replaceAll('_', '-');
    const routeTo = ({ symbol }: MemberFact, method: string): ViewSetRoute => {
      const handler = symbol && symbolId(layer.class.file.key, symbol);
      return { method: method.toUpperCase(), path, name, handler };
    };
    const methods = plainTextsIn(keyword(action, 'methods', 0));
    const mapped = layer.class.facts.members.flatMap((other) =>
      methodsMappedBy(other.decorators, member, layer).map((method) => routeTo(other, method)),
    );
    return [...(methods.length > 0 ? methods : ['GET']).map((method) => routeTo(member, method)), ...mapped];
  });
}

function actionOf(tracer: Tracer, { frame }: Layer, { decorators }: MemberFact): Call | undefined {
  return tracer
    .evaluateAll(decorators, frame)
    .flatMap(optionsOf)
    .map((it) => callNamed(it, 'action', 'detail_route', 'list_route'))
    .find(Boolean);
}

/** `delete` for `@password.mapping.delete`. */
function methodsMappedBy(decorators: readonly Expr[] | undefined, action: MemberFact, { frame }: Layer): string[] {
  return (decorators ?? []).flatMap((decorator) => {
    const [holder, mapping, method = ''] = writtenName(frame, decorator)?.split('.') ?? [];
    return holder === action.name && mapping === 'mapping' ? method : [];
  });
}
