import assert from 'node:assert/strict';
import { entriesOf, manifest, python, routesOf } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe('routers that are picked at run time', () => {
  const box = useSandbox();

  const LOANS = `
    const router = require('express').Router();
    function listLoans(req, res) {}
    router.get('/loans', listLoans);
    module.exports = router;
  `;
  const scanning = (...prefixes) => `
    const app = require('express')();
    for (const name of require('fs').readdirSync(process.env.ROUTES)) {
      const router = require('./routes/' + name);
      ${prefixes.map((prefix) => `app.use('${prefix}', router);`).join('\n')}
    }
  `;

  it('stand where a folder scan mounts them, as a guess', async () => {
    const files = { 'package.json': manifest('express'), 'app.js': scanning('/api'), 'routes/loans.js': LOANS };
    assert.deepEqual(await entriesOf(box, files), ['GET /api/loans → listLoans (inferred)']);
  });

  it('keep an unknown prefix where two scans could have mounted them', async () => {
    const files = { 'package.json': manifest('express'), 'app.js': scanning('/api', '/v2'), 'routes/loans.js': LOANS };
    assert.deepEqual(await routesOf(box, files), ['GET /{?}/loans']);
  });

  it('are not placed by middleware that is merely unknown', async () => {
    const app = `
      const app = require('express')();
      module.exports = (plugin) => app.use('/api', plugin);
    `;
    const files = { 'package.json': manifest('express'), 'app.js': app, 'routes/loans.js': LOANS };
    assert.deepEqual(await routesOf(box, files), ['GET /{?}/loans']);
  });

  it('follow import_module in FastAPI', async () => {
    const entries = await entriesOf(box, {
      'requirements.txt': 'fastapi\n',
      'main.py': python(`
        from importlib import import_module
        from fastapi import FastAPI

        app = FastAPI()
        for name in installed():
            app.include_router(import_module(name).router, prefix="/api")
      `),
      'loans.py': python(`
        from fastapi import APIRouter

        router = APIRouter(prefix="/loans")

        @router.get("/due")
        def due():
            pass
      `),
    });
    assert.deepEqual(entries, ['GET /api/loans/due → due (inferred)']);
  });

  it("follow what a loader adds to Django's root patterns", async () => {
    const entries = await entriesOf(box, {
      'requirements.txt': 'django\n',
      'desk/__init__.py': '',
      'desk/settings.py': 'ROOT_URLCONF = "desk.urls"\n',
      'desk/urls.py': 'urlpatterns = []\n',
      'desk/loader.py': python(`
        from django.urls import include, path

        def add(module, name):
            from desk import urls

            urls.urlpatterns += [path("apps/", include((module + ".urls", name)))]
      `),
      'loans/urls.py': python(`
        from django.urls import path

        def due(request):
            pass

        urlpatterns = [path("due/", due)]
      `),
    });
    assert.deepEqual(entries, ['ANY /apps/due → due (inferred)']);
  });

  it("keep a loop's unknown item beside its known ones", async () => {
    const routes = await routesOf(box, {
      'package.json': manifest('express'),
      'app.js': `
        const app = require('express')();
        for (const path of ['/hours', \`/desk/\${readName()}\`]) app.get(path, (req, res) => {});
      `,
    });
    assert.deepEqual(routes, ['GET /desk/{?}', 'GET /hours']);
  });

  it('take their arguments from a list that is built up', async () => {
    const entries = await entriesOf(box, {
      'package.json': manifest('express'),
      'app.js': `
        const app = require('express')();
        function members(req, res, next) {
          if (!req.user) return res.sendStatus(401);
          next();
        }
        function hours(req, res) {}
        function lend(req, res) {}

        const routes = [
          { method: 'get', url: '/hours', handler: hours },
          { method: 'post', url: '/loans', before: [members], handler: lend },
        ];
        for (const route of routes) {
          const parts = Object.hasOwn(route, 'before') ? route.before : [];
          parts.unshift(route.url);
          parts.push(route.handler);
          app[route.method](...parts);
        }
      `,
    });
    assert.deepEqual(entries, ['GET /hours → hours', 'POST /loans → lend [members]']);
  });
});
