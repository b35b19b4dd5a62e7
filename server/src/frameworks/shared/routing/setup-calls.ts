import { IMPORTS } from '../../../model/dependencies';
import { type Call, type CodeFile, is, layersOf, type Tracer, type Value } from '../../api';
import { flattened } from '../values';

const MAX_OPTION_KEYS = 12;

const ROUTING_CALL =
  /^(get|post|put|patch|del|delete|all|use|route|prefix|register\w*|include_router|add_\w+|openapi|on|setGlobalPrefix)$/;

/** Whether a function, or one inside it, calls something that may add a route, or a method of its own that may. */
function hasRoutingCall(file: CodeFile, scope: number): boolean {
  const mayRoute = (index: number): boolean => {
    const callee = file.code.calls[index]?.callee;
    if (typeof callee !== 'object' || callee === null) return false;
    if (callee.kind !== 'member') return callee.kind === 'index';
    return ROUTING_CALL.test(callee.name) || (typeof callee.object === 'object' && callee.object?.kind === 'this');
  };
  return file.scope(scope).calls.some(mayRoute) || file.scopesIn(scope).some((inner) => hasRoutingCall(file, inner));
}

/**
 * Whether a call of the project's own code may set up routes: it is handed a router, or it gives arguments to code
 * that imports the framework.
 */
export function maySetUpRoutes(
  call: Call,
  tracer: Tracer,
  packages: RegExp,
  isRouter: (value: Value) => boolean,
): boolean {
  const importsFramework = (file: CodeFile): boolean =>
    tracer.remember(`${packages.source} ${file.key}`, () => {
      tracer.evaluator.dependOnName(file, IMPORTS);
      return file.code.imports.some(({ specifier }) => packages.test(file.semantics.packageOf(specifier)));
    });
  const { callee, receiver, keywords } = call;
  const hasArguments = call.count > 0 || keywords !== undefined;
  if (is(receiver, 'instance') && receiver.creation && call.frame.caller && receiver === call.frame.self) return true;
  if (
    is(callee, 'function') &&
    (hasArguments || (is(receiver, 'instance') && receiver.creation)) &&
    hasRoutingCall(callee.file, callee.scope) &&
    importsFramework(callee.file)
  )
    return true;
  if (is(callee, 'class') && hasArguments && is(call.result, 'instance')) {
    if ([...layersOf(tracer.evaluator, call.result)].some((layer) => importsFramework(layer.class.file))) return true;
  }
  return [...call.args, keywords ?? null].some((argument) => {
    const keys = is(argument, 'object') ? argument.keys() : [];
    const named =
      keys.length > MAX_OPTION_KEYS ? [] : keys.filter((key) => /app|router|server|api|fastify|instance/i.test(key));
    return [...flattened(argument), ...named.map((key) => tracer.evaluator.member(argument, key))].some(isRouter);
  });
}
