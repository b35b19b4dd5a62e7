import { type Call, type Evaluator, is, keysOf, known, plainText, symbolOf, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import type { NestRoute } from '../nest/findings';
import { guardsOfMethod } from '../nest/guards';
import { decoratorCallsOf } from '../shared/functions';
import { guardsAmong, guardsAround } from '../shared/guards/layers';
import { addRequest } from '../shared/requests/findings';
import { handlerOf } from '../shared/routing/handlers';
import { nodeRoutersOf } from '../shared/routing/node-routers';
import { fromColonSyntax } from '../shared/routing/patterns';
import { addEndpoints, type Router } from '../shared/routing/routers';
import { firstCallOf, option } from '../shared/values';

const MAX_NESTING = 6;
const SERVES_FROM_ROOT = /^(registerRouter|createNextRouter|create(Fetch|Next|Lambda)Handler|fetchRequestHandler)$/;
const NEST_HANDLER = /^TsRest(Handler)?$/;
const CLIENT_CALL = /^init(?:Query)?(?:Client|TsrReactQuery)\(\)\.([\w.]+?)(?:\.(?:use\w+|query|mutat(?:e|ion)))?$/;

interface Operation {
  keys: string[];
  method: string;
  path: string;
}

/** The paths stand in a contract, which the server implements and the client calls by its keys. */
export const tsRest: Framework = {
  name: 'ts-rest',
  language: 'javascript',
  packages: [/^@ts-rest\//],

  onClass(controller, tracer) {
    const { file, facts, closure } = controller;
    for (const member of facts.members) {
      const decorator = decoratorCallsOf(tracer, member.decorators, closure).find(({ name }) =>
        NEST_HANDLER.test(name ?? ''),
      );
      for (const { method, path } of decorator
        ? operationsOf(tracer.evaluator, partOf(tracer.evaluator, decorator.at(0)))
        : []) {
        tracer.emit<NestRoute>({
          kind: 'nest-route',
          controller: symbolOf(controller) ?? '',
          method,
          path,
          handler: member.symbol && file.idOf(member.symbol),
          middleware: [],
          ...guardsOfMethod(tracer, controller, member, closure),
          at: tracer.locate(file, member.line),
        });
      }
    }
  },

  onCall(call, tracer) {
    const callee = known(call.callee);
    if (!is(callee, 'external') || !callee.package.startsWith('@ts-rest/')) return;
    const called = CLIENT_CALL.exec(callee.path)?.[1];
    const client = firstCallOf(callee);
    if (called !== undefined && client) {
      const operation = operationsOf(call.evaluator, client.at(0)).find(({ keys }) => keys.join('.') === called);
      const base = option(call.evaluator, client.at(1), 'baseUrl');
      if (operation) addRequest(tracer, call, { url: operation.path, method: operation.method, base });
    } else if (callee.name === 'createExpressEndpoints') {
      for (const router of nodeRoutersOf(call.at(2), tracer)) implement(call, router, '', call.args, tracer);
    } else if (SERVES_FROM_ROOT.test(callee.name ?? '')) {
      const named = ['contract', 'router'].map((it) => option(call.evaluator, call.at(0), it));
      const given = callee.name === 'fetchRequestHandler' ? named : call.args;
      const root = { id: tracer.identify(call), framework: 'ts-rest', base: '', isRoot: true };
      implement(call, root, callee.name === 'createNextRouter' ? '/api' : '', given, tracer);
    }
  },
};

/** `router(object)` and `router(contract, object)` stand for the object. */
function contentOf(value: Value | undefined): Value {
  const present = known(value ?? null);
  if (!is(present, 'external') || !present.call) return present;
  return known(present.call.at(present.package === '@ts-rest/core' ? 0 : 1) ?? null);
}

/** `contract.posts.create`, as the contract has written it. */
function partOf(evaluator: Evaluator, value: Value | undefined): Value | undefined {
  const isMember = is(value, 'external') && value.name !== undefined && value.parent && !value.call;
  return isMember ? evaluator.member(contentOf(partOf(evaluator, value.parent)), value.name ?? '') : value;
}

function operationsOf(evaluator: Evaluator, contract: Value | undefined, keys: string[] = [], outer = ''): Operation[] {
  const content = contentOf(contract);
  const [method, path] = ['method', 'path'].map((it) => plainText(option(evaluator, content, it)));
  if (method && path) return [{ keys, method, path: fromColonSyntax(outer + path) }];
  const own = is(contract, 'external') ? plainText(option(evaluator, contract.call?.at(1), 'pathPrefix')) : undefined;
  return (keys.length < MAX_NESTING ? keysOf(evaluator, content) : []).flatMap((key) =>
    operationsOf(evaluator, evaluator.member(content, key), [...keys, key], outer + (own ?? '')),
  );
}

function implement(
  call: Call,
  router: Router,
  prefix: string,
  [contract, implementation]: (Value | undefined)[],
  tracer: Tracer,
): void {
  const { evaluator } = call;
  const shared = guardsAmong(tracer, option(evaluator, call.at(3), 'globalMiddleware'));
  for (const { keys, method, path } of operationsOf(evaluator, contract)) {
    const code = keys.reduce((holder, key) => contentOf(evaluator.member(holder, key)), contentOf(implementation));
    const served = option(evaluator, code, 'handler') ?? code;
    const handler = handlerOf(served);
    const middleware = guardsAmong(tracer, option(evaluator, code, 'middleware'));
    const guards = [...shared, ...middleware, ...guardsAround(tracer, served)];
    addEndpoints(
      tracer,
      call,
      { ...router, framework: 'ts-rest' },
      { methods: [method], paths: [prefix + path], handler, guards },
    );
  }
}
