import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a name that is registered in one place and looked up in another', () => {
  const box = useSandbox();

  it("is Jinja's global, or the name of a view beside a route that takes any word", async () => {
    const { findings } = await reviewable(box, {
      'requirements.txt': 'flask',
      'app.py': `
        from flask import Flask

        app = Flask(__name__)
        app.jinja_env.globals["is_open"] = lambda: True


        @app.get("/<name>")
        def paste(name):
            pass


        @app.get("/about/us", endpoint="about")
        def describe():
            pass
      `,
      'templates/page.html': `
        {% if is_open() %}
          <a href="{{ url_for('about') }}">About</a>
        {% endif %}
      `,
    });
    assert.deepEqual(await findings({ 'app.py': ['is_open', 'is_on'] }), [
      'warning broken-reference is_open @ templates/page.html',
    ]);
    assert.deepEqual(await findings({ 'app.py': ['"about"', '"story"'] }), [
      'error broken-request GET /about/us @ templates/page.html',
    ]);
  });

  it("is a schema's id, or the key of a permission", async () => {
    const { findings, change, engine } = await reviewable(box, {
      'package.json': manifest('fastify'),
      'schemas.js': "export const addSchemas = (app) => app.addSchema({ $id: 'Loan', type: 'object' });",
      'rights.js': `
        export const RIGHTS = {
          'loan:renew': 1,
        };
      `,
      'loans.js': `
        export const reply = { $ref: 'Loan#' };
        export const needed = 'loan:renew';
      `,
    });
    assert.deepEqual(await findings({ 'schemas.js': ["'Loan'", "'Lending'"] }), [
      'warning broken-reference Loan @ loans.js',
    ]);
    change({ 'rights.js': ['renew', 'extend'] });
    const { blindSpots } = await engine.run('review', {});
    assert.deepEqual(
      blindSpots.map(({ name, path }) => `${name} @ ${path}`),
      ['loan:renew @ loans.js'],
    );
  });

  it('is a router of tRPC, whose client cannot reach the same one at another endpoint', async () => {
    const endpoint = (name) => `
      import { fetchRequestHandler } from '@trpc/server/adapters/fetch';
      import { loans, t } from '../../../../loans';

      const router = t.router({ loans });
      export const GET = (req) => fetchRequestHandler({ endpoint: '/rpc/${name}', router, req });
    `;
    const { findings } = await reviewable(box, {
      'package.json': manifest('next', '@trpc/server', '@trpc/client'),
      'loans.ts': `
        import { initTRPC } from '@trpc/server';

        export const t = initTRPC.create();
        export const loans = t.router({ list: t.procedure.query(() => []) });
      `,
      'app/rpc/web/[trpc]/route.ts': endpoint('web'),
      'app/rpc/phone/[trpc]/route.ts': endpoint('phone'),
      'client.ts': `
        import { createTRPCClient, httpLink } from '@trpc/client';

        const client = createTRPCClient({ links: [httpLink({ url: '/rpc/web' })] });
        export const list = () => client.loans.list.query();
      `,
    });
    assert.deepEqual(await findings({ 'app/rpc/web/[trpc]/route.ts': ['{ loans })', '{ lendings: loans })'] }), [
      'error broken-request GET /rpc/web/loans.list @ client.ts',
    ]);
  });

  it("is the view that Express's engine renders", async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('express', 'ejs'),
      'app.js': `
        const app = require('express')();

        app.get('/loans', (request, response) => response.render('loans'));
      `,
      'views/loans.ejs': '<h1>Loans</h1>',
      'views/fines.ejs': '<h1>Fines</h1>',
    });
    const rendering = (name) => findings({ 'app.js': ["render('loans')", `render('${name}')`] });
    assert.deepEqual(await rendering('lendings'), ['warning broken-reference lendings @ app.js']);
    assert.deepEqual(await rendering('fines'), []);
  });
});
