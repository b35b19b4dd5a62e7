import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

/** The list, the package, and a function `declare` that takes a name. */
const SCRIPTS = [
  [
    'tables',
    'mongoose',
    `
      import { model, Schema } from 'mongoose';
      const declare = (name) => model(name, new Schema({ depth: Number }));
    `,
  ],
  [
    'tables',
    'sequelize',
    `
      import { DataTypes, Sequelize } from 'sequelize';
      const db = new Sequelize();
      const declare = (name) => db.define(name, { depth: DataTypes.INTEGER });
    `,
  ],
  [
    'tables',
    'drizzle-orm',
    `
      import { integer, pgTable } from 'drizzle-orm/pg-core';
      const declare = (name) => pgTable(name, { depth: integer() });
    `,
  ],
  [
    'entries',
    'agenda',
    `
      import Agenda from 'agenda';
      const agenda = new Agenda();
      const declare = (name) => agenda.define(name, () => {});
    `,
  ],
  [
    'routes',
    'express',
    `
      import express from 'express';
      const app = express();
      const declare = (verb) => app[verb]('/beds', (req, res) => res.end());
    `,
  ],
];

/** The list, the package, and code whose names only a running program knows. */
const UNKNOWN = [
  [
    'entries',
    'kafkajs',
    `
      import { Kafka } from 'kafkajs';
      new Kafka({}).consumer({}).subscribe({ topic: /^beds/ });
    `,
  ],
  [
    'entries',
    'inngest',
    `
      import { Inngest } from 'inngest';
      new Inngest({}).createFunction({ id: 'sow' }, { event: process.argv[2] }, () => {});
    `,
  ],
  [
    'entries',
    'socket.io',
    `
      import { Server } from 'socket.io';
      new Server().on('connection', (socket) => socket.on(process.argv[2], () => {}));
    `,
  ],
  [
    'entries',
    'graphile-worker',
    `
      import { run } from 'graphile-worker';
      run({ taskDirectory: 'tasks' });
    `,
  ],
  [
    'entries',
    'vue-router',
    `
      import { createRouter } from 'vue-router';
      const pages = import.meta.glob('./pages/*.js', { eager: true });
      createRouter({ routes: Object.values(pages).map((page) => page.default) });
    `,
  ],
  [
    'entries',
    'vue-router',
    `
      import { createRouter } from 'vue-router';
      createRouter({ routes: [] }).addRoute({ path: process.argv[2], component: () => null });
    `,
  ],
  [
    'routes',
    'fastify',
    `
      import fastify from 'fastify';
      import { loadRoutes } from 'plugins';
      for (const route of loadRoutes()) fastify().route(route);
    `,
  ],
  [
    'tables',
    'knex',
    `
      import knex from 'knex';
      knex({}).schema.createTable(process.argv[2], (table) => table.integer('depth'));
    `,
  ],
];

describe('what is declared under a name that is made at run time', () => {
  const box = useSandbox();
  const listed = async (list, files) => {
    const { engine } = await questionsAbout(box, files);
    const { items, blindSpots } = await engine.run(list, {});
    return { count: items.length, isDoubted: blindSpots.some(({ message }) => message.includes('at run time')) };
  };

  for (const [list, from, code] of SCRIPTS)
    it(`is a blind spot with ${from}, unless a caller tells the name`, async () => {
      const naming = (name) => listed(list, { 'package.json': manifest(from), 'app.js': `${code}declare(${name});` });
      assert.deepEqual(await naming("'post'"), { count: 1, isDoubted: false });
      assert.deepEqual(await naming('process.argv[2]'), { count: 0, isDoubted: true });
    });

  for (const [list, from, code] of UNKNOWN)
    it(`is a blind spot of ${list} with ${from}`, async () => {
      assert.equal((await listed(list, { 'package.json': manifest(from), 'app.js': code })).isDoubted, true);
    });

  it('is a blind spot where SQLAlchemy reflects a database', async () => {
    const code = `
      from sqlalchemy import MetaData

      MetaData().reflect()
    `;
    assert.deepEqual(await listed('tables', { 'db.py': code }), { count: 0, isDoubted: true });
  });
});

describe('a Python library that is used in an unusual way', () => {
  const box = useSandbox();

  it('is read through a star import', async () => {
    const { engine } = await questionsAbout(box, {
      'db.py': `
        from sqlalchemy import *

        beds = Table("beds", MetaData(), Column("depth", Integer))
      `,
      'web.py': `
        from math import *
        from flask import *

        app = Flask(__name__)

        @app.route("/beds")
        def beds():
            pass
      `,
    });
    const names = async (list) => (await engine.run(list, {})).items.map(({ name }) => name);
    assert.deepEqual([await names('tables'), await names('entries')], [['beds'], ['GET /beds']]);
  });

  it("makes a job of a function that is handed to Celery's decorator", async () => {
    const { engine } = await questionsAbout(box, {
      'jobs.py': `
        from celery import Celery

        app = Celery()

        def sow():
            pass

        app.task(sow)
        app.task(name="reap")(sow)
      `,
    });
    const { items } = await engine.run('entries', {});
    assert.deepEqual(items.map(({ name }) => name).sort(), ['jobs.sow', 'reap']);
  });
});

describe('what no reader covers', () => {
  const box = useSandbox();

  it('names a server without a router, but not a client', async () => {
    const { engine } = await questionsAbout(box, {
      'server.js': `
        import { createServer } from 'node:http';
        createServer((req, res) => res.end(req.url));
      `,
      'function.js': 'export const handler = async () => ({ statusCode: 200 });',
      'client.js': 'export const reload = () => fetch(location.pathname);',
    });
    const { blindSpots } = await engine.run('routes', {});
    assert.deepEqual(blindSpots.map(({ path }) => path).sort(), ['function.js', 'server.js']);
  });

  it('guesses the routes of an application that is a global variable', async () => {
    const { engine } = await questionsAbout(box, {
      'app.js': "global.app = require('express')();",
      'beds.js': "app.get('/api/beds', (req, res) => res.end());",
    });
    const { items, complete } = await engine.run('entries', {});
    assert.deepEqual([items.map(({ name }) => name), complete], [['GET /api/beds'], false]);
  });

  it("names Firestore, but not Firebase's other parts", async () => {
    const isComplete = async (part) => {
      const { engine } = await questionsAbout(box, { 'app.js': `import 'firebase-admin/${part}';` });
      return (await engine.run('tables', {})).complete;
    };
    assert.deepEqual([await isComplete('auth'), await isComplete('firestore')], [true, false]);
  });
});
