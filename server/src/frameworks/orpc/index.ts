import {
  type Call,
  type Evaluator,
  type ExternalValue,
  is,
  known,
  plainText,
  stepsOf,
  type Tracer,
  UNKNOWN,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { guardsWritten } from '../shared/guards/layers';
import { addRequest } from '../shared/requests/findings';
import { handlerAt } from '../shared/routing/handlers';
import { builderCalls, leastGuarded, proceduresOf } from '../shared/routing/procedures';
import { addEndpoint, type Endpoint } from '../shared/routing/routers';
import { option, textsIn } from '../shared/values';

const CLIENT_CALL =
  /^create(?:ORPCClient|RouterClient|\w*Utils)\(\)\.([\w.]+?)(?:\.(?:call|(?:query|mutation|infinite)Options))?$/;

export const orpc: Framework = {
  name: 'orpc',
  language: 'javascript',
  packages: [/^@orpc\//],
  matchRequest: (routes, _method, name) => routes.filter((it) => it.framework === 'orpc' && it.aliases?.includes(name)),

  onCall(call, tracer) {
    const callee = known(call.callee);
    if (!is(callee, 'external') || !callee.package.startsWith('@orpc/')) return;
    const called = CLIENT_CALL.exec(callee.path)?.[1];
    if (called !== undefined)
      addRequest(tracer, call, { url: called, method: UNKNOWN, protocol: 'orpc', isOptional: true });
    else if (/^(OpenAPI|RPC)Handler\(\)\.handle$/.test(callee.path)) serve(call, callee, tracer);
  },
};

function serve(call: Call, { path: handlerKind, parent }: ExternalValue, tracer: Tracer): void {
  const { evaluator } = call;
  const [prefix = ''] = textsIn(option(evaluator, call.args.at(-1), 'prefix'));
  const endpoints = proceduresOf(evaluator, parent?.call?.at(0)).flatMap(([keys, procedure]): Endpoint | [] => {
    const [resolver] = builderCalls(procedure, 'handler');
    if (!resolver) return [];
    const route = handlerKind.startsWith('OpenAPI') ? routeOf(evaluator, procedure) : undefined;
    const setting = (name: string): string | undefined => plainText(option(evaluator, route, name));
    return {
      framework: 'orpc',
      method: setting('method') ?? 'POST',
      path: prefix + (setting('path')?.replace(/\{\+(\w+)\}/, '{$1*}') ?? `/${keys.join('/')}`),
      at: tracer.locate(resolver.file, resolver.facts.line),
      handler: handlerAt(resolver, 0),
      middleware: [],
      guards: builderCalls(procedure, 'use').flatMap((use) => guardsWritten(tracer, use.facts.args, use.frame)),
      aliases: [keys.join('.')],
    };
  });
  for (const endpoint of leastGuarded(endpoints)) addEndpoint(tracer, endpoint);
}

/** A procedure's own `route(...)`, or that of the part of the contract which it implements. */
function routeOf(evaluator: Evaluator, procedure: ExternalValue): Value | undefined {
  const names = stepsOf(procedure).map(({ name }) => name);
  const keys = names.filter((name, at) => name !== undefined && names[at + 1] !== undefined).join();
  const parts = proceduresOf(evaluator, builderCalls(procedure, 'implement')[0]?.at(0));
  const part = parts.find(([path]) => path.join() === keys)?.[1];
  return builderCalls(part ?? procedure, 'route')
    .at(-1)
    ?.at(0);
}
