import assert from 'node:assert/strict';
import { parseConfig } from '../../server/src/project/config';
import { indexed, manifest } from '../tools/indexed';
import { openInitialized } from '../tools/knowledge';
import { useSandbox, writeFiles } from '../tools/sandbox';

const BUS_RULES = `
rules:
  - { call: src/bus.ts#on, handles: { kind: event, name: $1, handler: $2 } }
  - { call: src/bus.ts#publish, sends: { kind: event, name: $1 } }
  - { call: acme-db#insertInto, writes: $1 }
`;

const SHOP = {
  'package.json': manifest('express', 'acme-db'),
  'ai-context.yaml': BUS_RULES,
  'schema.sql': 'create table receipts (id int);',
  'src/bus.ts': `
    export function on(topic: string, listener: () => void) {}
    export function publish(topic: string) {}
  `,
  'src/receipts.ts': `
    import { insertInto } from 'acme-db';
    import { on } from './bus';

    function writeReceipt() {
      insertInto('receipts');
    }

    on('order.paid', writeReceipt);
  `,
  'src/app.ts': `
    import express from 'express';
    import { publish } from './bus';

    const announce = (what: string) => publish(\`order.\${what}\`);

    function pay() {
      announce('paid');
    }

    express().post('/payments', pay);
  `,
};

const namesOf = (entries) => entries.map(({ kind, name }) => `${kind} ${name}`).sort();

describe("a project's rules", () => {
  const box = useSandbox();

  it('lead a trace through an event, also one that a wrapper sends', async () => {
    const { items } = await (await indexed(box, SHOP)).run('trace', { target: 'POST /payments' });
    assert.deepEqual(
      items.map(({ access, steps }) => [access, ...steps.map(({ name }) => name)]),
      [['write', 'POST /payments', 'pay', 'order.paid', 'writeReceipt', 'receipts']],
    );
  });

  it('name the entries that a change reaches', async () => {
    const { entries } = await (await indexed(box, SHOP)).run('impact', { target: 'writeReceipt' });
    assert.deepEqual(namesOf(entries), ['event order.paid', 'route POST /payments']);
  });

  it('take effect as soon as they are edited', async () => {
    const engine = await indexed(box, SHOP);
    writeFiles(engine.project.root, { 'ai-context.yaml': BUS_RULES.replaceAll('event', 'job') });
    assert.deepEqual(namesOf((await engine.run('entries', {})).items), ['job order.paid', 'route POST /payments']);
  });

  it('are named by Doctor where they match no call', async () => {
    const engine = await indexed(box, SHOP);
    const check = async () => (await engine.run('doctor', {})).checks.find(({ id }) => id === 'rules');
    assert.equal((await check()).status, 'ok');
    writeFiles(engine.project.root, { 'ai-context.yaml': BUS_RULES.replace('#publish', '#publsh') });
    const { status, message } = await check();
    assert.equal(status, 'warn');
    assert.match(message, /src\/bus\.ts#publsh \(ai-context\.yaml:4\)/);
  });

  it('read decorators and keyword arguments in Python', async () => {
    const engine = await indexed(box, {
      'ai-context.yaml': `
        rules:
          - { call: acme-jobs#job, handles: { kind: job, name: $name } }
          - { call: jobs/queue.py#enqueue, sends: { kind: job, name: $1 } }
      `,
      'jobs/queue.py': 'def enqueue(name, delay=0): ...',
      'jobs/mail.py': ['from acme_jobs import job', '', '@job(name="mail")', 'def send_mail(): ...'].join('\n'),
      'signup.py': ['from jobs.queue import enqueue', '', 'def sign_up():', '    enqueue(delay=5, name="mail")'].join(
        '\n',
      ),
    });
    const { items } = await engine.run('callers', { target: 'job:mail' });
    assert.deepEqual(
      items.map(({ path, line }) => `${path}:${line}`),
      ['signup.py:4'],
    );
  });

  it('give entries that a claim can rest on', async () => {
    const { record, replace, status } = await openInitialized(box.project(SHOP));
    const id = await record('event:order.paid');
    replace('src/app.ts', '/payments', '/charges');
    assert.equal(await status(id), 'ACTIVE');
    replace('src/receipts.ts', 'order.paid', 'order.settled');
    assert.equal(await status(id), 'STALE');
  });

  for (const [rule, problem] of [
    ['{ call: a.ts#on, handles: { kind: signal, name: $1 } }', /signal/],
    ['{ call: a.ts#on }', /route|handles/],
    ['{ sends: { kind: job, name: $1 } }', /call/],
    ['{ call: a.ts#get, route: { method: GET } }', /path/],
  ] as const) {
    it(`refuse ${rule}, with its line`, async () => {
      await assert.rejects(parseConfig(`rules:\n  - ${rule}`), (error: Error) => {
        assert.match(error.message, /ai-context\.yaml:2/);
        assert.match(error.message, problem);
        return true;
      });
    });
  }
});

describe('BullMQ', () => {
  const box = useSandbox();

  it('has a job for each queue with a worker, called where it is added to', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('bullmq'),
      'queues.ts': `
        import { Queue } from 'bullmq';

        export const MAIL = 'mail';
        export const mailQueue = new Queue(MAIL);
        export const reportQueue = new Queue('reports');
      `,
      'worker.ts': `
        import { Worker } from 'bullmq';
        import { MAIL } from './queues';

        new Worker(MAIL, async (job) => console.log(job.data));
      `,
      'signup.ts': `
        import { mailQueue, reportQueue } from './queues';

        export const welcome = () => mailQueue.add('welcome', {});
        export const report = () => reportQueue.add('mail', {});
      `,
    });
    assert.deepEqual(namesOf((await engine.run('entries', {})).items), ['job mail']);
    assert.deepEqual(
      (await engine.run('callers', { target: 'job:mail' })).items.map(({ name }) => name),
      ['welcome'],
    );
  });
});
