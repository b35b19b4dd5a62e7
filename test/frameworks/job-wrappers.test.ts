import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const LIBRARIES = {
  bullmq: {
    setup: "import { Queue, Worker } from 'bullmq';",
    send: (name) => `new Queue(${name}).add('run', {})`,
    handle: (name, handler) => `new Worker(${name}, ${handler})`,
  },
  'pg-boss': {
    setup: "import PgBoss from 'pg-boss';\nconst boss = new PgBoss('');",
    send: (name) => `boss.send(${name}, {})`,
    handle: (name, handler) => `boss.work(${name}, ${handler})`,
  },
  redis: {
    setup: "import { createClient } from 'redis';\nconst redis = createClient();",
    send: (name) => `redis.publish(${name}, '')`,
    handle: (name, handler) => `redis.subscribe(${name}, ${handler})`,
  },
};

const TABLES = ['factory', 'constructed', 'subclass', 'staged'];

const application = (from, { setup, send, handle }) => ({
  'package.json': manifest('express', 'pg', from),
  'schema.sql': TABLES.map((name) => `create table ${name} (id int);`).join('\n'),
  'app.ts': `
    import express from 'express';
    import { Pool } from 'pg';
    ${setup}

    const db = new Pool();

    function define(name, handler) {
      ${handle('name', 'handler')};
      return { run: () => ${send('name')} };
    }
    const byFactory = define('factory', () => db.query('DELETE FROM factory'));

    class Channel {
      constructor(private name) {}
      take(handler) {
        ${handle('this.name', 'handler')};
      }
      put() {
        ${send('this.name')};
      }
    }
    const constructed = new Channel('constructed');
    const clearConstructed = () => db.query('DELETE FROM constructed');
    constructed.take(clearConstructed);

    class Sweeper extends Channel {
      constructor() {
        super('subclass');
      }
    }
    const clearSubclass = () => db.query('DELETE FROM subclass');
    new Sweeper().take(clearSubclass);

    const STAGED = \`\${process.env.STAGE}-sweep\`;
    const clearStaged = () => db.query('DELETE FROM staged');
    ${handle('STAGED', 'clearStaged')};

    const app = express();
    app.post('/factory', () => byFactory.run());
    app.post('/constructed', () => constructed.put());
    app.post('/subclass', () => new Sweeper().put());
    app.post('/staged', () => ${send('STAGED')});
    app.post('/any', (request) => new Channel(request.query.name).put());
  `,
});

describe('a wrapper that was told its job earlier', () => {
  const box = useSandbox();

  for (const [from, library] of Object.entries(LIBRARIES))
    it(`is followed to ${from}, and is a blind spot where the name is not known`, async () => {
      const { engine, tablesReached } = await questionsAbout(box, application(from, library));
      for (const table of TABLES) assert.deepEqual(await tablesReached(`POST /${table}`), [`write ${table}`]);
      const isComplete = async (path) => (await engine.run('trace', { target: `POST ${path}` })).complete;
      assert.deepEqual([await isComplete('/constructed'), await isComplete('/any')], [true, false]);
      assert.equal((await engine.run('entries', { kind: 'job' })).complete, true);
    });

  for (const [from, { handle }] of Object.entries(LIBRARIES))
    it(`is a blind spot where a handler of ${from} has no known name`, async () => {
      const files = application(from, LIBRARIES[from]);

      const worker = `\nfor (const name of process.argv) ${handle('name', '() => {}')};`;
      const { engine } = await questionsAbout(box, { ...files, 'app.ts': files['app.ts'] + worker });
      const { blindSpots } = await engine.run('entries', {});
      assert.equal(blindSpots.filter(({ message }) => message.includes('decided at run time')).length, 1);
    });
});
