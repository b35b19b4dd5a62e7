import type { NodeId } from '../../model/ids';
import { type ClassValue, symbolOf, type Tracer } from '../api';
import { PYTHON_VERBS, viewMethod } from '../shared/routing/python-routers';

const LOOKUP_HOOKS = ['get_queryset', 'get_object', 'queryset'];
/** What the library's own version of each action calls on the view. */
const ACTION_HOOKS: Record<string, string[] | undefined> = {
  list: ['get_queryset', 'filter_queryset', 'queryset'],
  retrieve: LOOKUP_HOOKS,
  create: ['perform_create'],
  update: ['perform_update', ...LOOKUP_HOOKS],
  partial_update: ['update', 'perform_update', ...LOOKUP_HOOKS],
  destroy: ['perform_destroy', ...LOOKUP_HOOKS],
};
const VIEW_HOOKS = ['dispatch', 'get_context_data', 'form_valid', 'form_invalid', 'get_redirect_url'];

function declared(view: ClassValue, names: string[], tracer: Tracer): NodeId[] {
  return [...new Set(names)].flatMap((name) => viewMethod(view, name, tracer) ?? []);
}

/** A class view serves every method, so the class and all that the library calls on it handle its route. */
export function viewHandlers(view: ClassValue, tracer: Tracer): (NodeId | undefined)[] {
  const actions = Object.entries(ACTION_HOOKS).flatMap(([name, hooks = []]) => [name, ...hooks]);
  return [symbolOf(view), ...declared(view, [...PYTHON_VERBS, ...VIEW_HOOKS, ...actions], tracer)];
}

/**
 * A view set's own method for an action, or else the hooks of the inherited one. The class stands for the library's
 * writes, so an action that only reads goes without it where it can.
 */
export function actionHandlers(view: ClassValue, action: string, tracer: Tracer): (NodeId | undefined)[] {
  const own = viewMethod(view, action, tracer);
  if (own) return [own];
  const hooks = declared(view, ACTION_HOOKS[action] ?? [], tracer);
  return hooks.length > 0 && (action === 'list' || action === 'retrieve') ? hooks : [symbolOf(view), ...hooks];
}
