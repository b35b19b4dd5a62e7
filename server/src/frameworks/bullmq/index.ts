import { frameworkOfRules } from '../shared/rules/observer';

/** The queue is the job. The name that `add` takes only labels one run of it. */
export const bullmq = frameworkOfRules({ name: 'bullmq', language: 'javascript' }, [
  { call: 'bullmq#Worker', handles: { kind: 'job', name: '$1', handler: '$2' } },
  { call: 'bullmq#Queue.add', sends: { kind: 'job', name: '$receiver' } },
  { call: 'bullmq#Queue.addBulk', sends: { kind: 'job', name: '$receiver' } },
  { call: 'bullmq#Queue.upsertJobScheduler', sends: { kind: 'job', name: '$receiver' } },
  ...['add', 'addBulk'].flatMap((method) =>
    ['$1.queueName', '$1.children.queueName', '$1.children.children.queueName'].map((name) => ({
      call: `bullmq#FlowProducer.${method}`,
      sends: { kind: 'job' as const, name },
    })),
  ),
]);
