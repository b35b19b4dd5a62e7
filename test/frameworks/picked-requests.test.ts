import assert from 'node:assert/strict';
import fc from 'fast-check';
import {
  all,
  any,
  holdsFor,
  matches,
  mayBe,
  not,
} from '../../server/src/frameworks/shared/guards/picking/request-test';
import { applyEdits, reviewable } from '../review/reviewing';
import { manifest } from '../tools/indexed';
import { dedented } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';
import { indexedAsWritten } from '../tools/spellings';

describe('middleware that picks its requests', () => {
  const box = useSandbox();
  const unguarded = async (files) => {
    const { items, blindSpots } = await (await indexedAsWritten(box, files)).run('entries', { unguarded: true });
    return [...items.map(({ name }) => name).sort(), ...blindSpots.map(({ name }) => `blind spot ${name}`)];
  };

  const express = (exemption, mount = '') => ({
    'package.json': manifest('express'),
    'app.js': `
      const express = require('express');
      const settings = require('library-settings');

      const OPEN = ['/hours', '/signs'];

      function members(req, res, next) {
        ${exemption}
        if (!req.session.user) return res.sendStatus(401);
        next();
      }

      const desk = express.Router();
      desk.use(members);
      desk.get('/hours', () => {});
      desk.get('/loans/:id', () => {});
      desk.post('/loans', () => {});
      express().use('${mount || '/'}', desk);
    `,
  });

  for (const exemption of [
    "if (req.path === '/hours') return next();",
    'if (OPEN.includes(req.path)) return next();',
    'if (OPEN.indexOf(req.path) >= 0) return next();',
    'if (new Set(OPEN).has(req.url)) return next();',
    'if (OPEN.some((path) => req.originalUrl.startsWith(path))) return next();',
    'if (OPEN.filter((path) => req.path.endsWith(path)).length > 0) return next();',
    'for (const path of OPEN) if (req.path === path) return next();',
    'for (const path of OPEN) { if (req.path !== path) continue; return next(); }',
    'if (!/^\\/loans(\\/\\d+)?$/.test(req.path)) return next();',
    'if (OPEN.findIndex((path) => path === req.path) !== -1) return next();',
    "if (['/ho*'].some((it) => (it.endsWith('*') ? req.path.startsWith(it.slice(0, -1)) : req.path === it))) return next();",
    "if (req.path.split('/')[1] !== 'loans') return next();",
    "switch (req.path) { case '/hours': return next(); }",
  ])
    it(`leaves one path open with ${exemption}`, async () => {
      assert.deepEqual(await unguarded(express(exemption)), ['GET /hours']);
    });

  const gated = (dependency, setUp) => ({
    'package.json': manifest(dependency),
    'app.ts': `${dedented(setUp)}\napp.get('/hours', () => {});\napp.get('/loans', () => {});`,
  });
  const SET_UPS = {
    'a `catch` that only some paths throw into': gated(
      'express',
      `
        import express from 'express';

        const app = express();
        app.use((req, res, next) => {
          try {
            if (req.path.startsWith('/loans') && !req.user) throw new Error('No card');
          } catch {
            return res.sendStatus(401);
          }
          next();
        });
      `,
    ),
    'a token that is only verified for some paths': gated(
      'express',
      `
        import express from 'express';
        import jwt from 'jsonwebtoken';

        const app = express();
        app.use((req, res, next) => {
          try {
            if (req.path !== '/hours') req.user = jwt.verify(req.headers.authorization, secret);
            next();
          } catch {
            res.sendStatus(401);
          }
        });
      `,
    ),
    'a typed request that it adds to': gated(
      'express',
      `
        import express, { type Request } from 'express';

        const app = express();
        app.use((req: Request, res, next) => {
          req.arrived = Date.now();
          if (req.path !== '/hours' && !req.user) return res.sendStatus(401);
          next();
        });
      `,
    ),
    'a path that excludes': gated(
      'express',
      `
        import express from 'express';
        import { expressjwt } from 'express-jwt';

        const app = express();
        app.use(/^(?!\\/hours)/, expressjwt(options));
      `,
    ),
    "Hono's `except`": gated(
      'hono',
      `
        import { Hono } from 'hono';
        import { bearerAuth } from 'hono/bearer-auth';
        import { except } from 'hono/combine';

        const app = new Hono();
        app.use(except('/hours/*', bearerAuth(options)));
      `,
    ),
    "a global guard of Nest's": {
      'package.json': manifest('@nestjs/common', '@nestjs/core'),
      'app.ts': `
        import { Controller, type ExecutionContext, Get, Module } from '@nestjs/common';
        import { APP_GUARD } from '@nestjs/core';

        class Members {
          canActivate(context: ExecutionContext) {
            const request = context.switchToHttp().getRequest();
            if (request.url === '/hours') return true;
            return Boolean(request.user);
          }
        }

        @Controller()
        class Desk {
          @Get('hours') hours() {}
          @Get('loans') loans() {}
        }

        @Module({ controllers: [Desk], providers: [{ provide: APP_GUARD, useClass: Members }] })
        export class Library {}
      `,
    },
  };
  for (const [name, files] of Object.entries(SET_UPS))
    it(`leaves one path open with ${name}`, async () => {
      assert.deepEqual(await unguarded(files), ['GET /hours']);
    });

  it('leaves a method open', async () => {
    const exemption = "if (['GET', 'HEAD'].includes(req.method)) return next();";
    assert.deepEqual(await unguarded(express(exemption)), ['GET /hours', 'GET /loans/{id}']);
  });

  it("sees Express's path without the mount, and its original URL with it", async () => {
    assert.deepEqual(await unguarded(express("if (req.path === '/hours') return next();", '/desk')), [
      'GET /desk/hours',
    ]);
    assert.deepEqual(await unguarded(express("if (req.originalUrl === '/hours') return next();", '/desk')), []);
  });

  it('is a blind spot where its list is not known', async () => {
    const exemption = 'if (settings.openPaths.includes(req.path)) return next();';
    assert.deepEqual(await unguarded(express(exemption)), ['blind spot members']);
  });

  it('gives up on a flag that is set again and again', async () => {
    const settings = Array.from(
      { length: 40 },
      (_, at) => `if (req.query.a${at}) skip = skip || req.path === '/${at}';`,
    );
    const exemption = `let skip = false; ${settings.join(' ')} if (skip) return next();`;
    assert.deepEqual(await unguarded(express(exemption)), ['blind spot members']);
  });

  it('follows an edit of its list in another file', async () => {
    const files = {
      ...express("if (require('./open').includes(req.path)) return next();"),
      'open.js': 'module.exports = ["/signs"];',
    };
    const engine = await indexedAsWritten(box, files);
    applyEdits(engine.project.root, { 'open.js': ['signs', 'hours'] });
    const { items } = await engine.run('entries', { unguarded: true });
    assert.deepEqual(
      items.map(({ name }) => name),
      ['GET /hours'],
    );
  });

  it('does not run a pattern that may never end', async () => {
    const exemption = 'if (/^(.*.*)*!$/.test(req.path)) return next();';
    assert.deepEqual(await unguarded(express(exemption)), ['blind spot members']);
  });

  it('guards no application where it only refuses some members', async () => {
    const files = {
      'package.json': manifest('express'),
      'app.js': `
        const app = require('express')();

        function noGuests(req, res, next) {
          if (req.user && req.user.role === 'guest') return res.sendStatus(403);
          next();
        }

        app.use(noGuests);
        app.get('/hours', () => {});
      `,
    };
    assert.deepEqual(await unguarded(files), ['GET /hours']);
  });

  it('loses a route that is put on its list', async () => {
    const app = await reviewable(box, express('if (OPEN.includes(req.path)) return next();'));
    assert.deepEqual(await app.findings({ 'app.js': ["'/signs'", "'/loans'"] }), [
      'error lost-guard POST /loans @ app.js',
    ]);
  });

  it("spares what a package's `unless` names", async () => {
    const files = {
      'package.json': manifest('express', 'express-jwt'),
      'app.js': `
        const app = require('express')();
        const { expressjwt } = require('express-jwt');

        app.use(expressjwt(options).unless({ path: [/^\\/hours/, { url: '/loans', methods: ['GET'] }] }));
        app.get('/hours/today', () => {});
        app.get('/loans', () => {});
        app.post('/loans', () => {});
      `,
    };
    assert.deepEqual(await unguarded(files), ['GET /hours/today', 'GET /loans']);
  });

  for (const matcher of [
    "['/((?!api/(?:hours|signs)|.*\\\\.(?:svg|png)$).*)']",
    "'/api/((?!hours).*)'",
    "['/api/(loans|fines)/:path*']",
    "['/api/loans/:id', { source: '/api/hours', has: [{ type: 'cookie', key: 'beta' }] }]",
  ])
    it(`follows Next.js's matcher ${matcher}, below the base path`, async () => {
      const files = {
        'package.json': manifest('next'),
        'next.config.js': "module.exports = { basePath: '/desk' };",
        'app/api/hours/route.ts': 'export function GET() {}',
        'app/api/loans/[id]/route.ts': 'export function GET() {}',
        'proxy.ts': `
          export function proxy(request) {
            if (!request.cookies.has('session')) return new Response('', { status: 401 });
          }

          export const config = { matcher: ${matcher} };
        `,
      };
      assert.deepEqual(await unguarded(files), ['GET /desk/api/hours']);
    });

  const SIGN_IN_LIBRARIES = {
    'Auth.js': `
      import NextAuth from 'next-auth';

      function authorized({ auth, request }) {
        if (request.nextUrl.pathname.startsWith('/loans')) return !!auth?.user;
        return true;
      }

      export default NextAuth({ callbacks: { authorized } }).auth;
    `,
    "NextAuth's `withAuth`": `
      import { withAuth } from 'next-auth/middleware';

      export default withAuth({ callbacks: { authorized: ({ token, req }) => req.nextUrl.pathname === '/hours' || !!token } });
    `,
    Clerk: `
      import { authMiddleware } from '@clerk/nextjs';

      export default authMiddleware({ publicRoutes: ['/hours(.*)'] });
    `,
    AuthKit: `
      import { authkitMiddleware } from '@workos-inc/authkit-nextjs';

      export default authkitMiddleware({ middlewareAuth: { enabled: true, unauthenticatedPaths: ['/hours'] } });
    `,
  };
  for (const [name, middleware] of Object.entries(SIGN_IN_LIBRARIES))
    it(`follows the options of ${name}`, async () => {
      const files = {
        'package.json': manifest('next'),
        'app/hours/route.ts': 'export function GET() {}',
        'app/loans/route.ts': 'export function GET() {}',
        'middleware.ts': middleware,
      };
      assert.deepEqual(await unguarded(files), ['GET /hours']);
    });

  it("follows the groups in SvelteKit's route ids", async () => {
    const files = {
      'package.json': manifest('@sveltejs/kit'),
      'src/routes/hours/+server.ts': 'export function GET() {}',
      'src/routes/(members)/loans/+server.ts': 'export function GET() {}',
      'src/hooks.server.ts': `
        import { error } from '@sveltejs/kit';

        export const handle = ({ event, resolve }) => {
          if (event.route.id?.startsWith('/(members)') && !event.locals.user) error(401);
          return resolve(event);
        };
      `,
    };
    assert.deepEqual(await unguarded(files), ['GET /hours']);
  });

  const django = (test) => ({
    'requirements.txt': 'django',
    'settings.py': 'ROOT_URLCONF = "urls"\nMIDDLEWARE = ["gate.Members"]\n',
    'urls.py': `
      from django.urls import path

      def show(request): ...

      urlpatterns = [path("hours/", show), path("loans/", show)]
    `,
    'gate.py': dedented(`
      import re
      from django.http import HttpResponseForbidden

      OPEN = ("/hours/", "/signs/")

      class Members:
          def __init__(self, get_response):
              self.get_response = get_response

          def __call__(self, request):
              if ${test}:
                  return HttpResponseForbidden()
              return self.get_response(request)
    `),
  });

  for (const isClosed of [
    'request.path not in OPEN',
    'not request.path_info.startswith("/hours")',
    'not any(request.path.startswith(it) for it in OPEN)',
    're.match(r"/(?P<area>loans|fines)", request.path)',
  ])
    it(`reads a Django project's own with ${isClosed}`, async () => {
      assert.deepEqual(await unguarded(django(`${isClosed} and not request.user.is_authenticated`)), ['ANY /hours']);
    });

  it('reads a Python loop that skips the paths which it does not guard', async () => {
    const middleware = dedented(`
      from django.http import HttpResponseForbidden

      class Members:
          def __init__(self, get_response):
              self.get_response = get_response

          def __call__(self, request):
              for prefix in ("/loans", "/fines"):
                  if not request.path.startswith(prefix):
                      continue
                  if not request.user.is_authenticated:
                      return HttpResponseForbidden()
              return self.get_response(request)
    `);
    assert.deepEqual(await unguarded({ ...django(), 'gate.py': middleware }), ['ANY /hours']);
  });

  it('guards no Django view where it may refuse for another reason', async () => {
    assert.deepEqual(await unguarded(django('is_blocked(request)')), [
      'ANY /hours',
      'ANY /loans',
      'blind spot gate.Members',
    ]);
  });
});

describe('a test of a request', () => {
  const path = fc.constantFrom('/hours', '/loans', '/loans/7');
  const { test } = fc.letrec((tie) => ({
    test: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(true, false, null),
      path.map((it) => matches('path', `^${it}`)),
      tie('test').map(not),
      fc.array(tie('test'), { maxLength: 3 }).map(all),
      fc.array(tie('test'), { maxLength: 3 }).map(any),
    ),
  }));

  it('is only settled in a way that it may be', () => {
    const isSound = fc.property(test, path, (written, requested) => {
      const outcome = holdsFor(written, { path: [requested], wholePath: [], method: [], view: [] });
      return outcome === null || mayBe(written, outcome);
    });
    fc.assert(isSound, { seed: 7 });
  });
});
