import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('job libraries', () => {
  const box = useSandbox();

  it("take Inngest's triggers from the options or from after them", async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('inngest'),
      'kiln.ts': `
        import { cron, eventType, Inngest } from 'inngest';

        const inngest = new Inngest({ id: 'kiln' });
        const cooled = eventType('kiln/cooled');
        function log() {}

        inngest.createFunction({ id: 'a' }, [{ event: 'kiln/lit' }], log);
        inngest.createFunction({ id: 'b', triggers: [{ event: 'kiln/hot' }, cooled] }, log);
        inngest.createFunction({ id: 'sweep', triggers: cron('0 4 * * *') }, log);

        export const light = () => inngest.send([{ name: 'kiln/lit' }]);
        export const cool = () => inngest.send(cooled.create({}));
        export const heat = ({ step }) => step.sendEvent('tell', { name: 'kiln/hot' });
      `,
    });
    assert.deepEqual(await ask.entries('job'), ['sweep']);
    assert.deepEqual(await ask.callers('event:kiln/lit'), ['kiln.ts:11']);
    assert.deepEqual(await ask.callers('event:kiln/cooled'), ['kiln.ts:12']);
    assert.deepEqual(await ask.callers('event:kiln/hot'), ['kiln.ts:13']);
  });

  it("take the jobs of a list, and the children of BullMQ's flow", async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('bullmq'),
      'kiln.ts': `
        import { FlowProducer, Worker } from 'bullmq';

        new Worker('glaze', () => {});

        export const order = () => new FlowProducer().addBulk([{ queueName: 'fire', children: [{ queueName: 'glaze' }] }]);
      `,
    });
    assert.deepEqual(await ask.callers('job:glaze'), ['kiln.ts:5']);
  });

  it("take a task under the project's own decorator, and a schedule that is assigned", async () => {
    const ask = await questionsAbout(box, {
      'requirements.txt': 'celery',
      'kiln.py': `
        from functools import wraps
        from celery import Celery

        app = Celery()
        app.conf.beat_schedule = {"nightly": {"task": "kiln.fire", "schedule": 86400}}

        def timed_task(function):
            @app.task
            @wraps(function)
            def timed():
                return function()
            return timed

        @timed_task
        def fire(): ...

        def order():
            fire.delay()
      `,
    });
    assert.deepEqual(await ask.entries('job'), ['kiln.fire']);
    assert.deepEqual(await ask.callers('job:kiln.fire'), ['kiln.py:1', 'kiln.py:18']);
  });

  it("take Graphile Worker's list of tasks, and a handler before Agenda's options", async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('graphile-worker', 'agenda', 'pg'),
      'schema.sql': 'CREATE TABLE pots (id int);',
      'kiln.ts': `
        import { Agenda } from 'agenda';
        import { makeWorkerUtils, run } from 'graphile-worker';
        import { Pool } from 'pg';

        const smash = () => new Pool().query('DELETE FROM pots');
        const agenda = new Agenda();
        agenda.define('clear', smash, { concurrency: 1 });
        run({ taskList: { smash } });

        export const clear = () => agenda.create('clear').save();
        export const drop = async () => (await makeWorkerUtils({})).addJob('smash');
      `,
    });
    for (const sender of ['kiln.ts#clear', 'drop']) assert.deepEqual(await ask.tablesReached(sender), ['write pots']);
  });

  it('find a queue in a cache and in a singleton', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('bullmq'),
      'kiln.ts': `
        import { Queue, Worker } from 'bullmq';

        const queues = new Map();
        function queueFor(name) {
          if (!queues.has(name)) queues.set(name, new Queue(name));
          return queues.get(name);
        }
        class Firing {
          private static queue: Queue | null = null;
          static get() {
            Firing.queue ??= new Queue('fire');
            return Firing.queue;
          }
        }
        for (const name of ['glaze', 'fire']) new Worker(name, async () => {});

        export const glaze = () => queueFor('glaze').add('pot', {});
        export const fire = () => Firing.get().add('pot', {});
      `,
    });
    assert.deepEqual(await ask.callers('job:glaze'), ['kiln.ts:17']);
    assert.deepEqual(await ask.callers('job:fire'), ['kiln.ts:18']);
  });

  it('say so when a trace ends at a job whose handler is not known', async () => {
    const { engine } = await questionsAbout(box, {
      'package.json': manifest('bullmq'),
      'kiln.ts': `
        import { Queue, Worker } from 'bullmq';

        new Worker('fire', process.argv[2]);
        export const light = () => new Queue('fire').add('pot', {});
      `,
    });
    const { blindSpots } = await engine.run('trace', { target: 'light' });
    assert.match(blindSpots[0].message, /^The handler of fire is not known/);
  });
});
