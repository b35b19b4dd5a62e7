import type { Expr } from '../../model/code-facts';
import { type NodeId, splitSymbolId } from '../../model/ids';
import { type Call, declarationOf, type Frame, is, known, symbolOf, type Tracer } from '../api';
import { addModelReceiver } from '../django/hooks';
import type { Framework } from '../framework';
import { addEntry, addSend } from '../shared/entries/findings';
import { decoratorCallsOf, functionOf } from '../shared/functions';
import { handlerOf } from '../shared/routing/handlers';
import { sentRow } from './sent-rows';

const PACKAGES = /^(django|blinker|flask|celery)$/;

/** Django's and Blinker's signals. Each goes by the variable that holds it. */
export const signals: Framework = {
  name: 'signals',
  language: 'python',
  packages: [PACKAGES],

  parameterValue: ({ evaluator, frame }, index) => sentRow(evaluator, frame, index),

  onDecorated(receiver, tracer) {
    const { decorators = [] } = receiver.file.scope(receiver.scope);
    const calls = decoratorCallsOf(tracer, decorators, receiver.closure);
    const handler = symbolOf(receiver);
    const listen = (signal: Expr, registration?: Call): void =>
      addReceiver(tracer, signalName(signal, receiver.closure, tracer), registration, handler);
    for (const call of calls.filter(({ name }) => name === 'receiver')) {
      const [given = null] = call.facts.args;
      for (const signal of typeof given === 'object' && given?.kind === 'array' ? given.items : [given])
        listen(signal, call);
    }
    for (const it of [...decorators, ...calls.map(({ facts }) => facts.callee)])
      listen(holderOf(it, /^connect(_via)?$/));
  },

  onCall(call, tracer) {
    const name = signalName(holderOf(call.facts.callee, /^(connect|a?send(_robust)?)$/), call.frame, tracer);
    if (name === undefined) return;
    if (call.name === 'connect') addReceiver(tracer, name, call, handlerOf(call.argument('receiver', 0)));
    else addSend(tracer, call, { entry: 'event', name });
  },
};

function addReceiver(
  tracer: Tracer,
  name: string | undefined,
  registration: Call | undefined,
  handler: NodeId | undefined,
): void {
  if (name === undefined || handler === undefined) return;
  addEntry(tracer, registration, { entry: 'event', name, framework: 'signals', handler });
  if (registration) addModelReceiver(tracer, name, registration, functionOf(tracer, handler));
}

function holderOf(expr: Expr, method: RegExp): Expr {
  return typeof expr === 'object' && expr?.kind === 'member' && method.test(expr.name) ? expr.object : null;
}

function signalName(expr: Expr, frame: Frame, { evaluator }: Tracer): string | undefined {
  const signal = known(evaluator.evaluate(expr, frame));
  if (!is(signal, 'external')) return undefined;
  if (!signal.call) return /(^|\.)signals\.\w+$/.test(`${signal.module}.${signal.path}`) ? signal.name : undefined;
  const isMade = PACKAGES.test(signal.package) && /^(Model|Named)?Signal$/i.test(signal.parent?.name ?? '');
  return isMade ? splitSymbolId(declarationOf(evaluator, expr, frame) ?? '')?.qualifiedName : undefined;
}
