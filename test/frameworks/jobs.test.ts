import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('jobs', () => {
  const box = useSandbox();

  it("go by Celery's names, from the package's root", async () => {
    const ask = await questionsAbout(box, {
      'requirements.txt': 'celery',
      'backend/library/__init__.py': '',
      'backend/library/tasks.py': `
        from celery import Celery

        app = Celery()

        @app.task(bind=True)
        def remind(self, loan): ...

        @app.task(name="fines")
        def charge(loan): ...
      `,
      'backend/library/loans.py': `
        from library import tasks

        def expire(loan):
            tasks.remind.apply_async((loan,))
            tasks.charge.s(loan).delay()
            tasks.charge(loan)
      `,
    });
    assert.deepEqual(await ask.entries('job'), ['fines', 'library.tasks.remind']);
    assert.deepEqual(await ask.callers('job:library.tasks.remind'), ['backend/library/loans.py:4']);
    assert.deepEqual(await ask.callers('job:fines'), ['backend/library/loans.py:5']);
  });

  it('are made of any function that RQ is given', async () => {
    const ask = await questionsAbout(box, {
      'requirements.txt': 'django-rq',
      'covers.py': 'def resize(book): ...',
      'books.py': `
        import django_rq
        from covers import resize

        def add(book):
            django_rq.get_queue("low").enqueue_in(60, resize, book)
      `,
    });
    assert.deepEqual(await ask.callers('job:covers.resize'), ['books.py:5']);
  });

  it('are found in Bull, pg-boss and schedules', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('bull', 'pg-boss', 'node-cron'),
      'jobs.js': `
        import Queue from 'bull';
        import cron from 'node-cron';
        import PgBoss from 'pg-boss';

        const covers = new Queue('covers');
        const boss = new PgBoss();
        const options = { batchSize: 5 };

        function remind() {}
        function purge() {}

        covers.process(4, async (job) => job.data);
        boss.work('reminders', options, remind);
        cron.schedule('0 0 * * *', purge);

        export const addBook = () => covers.add({ id: 1 });
        export const expire = () => boss.sendAfter('reminders', {}, {}, 60);
      `,
    });
    assert.deepEqual(await ask.entries('job'), ['covers', 'purge', 'reminders']);
    assert.deepEqual(await ask.callers('job:covers'), ['jobs.js:16']);
    assert.deepEqual(await ask.callers('job:reminders'), ['jobs.js:17']);
  });

  it('reach a NestJS processor from the queue that is injected under its name', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('@nestjs/bull', 'bull'),
      'loans.ts': `
        import { InjectQueue, Process, Processor } from '@nestjs/bull';
        import type { Queue } from 'bull';

        const FINES = 'fines';

        @Processor({ name: FINES })
        export class Fines {
          @Process('charge')
          charge() {}
        }

        export class Loans {
          @InjectQueue(FINES) private fines: Queue;

          expire() {
            return this.fines.add('charge');
          }
        }
      `,
    });
    assert.deepEqual(await ask.callers('job:fines'), ['loans.ts:16']);
  });
});

describe('events', () => {
  const box = useSandbox();

  it('keep to their own emitter, also behind a wrapper', async () => {
    const ask = await questionsAbout(box, {
      'bus.js': `
        import EventEmitter from 'events';

        const bus = new EventEmitter();
        const progress = new EventEmitter();
        const publish = (name) => bus.emit(name);

        bus.on('returned', () => {}).on('error', () => {});

        export const giveBack = () => publish('returned');
        export const report = () => progress.emit('returned');
      `,
    });
    assert.deepEqual(await ask.entries('event'), ['returned']);
    assert.deepEqual(await ask.callers('event:returned'), ['bus.js:9']);
  });

  it('cross a socket in one direction', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('socket.io', 'socket.io-client'),
      'server.js': `
        import { Server } from 'socket.io';

        new Server().on('connection', (socket) => {
          socket.on('typing', () => socket.broadcast.emit('typing'));
        });
      `,
      'client.js': `
        import { io } from 'socket.io-client';

        export const type = () => io().emit('typing');
      `,
    });
    assert.deepEqual(await ask.callers('event:typing'), ['client.js:3']);
  });

  it("go by a signal's variable", async () => {
    const ask = await questionsAbout(box, {
      'requirements.txt': 'django',
      'loans.py': `
        import django.dispatch
        from django.db.models.signals import post_save

        returned = django.dispatch.Signal()

        def restock(sender, **kwargs): ...

        returned.connect(restock)
        post_save.connect(restock)

        def give_back(loan):
            returned.send_robust(loan)
      `,
    });
    assert.deepEqual(await ask.entries('event'), ['post_save', 'returned']);
    assert.deepEqual(await ask.callers('event:returned'), ['loans.py:12']);
  });

  it("tie a Kafka topic's producer to its consumer", async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('kafkajs'),
      'topics.js': `
        import { Kafka } from 'kafkajs';

        const kafka = new Kafka({});
        const consumer = kafka.consumer({});

        function restock() {}

        consumer.subscribe({ topics: ['returns', 'losses'] });
        consumer.run({ eachBatch: restock });

        export const giveBack = () => kafka.producer().send({ topic: 'returns' });
      `,
    });
    assert.deepEqual(await ask.entries('event'), ['losses', 'returns']);
    assert.deepEqual(await ask.callers('event:returns'), ['topics.js:11']);
    assert.ok((await ask.engine.run('impact', { target: 'restock' })).entries.some(({ name }) => name === 'losses'));
  });
});
