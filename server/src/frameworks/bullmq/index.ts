import { frameworkOfRules } from '../shared/rules/observer';

/** The queue is the job. The name that `add` takes only labels one run of it. */
export const bullmq = frameworkOfRules({ name: 'bullmq', language: 'javascript' }, [
  { call: 'bullmq#Worker', handles: { kind: 'job', name: '$1', handler: '$2' } },
  { call: 'bullmq#Queue.add', sends: { kind: 'job', name: '$receiver' } },
  { call: 'bullmq#Queue.addBulk', sends: { kind: 'job', name: '$receiver' } },
  { call: 'bullmq#Queue.upsertJobScheduler', sends: { kind: 'job', name: '$receiver' } },
  { call: 'bullmq#FlowProducer.add', sends: { kind: 'job', name: '$1.queueName' } },
]);
