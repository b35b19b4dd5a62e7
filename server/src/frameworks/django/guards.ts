import type { NodeId } from '../../model/ids';
import type { Guard } from '../../model/surface';
import {
  arrayOf,
  type Call,
  type ClassValue,
  externalBases,
  type FunctionValue,
  instanceOf,
  is,
  itemsOf,
  type Layer,
  layersOf,
  memberValue,
  optionsOf,
  type Tracer,
  type Value,
} from '../api';
import { callsIn, functionOf } from '../shared/functions';
import { addGuardGap } from '../shared/gaps';
import { describeGuards } from '../shared/guards/describe';
import { isGuardName } from '../shared/guards/guard-names';
import { guardsOfHandler } from '../shared/guards/judge';
import { guardsAmong, guardsOfDecorators, guardsOfView } from '../shared/guards/layers';
import type { EndpointFinding, GlobalGuardFinding } from '../shared/routing/findings';
import { handlerOf, namesIn, wrapperOf } from '../shared/routing/handlers';
import { onlyRefusesMethod } from '../shared/routing/python-endpoints';
import { PYTHON_VERBS, viewMethod } from '../shared/routing/python-routers';
import { callNamed, option, plainTextsIn } from '../shared/values';
import { LOGIN_MIDDLEWARE, readMiddleware } from './middleware';

type Guards = Pick<EndpointFinding, 'guards' | 'guardGroups' | 'servesGet'>;

const REST_DEFAULTS = 'django rest framework';
/** Django's own mark, and those of the packages that did the job before it. */
const EXEMPTS_FROM_LOGIN = /^(login_not_required|login_exempt|public|StrongholdPublicMixin|LoginNotRequiredMixin)$/;

/** A view's methods that every request passes, and those that only some do. */
const BEFORE_EACH_METHOD = ['setup', 'dispatch', 'initial', 'check_permissions'];
const ON_SOME_REQUESTS = [
  'get_object',
  'get_queryset',
  'form_valid',
  'perform_create',
  'perform_update',
  'perform_destroy',
];
/** Django's own views that come with that decorator. */
const SIGNED_IN_VIEW = /\bPasswordChange(Done)?View\b/;
const LOGIN_REQUIRED: Guard = { name: 'login_required' };

/** The guards that a settings module puts on every view. */
export function readSettings(tracer: Tracer, setting: (name: string) => Value | undefined): void {
  for (const path of plainTextsIn(setting('MIDDLEWARE'))) readMiddleware(tracer, path);
  const defaults = plainTextsIn(option(tracer.evaluator, setting('REST_FRAMEWORK'), 'DEFAULT_PERMISSION_CLASSES'));
  const names = defaults.map((path) => path.slice(path.lastIndexOf('.') + 1));
  const guards = names.filter((name) => name !== 'AllowAny').map((name) => ({ name }));
  if (guards.length > 0)
    tracer.emit<GlobalGuardFinding>({ kind: 'global-guard', group: REST_DEFAULTS, repo: tracer.file.repo, guards });
}

export function guardsOfFunctionView(tracer: Tracer, view: Value): Guards {
  const handler = functionOf(tracer, handlerOf(view));
  const decorators = handler ? tracer.evaluateAll(handler.file.scope(handler.scope).decorators, handler.closure) : [];
  const [permissions] = decorators.flatMap((it) => callNamed(it, 'permission_classes') ?? []);
  const [apiView] = decorators.flatMap((it) => callNamed(it, 'api_view') ?? []);
  const methods = plainTextsIn(apiView?.argument('http_method_names', 0));
  const servesGet = (apiView && (methods.length === 0 || methods.some((it) => /^get$/i.test(it)))) || undefined;
  const guards = [...guardsOfView(tracer, view), ...permissionGuards(tracer, permissions?.at(0))];
  if (is(view, 'external') && SIGNED_IN_VIEW.test(view.path)) guards.push(LOGIN_REQUIRED);
  return { guards, servesGet, guardGroups: groupsOf(apiView !== undefined, permissions !== undefined, decorators) };
}

/** `action` is the method that serves the route, where that is known, and `asView` the call that may override attributes. */
export function guardsOfClassView(tracer: Tracer, view: ClassValue, action?: NodeId, asView?: Call): Guards {
  const { evaluator } = tracer;
  const layers = [...layersOf(evaluator, instanceOf(view))];
  const bases = externalBases(evaluator, view);
  const dispatch = functionOf(tracer, viewMethod(view, 'dispatch', tracer));
  const decoratorsOf = (method: FunctionValue | undefined): Value[] =>
    method ? tracer.evaluateAll(method.file.scope(method.scope).decorators, method.closure) : [];
  const ofMethod = (method: FunctionValue | undefined): Guard[] =>
    method ? [...guardsAmong(tracer, appliedBy(decoratorsOf(method))), ...guardsOfDecorators(tracer, method)] : [];
  const serving = action ? [action] : servingMethods(tracer, view);
  const checksIn = (id: NodeId | undefined): Guard[] => guardsOfHandler(tracer, functionOf(tracer, id));
  // The checks in an action's body are read with it as the route's handler.
  const ofEach = serving.map((id) => [...ofMethod(functionOf(tracer, id)), ...(action ? [] : checksIn(id))]);
  const hooks = action ? [] : ON_SOME_REQUESTS.flatMap((name) => viewMethod(view, name, tracer) ?? []);
  const ofHooks = hooks.flatMap((id) => checksIn(id).map((it): Guard => ({ ...it, isUnlisted: true, onlyFor: id })));
  const hasGet =
    viewMethod(view, 'get', tracer) !== undefined ||
    bases.some(({ parent }) => /List|Retrieve/.test(parent?.name ?? ''));
  // A route that serves every method is guarded only if each of them is.
  const ofMethods = ofEach.every((it) => it.length > 0)
    ? ofEach.flat()
    : ofEach.flatMap((guards, at) => guards.map((it): Guard => ({ ...it, isUnlisted: true, onlyFor: serving[at] })));
  const onClass = appliedBy(
    layers.flatMap(({ class: owner }) => tracer.evaluateAll(owner.facts.decorators, owner.closure)),
  );
  const decorators = decoratorsOf(functionOf(tracer, action));
  const ofAction = decorators
    .flatMap(optionsOf)
    .map((it) => callNamed(it, 'action')?.argument('permission_classes'))
    .find((it) => is(it, 'array'));
  const declared = permissionsInBody(tracer, view, layers);
  const overridden = asView?.argument('permission_classes');
  const permissions = ofAction ?? (is(overridden, 'array') ? overridden : declared);
  const chooser = permissionChooser(tracer, view);
  const replacesDefaults =
    chooser !== undefined && !callsIn(tracer, chooser).some(({ name }) => name === 'get_permissions');
  const mixinGuard = (name: string): Guard => {
    const args = name.startsWith('Permission') ? plainTextsIn(evaluator.ownMember(view, 'permission_required')) : [];
    const test = name === 'UserPassesTestMixin' ? viewMethod(view, 'test_func', tracer) : undefined;
    return { name, ...(args.length > 0 && { args }), ...(test && { code: [test] }) };
  };
  const idle = mixinsBehindView(tracer, view);
  const mixins = bases.filter(({ parent }) => !idle.includes(parent?.name));
  const guards = [
    ...mixins.flatMap(({ parent }) => (parent?.name && isGuardName(parent.name) ? mixinGuard(parent.name) : [])),
    ...guardsAmong(tracer, onClass),
    ...ofMethod(dispatch),
    ...ofMethods,
    ...BEFORE_EACH_METHOD.flatMap((name) => checksIn(viewMethod(view, name, tracer))),
    ...ofHooks,
    ...(bases.some(({ parent }) => SIGNED_IN_VIEW.test(parent?.name ?? '')) ? [LOGIN_REQUIRED] : []),
    ...permissionGuards(tracer, permissions),
  ];
  const isRest = bases.some((it) => it.package === 'rest_framework');
  const isOpen = bases.some(({ parent }) => parent?.name === 'ObtainAuthToken');
  const marks = [onClass, appliedBy(decoratorsOf(dispatch)), ...bases];
  const choosesItself = permissions !== undefined || isOpen || replacesDefaults;
  const servesGet = (isRest && hasGet && !action) || undefined;
  return { guards, servesGet, guardGroups: groupsOf(isRest, choosesItself, marks) };
}

function servingMethods(tracer: Tracer, view: ClassValue): NodeId[] {
  const declared = PYTHON_VERBS.flatMap((verb) => viewMethod(view, verb, tracer) ?? []);
  return declared.filter((id) => {
    const method = functionOf(tracer, id);
    return !method || !onlyRefusesMethod(method);
  });
}

/** A view's `dispatch` calls on to no other, so a mixin that is listed behind it never runs. */
function mixinsBehindView({ evaluator }: Tracer, view: ClassValue): (string | undefined)[] {
  const listed = view.facts.extends.map((base) => evaluator.evaluate(base, view.closure));
  const namesOf = (base: Value): (string | undefined)[] =>
    is(base, 'external') && base.package === 'django' ? [base.name ?? base.parent?.name] : [];
  const first = listed.findIndex((base) => namesOf(base).some((name) => name?.endsWith('View')));
  return first < 0 ? [] : listed.slice(first + 1).flatMap(namesOf);
}

/** What a method assigns holds only for some actions. */
function permissionsInBody({ evaluator }: Tracer, view: ClassValue, layers: Layer[]): Value | undefined {
  for (const layer of layers) {
    const member = layer.class.facts.members.find(({ name, symbol }) => name === 'permission_classes' && symbol);
    const value = member && memberValue(evaluator, view, layer, member);
    if (member) return is(value, 'external') ? undefined : value;
  }
  return undefined;
}

/** A view's own `get_permissions`, which is a blind spot. */
function permissionChooser(tracer: Tracer, view: ClassValue): FunctionValue | undefined {
  const chooser = functionOf(tracer, viewMethod(view, 'get_permissions', tracer));
  if (!chooser) return undefined;
  const { owner, line } = chooser.file.scope(chooser.scope);
  addGuardGap(tracer, owner, chooser.file, line);
  return chooser;
}

/** The decorators inside each `method_decorator(...)`. */
function appliedBy(decorators: Value[]): Value {
  return arrayOf(decorators.flatMap((it) => callNamed(it, 'method_decorator')?.at(0) ?? []));
}

function permissionGuards(tracer: Tracer, classes: Value | undefined): Guard[] {
  const listed = is(classes, 'array') ? itemsOf(classes) : [classes];
  return listed.flatMap((permission) => {
    const isAboutObject = is(permission, 'class') && asksOnlyAboutObject(tracer, permission);
    const guards = describeGuards(permission).map((it): Guard => (isAboutObject ? { ...it, isAboutObject } : it));
    const names = guards.map(({ name }) => name);
    if (!is(permission, 'choice') || !is(classes, 'array')) return guards.filter(({ name }) => name !== 'AllowAny');
    return names.includes('AllowAny') || names.length === 0 ? [] : { name: names.join(' | ') };
  });
}

function asksOnlyAboutObject(tracer: Tracer, permission: ClassValue): boolean {
  const declares = (name: string): boolean => viewMethod(permission, name, tracer) !== undefined;
  const isBare = externalBases(tracer.evaluator, permission).every(({ parent }) => parent?.name === 'BasePermission');
  return isBare && declares('has_object_permission') && !declares('has_permission');
}

/** The REST framework's views are exempt from Django's own middleware. */
function groupsOf(isRest: boolean, hasOwnPermissions: boolean, decorators: Value[]): string[] {
  if (isRest) return hasOwnPermissions ? [] : [REST_DEFAULTS];
  return decorators.flatMap(namesIn).some((name) => EXEMPTS_FROM_LOGIN.test(name)) ? [] : [LOGIN_MIDDLEWARE];
}

/** Whether a URL pattern wraps its view in a mark that lets strangers in: `login_not_required(view)`. */
export function isExemptWhereListed(view: Value): boolean {
  const wrapper = wrapperOf(view);
  if (!wrapper) return false;
  return (
    EXEMPTS_FROM_LOGIN.test(wrapper.name ?? '') || (is(view, 'external') && wrapper.args.some(isExemptWhereListed))
  );
}
