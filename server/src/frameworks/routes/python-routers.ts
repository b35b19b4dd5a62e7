import type { Call } from '../../graph/evaluator/call';
import { declaredMember } from '../../graph/evaluator/classes';
import { type ClassValue, type ExternalValue, is, known, type Value } from '../../graph/evaluator/values';
import type { Tracer } from '../../graph/linker/tracer';
import { type NodeId, symbolId } from '../../model/ids';
import { flattened, textsIn } from '../values';
import { namesIn } from './handlers';
import { fromConverterSyntax } from './patterns';
import { externalsOf, type Router } from './routers';

export const PYTHON_VERBS = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options'];
export const PYTHON_ROUTER_PACKAGES =
  /^(fastapi|starlette|flask|quart|apiflask|flask_(restful|restx|restplus|smorest|openapi3))$/;

const APPLICATIONS = /^(FastAPI|Starlette|Flask|Quart|APIFlask|OpenAPI)$/;
const ROUTERS = /^(APIRouter|Router|Blueprint|APIBlueprint|Api|Namespace)$/;

export function pythonRoutersOf(value: Value | undefined, tracer: Tracer): Router[] {
  return externalsOf(value, tracer).flatMap((external) => pythonRouter(external, tracer) ?? []);
}

/** The router whose method a call calls. */
export function calledRouter(call: Call, tracer: Tracer): Router | undefined {
  const callee = known(call.callee);
  return is(callee, 'external') && callee.name !== undefined && callee.parent
    ? pythonRouter(callee.parent, tracer)
    : undefined;
}

function pythonRouter(value: ExternalValue, tracer: Tracer): Router | undefined {
  const { call, parent } = value;
  const name = parent?.name ?? '';
  if (value.package === '' || value.name !== undefined || value.parameter) return undefined;
  const isKnown = PYTHON_ROUTER_PACKAGES.test(value.package) && (APPLICATIONS.test(name) || ROUTERS.test(name));
  if (!isKnown && !(call && /(Router|Blueprint)$/.test(name))) return undefined;
  const framework = /^(fastapi|starlette)/.test(value.package) ? 'fastapi' : isKnown ? 'flask' : value.package;
  const kind = { framework, isRoot: APPLICATIONS.test(name) || name === 'Api', isForeign: !isKnown, base: '' };
  if (!call) return { ...kind, id: `${tracer.file.key} ${name}` };
  const written =
    name === 'Namespace'
      ? (keyword(call, 'path') ?? call.at(0))
      : (keyword(call, 'prefix') ?? keyword(call, 'url_prefix'));
  const [prefix] = textsIn(written).map(fromConverterSyntax);
  const middleware = dependenciesOf(keyword(call, 'dependencies'));
  return { ...kind, id: tracer.identify(call), creation: call, prefix: prefix && `${prefix}/`, middleware };
}

/** A keyword argument; one that may only hide in unknown `**options` counts as absent. */
export function keyword(call: Call, name: string, position?: number): Value | undefined {
  const value = call.argument(name, position);
  const isWritten =
    call.facts.keywords?.some(([key]) => key === name) || (position !== undefined && position < call.count);
  return value === null || (is(value, 'unknown') && !isWritten) ? undefined : value;
}

/** The names inside `Depends(...)`. */
export function dependenciesOf(value: Value | undefined): string[] {
  return flattened(value).flatMap((it) =>
    is(it, 'external') && /^(Depends|Security)$/.test(it.parent?.name ?? '') ? namesIn(it.call?.at(0)) : [],
  );
}

/** The method of a class-based view that has this name, declared or inherited inside the project. */
export function viewMethod(view: ClassValue, name: string, tracer: Tracer): NodeId | undefined {
  const found = declaredMember(tracer.evaluator, view, name);
  return found?.member.symbol && symbolId(found.layer.class.file.key, found.member.symbol);
}
