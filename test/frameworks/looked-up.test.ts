import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('what is looked up at run time', () => {
  const box = useSandbox();

  it("is a job's sender, where the project's own queue is told a known job's name", async () => {
    const { callers } = await questionsAbout(box, {
      'package.json': manifest('bullmq'),
      'jobs.ts': `
        import { Worker } from 'bullmq';

        const queues = {};
        const queueService = { add: (name, data) => queues[name].add('run', data) };
        new Worker('water', async () => {});

        export const water = () => queueService.add('water', {});
      `,
    });
    assert.deepEqual(await callers('job:water'), ['jobs.ts:7?']);
  });

  it('is a blind spot, where a function comes out of a mapping that is not known', async () => {
    const { engine } = await questionsAbout(box, {
      'requirements.txt': 'flask',
      'app.py': `
        from flask import Flask, current_app

        app = Flask(__name__)

        @app.post("/chores")
        def run(kind):
            chore = current_app.extensions.get(kind)
            chore()
      `,
    });
    const { blindSpots } = await engine.run('trace', { target: 'POST /chores' });
    assert.deepEqual(
      blindSpots.map(({ kind, line }) => [kind, line]),
      [['use', 8]],
    );
  });

  it('is known in each round of a loop over keys, or over a map', async () => {
    const { entries } = await questionsAbout(box, {
      'package.json': manifest('express'),
      'app.js': `
        const express = require('express');
        const list = () => express.Router().get('/list', () => {});

        const app = express();
        const byName = { seeds: list(), pots: list() };
        for (const name in byName) app.use('/' + name, byName[name]);
        const byPath = new Map([['/beds', list()], ['/sheds', list()]]);
        for (const [path, router] of byPath) app.use(path, router);
      `,
    });
    assert.deepEqual(await entries(), ['GET /beds/list', 'GET /pots/list', 'GET /seeds/list', 'GET /sheds/list']);
  });

  it('is the GraphQL field that a document in plain text selects, also in a test', async () => {
    const { callers } = await questionsAbout(box, {
      'package.json': manifest('@apollo/server'),
      'server.ts': 'export const resolvers = { Query: { seeds: () => [] } };',
      'page.ts': `
        const query = 'query Seeds { seeds { name } }';
        export const load = () => fetch('/graphql', { body: JSON.stringify({ query }) });
      `,
      'server.test.ts': "it('lists', () => execute('query { seeds { name } }'));",
    });
    assert.deepEqual(await callers('graphql:Query.seeds'), ['page.ts:2', 'server.test.ts:1']);
  });

  it('is a use of a function that a star import gave, where it is passed on, as soon as it is written', async () => {
    const { engine, callers } = await questionsAbout(box, {
      'chores.py': 'def prune():\n    pass\n',
      'plan.py': 'from chores import *\n\ndef plan(tasks):\n    tasks.add_task(water)\n',
    });
    appendFileSync(join(engine.project.root, 'chores.py'), 'def water():\n    pass\n');
    assert.deepEqual(await callers('water'), ['plan.py:4']);
  });

  it("is the table behind one of Sequelize's associations", async () => {
    const { tablesReached, entries } = await questionsAbout(box, {
      'package.json': manifest('koa', '@koa/router', 'sequelize'),
      'app.ts': `
        import Router from '@koa/router';
        import Koa from 'koa';
        import { Sequelize } from 'sequelize';

        const db = new Sequelize('');
        const [Bed, Seed, Label] = [db.define('bed', {}), db.define('seed', {}), db.define('label', {})];
        Bed.hasMany(Seed);
        Seed.belongsTo(Bed);
        Bed.belongsToMany(Label, { through: 'bed_labels', as: 'signs' });

        const router = new Router();
        router.post('/signs', async () => (await Bed.findOne()).addSign(1));
        router.post('/seeds', async () => (await Bed.findOne()).setSeeds([]));
        router.register('/bed', ['PUT'], async () => (await Seed.findOne()).setBed(1));
        router.redirect('/plots', '/bed');
        new Koa().use(router.routes());
      `,
    });
    assert.deepEqual(await entries(), ['ANY /plots', 'POST /seeds', 'POST /signs', 'PUT /bed']);
    assert.deepEqual(await tablesReached('POST /signs'), ['read beds', 'write bed_labels']);
    assert.deepEqual(await tablesReached('POST /seeds'), ['read beds', 'write seeds']);
    assert.deepEqual(await tablesReached('PUT /bed'), ['read seeds', 'write seeds']);
  });
});
