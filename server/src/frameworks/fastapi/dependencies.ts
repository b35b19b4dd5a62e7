import type { Guard } from '../../model/surface';
import {
  arrayOf,
  type Call,
  type ClassValue,
  definitionOf,
  type Evaluator,
  type Frame,
  type FunctionValue,
  instanceOf,
  is,
  known,
  layersOf,
  optionsOf,
  returnTypeOf,
  type Tracer,
  UNKNOWN,
  type Value,
} from '../api';
import { annotationsOf } from '../shared/annotations';
import { underOneName } from '../shared/guards/describe';
import { guardsOfHandler } from '../shared/guards/judge';
import { guardsWritten } from '../shared/guards/layers';
import { namesIn } from '../shared/routing/handlers';
import { codeRunBy } from '../shared/routing/own-middleware';
import { addRequestHooks } from '../shared/routing/request-hooks';
import { keyword } from '../shared/routing/python-routers';
import { callNamed, flattened, plainTextsIn } from '../shared/values';

/** What the `dependencies` of a router, a route or a mount put before it. */
export function dependenciesOfCall(call: Call, tracer: Tracer): { middleware: string[]; guards: Guard[] } {
  const given = dependenciesGivenTo(call);
  return { middleware: dependenciesOf(given), guards: guardsOfDependencies(tracer, given) };
}

/** The `dependencies` of an application, a router or a mount run for all that is below it. */
export function addSharedDependencies(call: Call, tracer: Tracer): void {
  for (const dependency of flattened(dependenciesGivenTo(call))) {
    const code = callNamed(dependency, 'Depends', 'Security')?.at(0);
    for (const listedAs of namesIn(code)) addRequestHooks(tracer, [code], { framework: 'fastapi', listedAs });
  }
}

/** A call's `dependencies`. A variable among them is often annotated with the type that it injects, which is not its own. */
function dependenciesGivenTo(call: Call): Value | undefined {
  const { evaluator, facts, frame } = call;
  const [, written] = facts.keywords?.find(([name]) => name === 'dependencies') ?? [];
  if (typeof written !== 'object' || written?.kind !== 'array') return keyword(call, 'dependencies');
  const definitions = written.items.map((item) => definitionOf(evaluator, item, frame));
  return arrayOf(definitions.map((it) => evaluator.evaluate(it.expr, it.frame)));
}

/** The names inside `Depends(...)`. */
function dependenciesOf(value: Value | undefined): string[] {
  return flattened(value).flatMap((it) =>
    is(it, 'external') && /^(Depends|Security)$/.test(it.parent?.name ?? '') ? namesIn(it.call?.at(0)) : [],
  );
}

export function parameterDependencies(handler: FunctionValue, tracer: Tracer): string[] {
  const defaults = handler.file.scope(handler.scope).parameters.flatMap((parameter) => parameter.default ?? []);
  return tracer.evaluateAll(defaults, handler.closure).flatMap(dependenciesOf);
}

/** What a route's own dependencies run, also those behind an alias, which its handler does not name. */
export function codeOfDependencies(tracer: Tracer, route: Call, handler: FunctionValue): string[] {
  const dependencies = [...flattened(dependenciesGivenTo(route)), ...declaredByParameters(tracer, handler)];
  return codeRunBy(
    tracer.evaluator,
    dependencies.map((it) => callNamed(it, 'Depends', 'Security')?.at(0)),
  );
}

/** What `user=Depends(current_user)` is, where no type says so. */
export function injectedValue(
  { evaluator, frame }: { evaluator: Evaluator; frame: Frame },
  index: number,
): Value | undefined {
  const { type, default: given } = frame.file.scope(frame.scope).parameters[index] ?? {};
  if (type !== undefined || typeof given !== 'object' || given?.kind !== 'call') return undefined;
  const dependency = callNamed(evaluator.evaluate(given, frame), 'Depends', 'Security')?.at(0);
  if (dependency === undefined) return undefined;
  const value = known(returnTypeOf(evaluator, dependency));
  if (optionsOf(value).some((it) => is(it, 'instance'))) return value;
  // Left to its default, the parameter would pass for the library's own object, on which no call is missed.
  return is(value, 'external') ? undefined : UNKNOWN;
}

const MAX_NESTING = 4;

/** The guards among a list of `Depends(...)`. A dependency is one if it can refuse, or has one of its own that can. */
function guardsOfDependencies(tracer: Tracer, dependencies: Value | undefined, depth = 0): Guard[] {
  return flattened(dependencies).flatMap((dependency) => {
    const call = callNamed(dependency, 'Depends', 'Security');
    if (!call || depth > MAX_NESTING) return [];
    const own = guardsWritten(tracer, call.facts.args.slice(0, 1), call.frame);
    const target = known(call.at(0) ?? null);
    if (is(target, 'class')) return guardsOfConstructor(tracer, target, depth);
    const code = is(target, 'instance') ? tracer.evaluator.ownMember(target, '__call__') : target;
    const nested = is(code, 'function') ? guardsOfParameters(tracer, code, depth + 1) : [];
    const args = plainTextsIn(call.argument('scopes'));
    const scopes: Guard[] = args.length > 0 ? [{ name: 'scopes', args, isUnlisted: true }] : [];
    return [...own, ...underOneName(own.length === 0 ? namesIn(target)[0] : undefined, nested), ...scopes];
  });
}

/** A class as a dependency is made anew for each request. */
function guardsOfConstructor(tracer: Tracer, made: ClassValue, depth: number): Guard[] {
  const constructor = tracer.evaluator.ownMember(instanceOf(made), '__init__');
  if (!is(constructor, 'function')) {
    const fields = declaredByFields(tracer, made).flatMap((it) => guardsOfDependencies(tracer, it, depth + 1));
    return underOneName(made.facts.name, fields);
  }
  return underOneName(made.facts.name, [
    ...guardsOfHandler(tracer, constructor),
    ...guardsOfParameters(tracer, constructor, depth + 1),
  ]);
}

/** Those of a function's parameters and, in a class-based controller, of its class's attributes. */
export function guardsOfParameters(tracer: Tracer, target: FunctionValue, depth = 0): Guard[] {
  const { file, scope, closure } = target;
  const { evaluator } = tracer;
  const { parameters, self } = file.scope(scope);
  const ofClass = self && 'class' in self ? declaredByFields(tracer, evaluator.classAt(closure, self.class)) : [];
  const declared = [...declaredByParameters(tracer, target), ...ofClass];
  // `Depends()` stands for the parameter's own type.
  const byType = parameters.flatMap(({ type = null, default: given = null }) => {
    const dependencies = [evaluator.evaluate(given, closure), ...annotationsOf(tracer.evaluator, type, closure)];
    const isImplied =
      depth <= MAX_NESTING && dependencies.some((it) => callNamed(it, 'Depends')?.facts.args.length === 0);
    const made = isImplied ? known(evaluator.evaluate(type, closure)) : null;
    return is(made, 'instance') ? guardsOfConstructor(tracer, made.class, depth) : [];
  });
  return [...declared.flatMap((it) => guardsOfDependencies(tracer, it, depth)), ...byType];
}

/** The attributes of a controller, or the fields of a dataclass. */
function declaredByFields(tracer: Tracer, holder: ClassValue): Value[] {
  return [...layersOf(tracer.evaluator, instanceOf(holder))].flatMap(({ class: owner, frame }) =>
    owner.facts.members
      .filter(({ kind, symbol }) => kind === 'field' && symbol !== undefined)
      .flatMap((it) => [
        ...tracer.evaluateAll([it.value ?? null], frame),
        ...annotationsOf(tracer.evaluator, it.type, frame),
      ]),
  );
}

function declaredByParameters(tracer: Tracer, { file, scope, closure }: FunctionValue): Value[] {
  return file
    .scope(scope)
    .parameters.flatMap((it) => [
      ...tracer.evaluateAll([it.default ?? null], closure),
      ...annotationsOf(tracer.evaluator, it.type, closure),
    ]);
}
