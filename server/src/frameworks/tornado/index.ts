import type { Expr } from '../../model/code-facts';
import type { NodeId } from '../../model/ids';
import type { Guard } from '../../model/surface';
import {
  type Call,
  type ClassValue,
  externalBases,
  is,
  itemsOf,
  known,
  symbolOf,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { functionOf } from '../shared/functions';
import { guardsOfHandler } from '../shared/guards/judge';
import { guardsOfDecorators } from '../shared/guards/layers';
import { type Literal, literalsLike } from '../shared/literals';
import type { EndpointFinding, RouterFinding } from '../shared/routing/findings';
import { fromRegularExpression } from '../shared/routing/patterns';
import { PYTHON_VERBS, viewMethod } from '../shared/routing/python-routers';
import { addEndpoint, httpMethod } from '../shared/routing/routers';
import { callNamed, textsIn } from '../shared/values';

/** A pattern and the class that serves it: `(r"/users/(\d+)", UserHandler)`. */
interface Rule {
  pattern: string;
  handler: ClassValue;
}

/** Each rule is a router of its own, which serves from the root once an application is seen to take it. */
export const tornado: Framework = {
  name: 'tornado',
  language: 'python',
  packages: ['tornado', 'jupyter-server', 'jupyter_server'],

  onFile(tracer) {
    for (const pair of literalsLike(tracer, mayBeRule)) for (const rule of rulesOf(tracer, pair)) addRule(tracer, rule);
  },

  onCall(call, tracer) {
    const { name } = call;
    if (name === 'url' || name === 'URLSpec') for (const rule of rulesOf(tracer, call.result)) addRule(tracer, rule);
    const callee = name === 'Application' || name === '__init__' || name === 'add_handlers' ? known(call.callee) : null;
    if (!is(callee, 'external') || callee.package !== 'tornado') return;
    const position = name === 'add_handlers' ? 1 : call.facts.args.findIndex((it) => !isSelf(it));
    if (mayBeRewritten(call, call.facts.args[position])) return;
    for (const item of itemsOf(call.argument('handlers', position)))
      for (const rule of rulesOf(tracer, item))
        tracer.emit<RouterFinding>({ kind: 'router', id: idOf(rule), isRoot: true });
  },
};

function isSelf(expr: Expr): boolean {
  return typeof expr === 'object' && expr?.kind === 'this';
}

/** A list that an object keeps, or that went through a function, has often been given a prefix in place. */
function mayBeRewritten({ file }: Call, list: Expr | undefined): boolean {
  if (typeof list !== 'object' || list === null) return false;
  return list.kind === 'member'
    ? isSelf(list.object)
    : list.kind === 'call' && file.code.calls[list.index]?.args.length !== 0;
}

function mayBeRule(literal: Literal): boolean {
  const [first, second] = literal.kind === 'array' ? literal.items : [];
  const isName = typeof second === 'number' || (typeof second === 'object' && second?.kind === 'member');
  return isName && !(typeof first === 'object' && first?.kind === 'array');
}

function rulesOf(tracer: Tracer, value: Value): Rule[] {
  const [pattern, handler] = callNamed(value, 'url', 'URLSpec')?.args ?? (is(value, 'array') ? value.items : []);
  if (!is(handler, 'class') || !libraryBaseOf(tracer, handler) || typeof known(pattern ?? null) !== 'string') return [];
  return textsIn(pattern).map((text) => ({ pattern: text, handler }));
}

function libraryBaseOf({ evaluator }: Tracer, handler: ClassValue): string | undefined {
  const bases = externalBases(evaluator, handler).filter((it) => /^(tornado|jupyter_server)$/.test(it.package));
  const names = bases.map(({ parent }) => parent?.name ?? '');
  return names.find((it) => it === 'WebSocketHandler') ?? names.find((it) => it.endsWith('Handler'));
}

function idOf({ pattern, handler }: Rule): string {
  return `${symbolOf(handler)} ${pattern}`;
}

function addRule(tracer: Tracer, rule: Rule): void {
  const { handler: view } = rule;
  const isSocket = libraryBaseOf(tracer, view) === 'WebSocketHandler';
  const methods = isSocket ? ['open', 'on_message'] : PYTHON_VERBS;
  const served = methods.flatMap((name): [string, NodeId][] => {
    const handler = viewMethod(view, name, tracer);
    // A base class answers preflight requests for every path.
    const isPreflight = name === 'options' && !view.facts.members.some((it) => it.name === name);
    return handler && !isPreflight ? [[isSocket ? 'WS' : httpMethod(name), handler]] : [];
  });
  const prepare = functionOf(tracer, viewMethod(view, 'prepare', tracer));
  const shared: Guard[] = prepare ? [...guardsOfDecorators(tracer, prepare), ...guardsOfHandler(tracer, prepare)] : [];
  for (const [method, handler] of served.length > 0 ? served : [['GET', symbolOf(view)] as const]) {
    const code = functionOf(tracer, handler);
    const names = code?.file.scope(code.scope).parameters.flatMap(({ name, rest }) => (rest ? [] : name)) ?? [];
    const path = fromRegularExpression(rule.pattern).replaceAll(
      '{param',
      () => `{${(!isSocket && names.shift()) || 'param'}`,
    );
    const guards = [...shared, ...(code ? guardsOfDecorators(tracer, code) : [])];
    const at = tracer.locate(view.file, view.facts.line);
    const endpoint: Omit<EndpointFinding, 'kind'> = {
      framework: 'tornado',
      router: idOf(rule),
      method,
      path,
      at,
      handler,
      middleware: [],
      guards,
    };
    addEndpoint(tracer, endpoint);
  }
}
