import type { Expr } from '../../model/code-facts';
import { symbolId } from '../../model/ids';
import { type Call, type Frame, instanceOf, is, known, layersOf, type Tracer } from '../api';
import type { Framework } from '../framework';
import { addEntry, handledNames, addSend } from '../shared/entries/findings';
import { decoratorCallsOf } from '../shared/functions';
import { frameworkOfRules } from '../shared/rules/observer';
import { option, plainTextsIn } from '../shared/values';

const QUEUE_PACKAGE = /^@nestjs\/bull(mq)?$/;

const decorated = frameworkOfRules({ name: 'nest', language: 'javascript' }, [
  { call: '@nestjs/schedule#Cron', handles: { kind: 'job', name: '$2.name' } },
  { call: '@nestjs/schedule#Interval', handles: { kind: 'job' } },
  { call: '@nestjs/schedule#Timeout', handles: { kind: 'job' } },
  { call: '@nestjs/event-emitter#OnEvent', handles: { kind: 'event', name: '$1' } },
  { call: '@nestjs/event-emitter#EventEmitter2.on', handles: { kind: 'event', name: '$1', handler: '$2' } },
  { call: '@nestjs/event-emitter#EventEmitter2.emit', sends: { kind: 'event', name: '$1' } },
  { call: '@nestjs/event-emitter#EventEmitter2.emitAsync', sends: { kind: 'event', name: '$1' } },
  { call: '@nestjs/microservices#EventPattern', handles: { kind: 'event', name: '$1' } },
  { call: '@nestjs/microservices#MessagePattern', handles: { kind: 'event', name: '$1' } },
  { call: '@nestjs/microservices#ClientProxy.emit', sends: { kind: 'event', name: '$1' } },
  { call: '@nestjs/microservices#ClientProxy.send', sends: { kind: 'event', name: '$1' } },
]);

const gateways = frameworkOfRules({ name: 'nest-websockets', language: 'javascript' }, [
  { call: '@nestjs/websockets#SubscribeMessage', handles: { kind: 'event', name: '$1' } },
]);

/** `@Processor` classes, and the queues that `@InjectQueue` hands out. */
const queues: Framework = {
  name: 'nest',
  language: 'javascript',
  packages: [QUEUE_PACKAGE],

  onClass(processor, tracer) {
    const [call] = decoratorsNamed('Processor', tracer, processor.facts.decorators, processor.closure);
    if (!call) return;
    const names = handledNames(tracer, call, 'job', option(call.evaluator, call.at(0), 'name') ?? call.at(0));
    for (const { class: owner, frame } of layersOf(tracer.evaluator, instanceOf(processor))) {
      for (const { name, symbol, decorators } of owner.facts.members) {
        const isHandler = name === 'process' || decoratorsNamed('Process', tracer, decorators, frame).length > 0;
        if (!isHandler || symbol === undefined) continue;
        const handler = symbolId(owner.file.key, symbol);
        for (const queue of names) addEntry(tracer, call, { entry: 'job', name: queue, framework: 'nest', handler });
      }
    }
  },

  onCall(call, tracer) {
    if (!/^(add|addBulk|upsertJobScheduler)$/.test(call.name ?? '')) return;
    for (const name of injectedQueues(call, tracer)) addSend(tracer, call, { entry: 'job', name });
  },
};

function decoratorsNamed(name: string, tracer: Tracer, decorators: readonly Expr[] | undefined, frame: Frame): Call[] {
  return decoratorCallsOf(tracer, decorators, frame).filter(
    ({ callee }) => is(callee, 'external') && callee.name === name && QUEUE_PACKAGE.test(callee.package),
  );
}

/** For `this.queue.add(...)`. */
function injectedQueues({ facts: { callee }, frame, evaluator }: Call, tracer: Tracer): string[] {
  const field = typeof callee === 'object' && callee?.kind === 'member' ? callee.object : null;
  if (typeof field !== 'object' || field?.kind !== 'member') return [];
  const holder = known(evaluator.evaluate(field.object, frame));
  return (is(holder, 'instance') ? [...layersOf(evaluator, holder)] : []).flatMap(({ class: owner }) => {
    const { construct, members } = owner.facts;
    const parameters = construct === undefined ? [] : owner.file.scope(construct).parameters;
    const decorators = [...parameters, ...members].flatMap((it) => (it.name === field.name && it.decorators) || []);
    return decoratorsNamed('InjectQueue', tracer, decorators, owner.closure).flatMap((it) => plainTextsIn(it.at(0)));
  });
}

export const nestMessages = [decorated, gateways, queues];
