import assert from 'node:assert/strict';
import { entriesOf, indexed, manifest, python } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe('routes that are only likely', () => {
  const box = useSandbox();

  it('are listed as guesses for a router of no known framework, which stays a blind spot', async () => {
    const files = {
      'package.json': manifest('tiny-router', 'old-client'),
      'app.js': `
        import { Router } from 'tiny-router';
        import client from 'old-client';

        function lend(req, res) {}
        new Router().post('/api/loans/:id', lend).get('/hours', lend);
        client.get('/api/weather', (error, body) => {});
      `,
    };
    assert.deepEqual(await entriesOf(box, files), [
      'GET /{?}/hours → lend (inferred)',
      'POST /api/loans/{id} → lend (inferred)',
    ]);
    assert.equal((await (await indexed(box, files, 'again')).run('routes', {})).complete, false);
  });

  it('are read off the decorators of an unknown library', async () => {
    const app = python(`
        from tiny import App

        app = App()

        @app.route("/api/loans/<id>", methods=["PUT"])
        def renew(id):
            pass
    `);
    assert.deepEqual(await entriesOf(box, { 'app.py': app }), ['PUT /api/loans/{id} → renew (inferred)']);
  });

  it('stand at the path under which a registry takes their router', async () => {
    const entries = await entriesOf(box, {
      'package.json': manifest('hono'),
      'plugin.js': `
        import { Hono } from 'hono';

        function suggest(c) {}
        export const install = (plugin) => plugin.addRoute('/search', new Hono().get('/suggest', suggest));
      `,
    });
    assert.deepEqual(entries, ['GET /search/suggest → suggest (inferred)']);
  });
});

describe('a guard that is added with a verb and a wildcard', () => {
  const box = useSandbox();

  it('is middleware for that method', async () => {
    const entries = await entriesOf(box, {
      'package.json': manifest('express'),
      'app.js': `
        const app = require('express')();
        function staff(req, res, next) {
          if (!req.user.isStaff) return res.sendStatus(403);
          next();
        }
        function books(req, res) {}

        app.post('/desk/*', staff);
        app.get('/desk/books', books);
        app.post('/desk/books', books);
      `,
    });
    assert.deepEqual(entries, ['GET /desk/books → books', 'POST /desk/books → books [staff]']);
  });
});

describe('koa-route', () => {
  const box = useSandbox();

  it('gives routes in the order of the middleware', async () => {
    const entries = await entriesOf(box, {
      'package.json': manifest('koa', 'koa-route'),
      'app.js': `
        import Koa from 'koa';
        import route from 'koa-route';

        const members = (ctx, next) => (ctx.user ? next() : ctx.throw(401));
        function show(ctx) {}
        new Koa().use(route.get('/hours', show));
        const desk = new Koa();
        desk.use(members);
        desk.use(route.get('/loans/:id', show));
      `,
    });
    assert.deepEqual(entries, ['GET /hours → show', 'GET /loans/{id} → show [members]']);
  });
});

describe('a page in a template literal', () => {
  const box = useSandbox();

  it('makes the requests of its forms and htmx attributes', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('hono'),
      'app.js': `
        import { Hono } from 'hono';

        const row = (loan) => \`
          <p>\${
            loan.title
          }</p>
          <button hx-delete="/loans/\${loan.id}">Return</button>
        \`;
        new Hono().delete('/loans/:id', (c) => {});
      `,
    });
    const { items } = await engine.run('callers', { target: 'DELETE /loans/{id}' });
    assert.deepEqual(
      items.map(({ line }) => line),
      [8],
    );
  });
});
