import { frameworkOfRules } from '../shared/rules/observer';
import { graphileWorker } from './graphile-worker';
import { inngest } from './inngest';
import { ownJobs } from './own-jobs';
import { ownQueues } from './own-queues';
import { strayQueues } from './stray-queues';

/** Queues whose calls name their job outright. */
export const jobQueues = [
  frameworkOfRules({ name: 'bull', language: 'javascript' }, [
    { call: 'bull#process', handles: { kind: 'job', name: '$receiver', handler: '$last' } },
    { call: 'bull#add', sends: { kind: 'job', name: '$receiver' } },
    { call: 'bull#addBulk', sends: { kind: 'job', name: '$receiver' } },
  ]),
  frameworkOfRules({ name: 'pg-boss', language: 'javascript' }, [
    { call: 'pg-boss#work', handles: { kind: 'job', name: '$1', handler: '$last' } },
    ...['send', 'sendAfter', 'sendThrottled', 'sendDebounced', 'schedule', 'insert', 'upsert'].map((method) => ({
      call: `pg-boss#${method}`,
      sends: { kind: 'job' as const, name: '$1' },
    })),
    { call: 'pg-boss#send', sends: { kind: 'job', name: '$1.name' } },
    { call: 'pg-boss#insert', sends: { kind: 'job', name: '$1.name' } },
  ]),
  frameworkOfRules({ name: 'agenda', language: 'javascript' }, [
    { call: 'agenda#define', handles: { kind: 'job', name: '$1', handler: '$last' } },
    { call: 'agenda#create', sends: { kind: 'job', name: '$1' } },
    { call: 'agenda#nowDebounced', sends: { kind: 'job', name: '$1' } },
    { call: 'agenda#now', sends: { kind: 'job', name: '$1' } },
    { call: 'agenda#schedule', sends: { kind: 'job', name: '$2' } },
    { call: 'agenda#every', sends: { kind: 'job', name: '$2' } },
  ]),
  frameworkOfRules({ name: 'amqplib', language: 'javascript' }, [
    { call: 'amqplib#consume', handles: { kind: 'job', name: '$1', handler: '$2' } },
    { call: 'amqplib#sendToQueue', sends: { kind: 'job', name: '$1' } },
  ]),
  frameworkOfRules({ name: 'trigger.dev', language: 'javascript' }, [
    { call: '@trigger.dev/sdk#task', handles: { kind: 'job', name: '$1.id', handler: '$1.run' } },
    { call: '@trigger.dev/sdk#schemaTask', handles: { kind: 'job', name: '$1.id', handler: '$1.run' } },
    ...['trigger', 'triggerAndWait', 'batchTrigger', 'batchTriggerAndWait'].flatMap((method) => [
      { call: `@trigger.dev/sdk#tasks.${method}`, sends: { kind: 'job' as const, name: '$1' } },
      { call: `@trigger.dev/sdk#batch.${method}`, sends: { kind: 'job' as const, name: '$1.id' } },
      { call: `@trigger.dev/sdk#${method}`, sends: { kind: 'job' as const, name: '$receiver.id' } },
    ]),
  ]),
  frameworkOfRules({ name: 'redis', language: 'javascript' }, [
    { call: 'redis#subscribe', handles: { kind: 'event', name: '$1', handler: '$2' } },
    { call: 'redis#publish', sends: { kind: 'event', name: '$1' } },
    // Its listener is added apart, for all channels.
    { call: 'ioredis#subscribe', handles: { kind: 'event', name: '$1', handler: '$listener' } },
    { call: 'ioredis#publish', sends: { kind: 'event', name: '$1' } },
  ]),
  inngest,
  ...graphileWorker,
  ownJobs,
  ownQueues,
  strayQueues,
];
