import type { Expr } from '../../model/code-facts';
import { splitSymbolId } from '../../model/ids';
import { declarationOf, type Frame, is, known, symbolOf, type Tracer } from '../api';
import type { Framework } from '../framework';
import { addEntry, addSend } from '../shared/entries/findings';
import { decoratorCallsOf } from '../shared/functions';
import { handlerOf } from '../shared/routing/handlers';

const PACKAGES = /^(django|blinker|flask|celery)$/;

/** Django's and Blinker's signals. Each goes by the variable that holds it. */
export const signals: Framework = {
  name: 'signals',
  language: 'python',
  packages: [PACKAGES],

  onDecorated(receiver, tracer) {
    const { decorators = [] } = receiver.file.scope(receiver.scope);
    const calls = decoratorCallsOf(tracer, decorators, receiver.closure);
    const given = calls.flatMap(({ name, facts }) => (name === 'receiver' ? facts.args.slice(0, 1) : []));
    const connected = [...decorators, ...calls.map(({ facts }) => facts.callee)].map((it) =>
      holderOf(it, /^connect(_via)?$/),
    );
    const listed = given.flatMap((it) => (typeof it === 'object' && it?.kind === 'array' ? it.items : [it]));
    for (const name of [...listed, ...connected].flatMap((it) => signalName(it, receiver.closure, tracer) ?? []))
      addEntry(tracer, undefined, { entry: 'event', name, framework: 'signals', handler: symbolOf(receiver) });
  },

  onCall(call, tracer) {
    const name = signalName(holderOf(call.facts.callee, /^(connect|a?send(_robust)?)$/), call.frame, tracer);
    if (name === undefined) return;
    if (call.name !== 'connect') return addSend(tracer, call, { entry: 'event', name });
    const handler = handlerOf(call.argument('receiver', 0));
    if (handler) addEntry(tracer, call, { entry: 'event', name, framework: 'signals', handler });
  },
};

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
