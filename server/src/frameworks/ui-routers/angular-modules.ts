import { type ClassValue, is, type Tracer, type Value } from '../api';
import { decoratorCallsOf } from '../shared/functions';
import { callNamed, flattened, option } from '../shared/values';

/** What `@NgModule` is told of a class. Undefined for any other class. */
export function moduleOptionsOf(tracer: Tracer, { facts, closure }: ClassValue): Value | undefined {
  return decoratorCallsOf(tracer, facts.decorators, closure)
    .find(({ name }) => name === 'NgModule')
    ?.at(0);
}

/** The routes that a module adds with `RouterModule.forChild`, itself or through the modules that it imports. */
export function childRoutesOf(tracer: Tracer, module: ClassValue, seen = new Set<unknown>()): Value[] {
  if (seen.has(module.facts)) return [];
  seen.add(module.facts);
  const imports = option(tracer.evaluator, moduleOptionsOf(tracer, module), 'imports');
  return flattened(imports).flatMap((it) => {
    if (is(it, 'class')) return childRoutesOf(tracer, it, seen);
    const isOfRouter = is(it, 'external') && it.package === '@angular/router';
    return isOfRouter ? flattened(callNamed(it, 'forChild')?.at(0)) : [];
  });
}
