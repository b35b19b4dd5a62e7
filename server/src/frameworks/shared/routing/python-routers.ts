import { type NodeId, symbolId } from '../../../model/ids';
import {
  type Call,
  type ClassValue,
  declaredMember,
  type ExternalValue,
  is,
  known,
  optionsOf,
  type Tracer,
  type Value,
} from '../../api';
import { textsIn } from '../values';
import { fromConverterSyntax } from './patterns';
import { anyRouterLike, externalsOf, type Router } from './routers';

export const PYTHON_VERBS = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options'];

/** A Python library that routes by decorators on an application, or on a router that is included in one. */
export interface RouterLibrary {
  name: string;
  packages: RegExp;
  /** The names of its classes that serve from the root, and of those that must be included. */
  applications: RegExp;
  routers: RegExp;
  /** How other packages name routers of the same kind. They count if they turn out to be included. */
  lookalikes: RegExp;
  /** What the call that makes a router says about it. */
  settingsOf(
    creation: Call,
    className: string,
    tracer: Tracer,
  ): Pick<Router, 'middleware' | 'guards'> & { prefix?: Value };
}

export function pythonRoutersOf(library: RouterLibrary, value: Value | undefined, tracer: Tracer): Router[] {
  return externalsOf(value, tracer).flatMap((external) => pythonRouter(library, external, tracer) ?? []);
}

/** The router whose method a call calls. */
export function calledRouter(library: RouterLibrary, call: Call, tracer: Tracer): Router | undefined {
  const callee = known(call.callee);
  return is(callee, 'external') && callee.name !== undefined && callee.parent
    ? pythonRouter(library, callee.parent, tracer)
    : undefined;
}

function pythonRouter(library: RouterLibrary, value: ExternalValue, tracer: Tracer): Router | undefined {
  const { call, parent } = value;
  const name = parent?.name ?? '';
  if (value.name === 'current_app' && library.packages.test(value.package))
    return { framework: library.name, id: `${tracer.file.key} current_app`, isRoot: true, base: '' };
  if (value.package === '' || value.name !== undefined || value.parameter) return undefined;
  const isRoot = library.applications.test(name);
  const isKnown = library.packages.test(value.package) && (isRoot || library.routers.test(name));
  if (!isKnown && !(call && library.lookalikes.test(name))) return undefined;
  const kind = { framework: isKnown ? library.name : value.package, isRoot, isForeign: !isKnown, base: '' };
  if (!call) return { ...kind, id: `${tracer.file.key} ${name}` };
  const settings = library.settingsOf(call, name, tracer);
  const [prefix] = textsIn(settings.prefix).map(fromConverterSyntax);
  return { ...kind, ...settings, id: tracer.identify(call), creation: call, prefix: prefix && `${prefix}/` };
}

/** A keyword argument; one that may only hide in unknown `**options` counts as absent. */
export function keyword(call: Call, name: string, position?: number): Value | undefined {
  const value = call.argument(name, position);
  const isWritten =
    call.facts.keywords?.some(([key]) => key === name) || (position !== undefined && position < call.count);
  return value === null || (is(value, 'unknown') && !isWritten) ? undefined : value;
}

/** The method of a class-based view that has this name, declared or inherited inside the project. */
export function viewMethod(view: ClassValue, name: string, tracer: Tracer): NodeId | undefined {
  const found = declaredMember(tracer.evaluator, view, name);
  return found?.member.symbol && symbolId(found.layer.class.file.key, found.member.symbol);
}

/** The routers that `parent` is told to include. */
export function includedRouters(
  library: RouterLibrary,
  parent: Router,
  included: Value | undefined,
  tracer: Tracer,
): Router[] {
  const routers = pythonRoutersOf(library, included, tracer);
  return routers.length === 0 && isPickedAtRunTime(included) ? [anyRouterLike(tracer, parent)] : routers;
}

/** Unknown, or part of a module that is imported by a computed name. */
export function isPickedAtRunTime(value: Value | undefined): boolean {
  return optionsOf(value ?? null).some(
    (it) => is(it, 'unknown') || (is(it, 'external') && /^(import_module|import_string|__import__)\(\)/.test(it.path)),
  );
}
