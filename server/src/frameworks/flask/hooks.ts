import { type FunctionValue, plainText, type Tracer } from '../api';
import { callsIn } from '../shared/functions';
import { guardsAmong, guardsOfDecorators } from '../shared/guards/layers';
import type { MiddlewareFinding } from '../shared/routing/findings';
import { addRequestHooks, behind } from '../shared/routing/request-hooks';
import type { Router } from '../shared/routing/routers';

/** `@blueprint.before_request` covers all of its routes, wherever it stands among them, and `before_app_request` the application's. */
export function addHook(routers: Router[], hook: FunctionValue, tracer: Tracer, registrar: string): void {
  const isOfApplication = registrar.includes('app_') || undefined;
  for (const router of routers)
    addRequestHooks(tracer, [hook], isOfApplication ? { framework: router.framework } : behind(router));
  if (!registrar.startsWith('before_')) return;
  const guards = [...guardsOfDecorators(tracer, hook), ...guardsAmong(tracer, hook)];
  if (guards.length === 0) return;
  const spared = pagesRedirectedTo(hook, tracer);
  for (const { id } of routers)
    tracer.emit<MiddlewareFinding>({
      kind: 'middleware',
      router: id,
      prefix: '',
      names: [],
      guards,
      spared,
      isOfApplication,
    });
}

/** The page to which a hook sends those that it refuses has to be open to them. */
function pagesRedirectedTo(hook: FunctionValue, tracer: Tracer): string[] {
  const calls = callsIn(tracer, hook);
  if (!calls.some(({ name }) => name === 'redirect')) return [];
  const names = calls.flatMap((it) => (it.name === 'url_for' ? (plainText(it.at(0)) ?? []) : []));
  return names.map((name) => name.replace(/^\./, ''));
}
