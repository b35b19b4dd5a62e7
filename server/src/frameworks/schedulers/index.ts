import { frameworkOfRules } from '../shared/rules/observer';

/** A schedule without a name goes by its function's. */
export const schedulers = [
  frameworkOfRules({ name: 'cron', language: 'javascript' }, [
    { call: 'node-cron#schedule', handles: { kind: 'job', name: '$3.name', handler: '$2' } },
    { call: 'node-schedule#scheduleJob', handles: { kind: 'job', handler: '$last' } },
    { call: 'croner#Cron', handles: { kind: 'job', handler: '$last' } },
    { call: 'cron#CronJob', handles: { kind: 'job', handler: '$2' } },
    { call: 'cron#CronJob.from', handles: { kind: 'job', name: '$1.name', handler: '$1.onTick' } },
  ]),
  frameworkOfRules({ name: 'apscheduler', language: 'python' }, [
    { call: 'apscheduler#add_job', handles: { kind: 'job', name: '$id', handler: '$1' } },
    { call: 'apscheduler#scheduled_job', handles: { kind: 'job', name: '$id' } },
  ]),
  frameworkOfRules({ name: 'schedule', language: 'python' }, [
    { call: 'schedule#do', handles: { kind: 'job', handler: '$1' } },
    { call: 'schedule#repeat', handles: { kind: 'job' } },
  ]),
];
