import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';
import { indexedAsWritten } from '../../tools/spellings';

async function guardedBy(box, setUp) {
  const engine = await indexedAsWritten(box, {
    'package.json': manifest('express'),
    'app.js': `
      const express = require('express');

      function signedIn(req, res, next) {
        if (!req.user) return res.sendStatus(401);
        next();
      }

      const api = express.Router();
      api.get('/beds', (req, res) => res.end());
      api.post('/beds', (req, res) => res.end());
      api.get('/beds/:id/notes', (req, res) => res.end());
      api.get('/weather', (req, res) => res.end());

      const app = express();
      ${setUp}
      app.listen(3000);
    `,
  });
  const { items } = await engine.run('routes', {});
  assert.equal(items.length, 4);
  return items.filter(({ guards }) => guards.length > 0).map(({ name }) => name);
}

const MOUNT = "app.use('/api', api);";

describe('middleware for a part of what a mounted router serves', () => {
  const box = useSandbox();

  it('guards the routes below its own prefix', async () =>
    assert.deepEqual(await guardedBy(box, `app.use('/api/beds/:bed', signedIn); ${MOUNT}`), [
      'GET /api/beds/{id}/notes',
    ]));

  it('guards nothing that was mounted before it', async () =>
    assert.deepEqual(await guardedBy(box, `${MOUNT}\napp.use('/api/beds', signedIn);`), []));

  it('guards one method', async () =>
    assert.deepEqual(await guardedBy(box, `app.post('/api/*', signedIn); ${MOUNT}`), ['POST /api/beds']));

  it('guards one path', async () =>
    assert.deepEqual(await guardedBy(box, `app.all('/api/beds', signedIn); ${MOUNT}`), [
      'GET /api/beds',
      'POST /api/beds',
    ]));
});

const REFUSES = {
  express: '(req, res, next) => (req.user ? next() : res.sendStatus(401))',
  hono: "(c, next) => (c.get('user') ? next() : c.text('no', 401))",
  fastify: 'async (request, reply) => { if (!request.user) return reply.code(401).send(); }',
};

async function guardsIn(box, framework, code) {
  const engine = await indexedAsWritten(box, {
    'package.json': manifest(framework),
    'app.js': `
      const signedIn = ${REFUSES[framework]};
      const answer = () => 'ok';
      ${code}
    `,
  });
  const { items } = await engine.run('routes', {});
  return items.map(({ name, guards }) => [name, ...guards].join(' '));
}

describe('the guards that a request passes on its way', () => {
  const box = useSandbox();

  it('include, in Express, those of routers that were mounted earlier under the same path', async () => {
    const routes = await guardsIn(
      box,
      'express',
      `
      const express = require('express');

      const beds = express.Router().use(signedIn).get('/beds', answer);
      const app = express();
      app.get('/api/before', answer);
      app.use('/api', beds);
      app.get('/api/after', answer);
      app.get('/elsewhere', answer);
      `,
    );
    assert.deepEqual(routes, [
      'GET /api/after signedIn',
      'GET /api/beds signedIn',
      'GET /api/before',
      'GET /elsewhere',
    ]);
  });

  it("leave out, in Express, the path that a wildcard's slash follows", async () => {
    const routes = await guardsIn(
      box,
      'express',
      `
      const app = require('express')();
      app.all('/beds/*rest', signedIn);
      app.post('/beds', answer);
      app.post('/beds/:id', answer);
      `,
    );
    assert.deepEqual(routes, ['POST /beds', 'POST /beds/{id} signedIn']);
  });

  it('are, in Hono, only those for that very path and method', async () => {
    const routes = await guardsIn(
      box,
      'hono',
      `
      const { Hono } = require('hono');

      const app = new Hono();
      app.use('/beds', signedIn);
      app.on(['POST'], '/seeds/*', signedIn);
      app.get('/beds', answer);
      app.get('/beds/:id', answer);
      app.get('/seeds/:id', answer);
      app.post('/seeds/:id', answer);
      `,
    );
    assert.deepEqual(routes, ['GET /beds signedIn', 'GET /beds/{id}', 'GET /seeds/{id}', 'POST /seeds/{id} signedIn']);
  });

  it('include, in Fastify, a hook that is added later', async () => {
    const routes = await guardsIn(
      box,
      'fastify',
      `
      const app = require('fastify')();
      app.get('/beds', answer);
      app.addHook('onRequest', signedIn);
      `,
    );
    assert.deepEqual(routes, ['GET /beds signedIn']);
  });
});
