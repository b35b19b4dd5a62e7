import { type ExternalValue, type FunctionValue, is, known, plainText, type Tracer } from '../api';
import { callsIn, decoratorCallsOf, scopesWithin } from '../shared/functions';
import { writtenName } from '../shared/routing/handlers';
import { keyword } from '../shared/routing/python-routers';
import { externalsOf } from '../shared/tables/reading/values';

export const PACKAGES = /^(celery|dramatiq|huey|taskiq|procrastinate|rq|django[-_](rq|q2?|tasks)|django)$/;
const TASK_DECORATOR = /^(shared_task|(db_)?(periodic_)?task|actor|job)$/;

export function isTaskDecorator(value: ExternalValue): boolean {
  return PACKAGES.test(value.package) && TASK_DECORATOR.test((value.call ? value.parent : value)?.name ?? '');
}

export function taskOf(target: FunctionValue, tracer: Tracer): { name: string; framework: string } | undefined {
  const { decorators, owner } = target.file.scope(target.scope);
  for (const decorator of decorators ?? []) {
    const value = known(tracer.evaluator.evaluate(decorator, target.closure));
    const library = is(value, 'function') ? taskDecoratorIn(value, tracer) : externalsOf(value).find(isTaskDecorator);
    if (!library) continue;
    const [call] = is(value, 'function') ? decoratorCallsOf(tracer, [decorator], target.closure) : [library.call];
    const given = call && plainText(keyword(call, 'name') ?? keyword(call, 'actor_name'));
    const framework = library.package;
    return { framework, name: given ?? (framework === 'dramatiq' ? owner : dottedName(target, tracer)) };
  }
  return undefined;
}

/** The library's decorator that one of the project's own applies, by a call or to the function that it puts around. */
function taskDecoratorIn(decorator: FunctionValue, tracer: Tracer): ExternalValue | undefined {
  const { file, scope, closure } = decorator;
  return tracer.remember(`task decorator ${file.key} ${scope}`, () => {
    const written = scopesWithin(file, scope).flatMap((it) => file.scope(it).decorators ?? []);
    const called = callsIn(tracer, decorator).flatMap((it) => (TASK_DECORATOR.test(it.name ?? '') ? [it.callee] : []));
    return [...called, ...tracer.evaluateAll(written, closure)].flatMap(externalsOf).find(isTaskDecorator);
  });
}

/** Under `@wraps`, a function takes the name of the one that it is put around. */
export function standsForAnother(wrapper: FunctionValue): boolean {
  const { decorators = [] } = wrapper.file.scope(wrapper.scope);
  return decorators.some((it) => /(^|\.)wraps$/.test(writtenName(wrapper, it) ?? ''));
}

/** From the outermost folder that is a package. Without one, from the root or its `src`. */
export function dottedName({ file, scope }: FunctionValue, tracer: Tracer): string {
  const parts = file.path.replace(/(\/__init__)?\.py$/, '').split('/');
  const isPackage = (_: string, at: number): boolean =>
    tracer.hasFile(file.repo, `${parts.slice(0, at + 1).join('/')}/__init__.py`);
  const outermost = parts.findIndex(isPackage);
  return [...parts.slice(outermost < 0 ? parts.indexOf('src') + 1 : outermost), file.scope(scope).owner].join('.');
}
