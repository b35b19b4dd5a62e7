import assert from 'node:assert/strict';
import { entriesOf, indexed, manifest, python } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

describe('middleware that can refuse', () => {
  const box = useSandbox();

  const app = (body) => ({
    'package.json': manifest('express'),
    'app.js': `
      const app = require('express')();
      function gate(req, res, next) {
        const token = req.headers.authorization;
        ${body}
        next();
      }
      function loans(req, res) {}
      app.use(gate);
      app.get('/loans', loans);
    `,
  });
  const REFUSE = 'if (!isValid(token)) return res.sendStatus(401);';

  const OPEN = [
    `if (!token) return next(); ${REFUSE}`,
    `if (!token?.startsWith('Bearer ')) { next(); return; } ${REFUSE}`,
    `if (req.user == null || isLocal(req)) return next(); ${REFUSE}`,
    `if (!isOurs(req)) return res.status(403).json({ error: 'Untrusted origin' });`,
    `if (req.app.locals.isReady) return res.status(403).json({ error: 'Setup already completed' });`,
  ];
  for (const body of OPEN)
    it(`is no guard with ${body}`, async () =>
      assert.deepEqual(await entriesOf(box, app(body)), ['GET /loans → loans']));

  const CLOSED = [
    `if (req.user) return next(); ${REFUSE}`,
    `if (!token) { res.sendStatus(401); return; }`,
    `if (!token) return next(new Unauthorized());`,
    `if (!token && req.method === 'OPTIONS') return next(); ${REFUSE}`,
  ];
  for (const body of CLOSED) {
    it(`is a guard with ${body}`, async () =>
      assert.deepEqual(await entriesOf(box, app(body)), ['GET /loans → loans [gate]']));
  }

  it("holds everywhere as a dynamic module's APP_GUARD, but for a route that is for everyone", async () => {
    const entries = await entriesOf(box, {
      'package.json': manifest('@nestjs/core', '@nestjs/common'),
      'desk.ts': `
        import { Controller, Get, SetMetadata } from '@nestjs/common';
        import { APP_GUARD } from '@nestjs/core';

        const Roles = (...roles) => SetMetadata('roles', roles);
        class RolesGuard {}
        export class AuthModule {
          static forRoot() {
            return { module: AuthModule, providers: [{ provide: APP_GUARD, useClass: RolesGuard }] };
          }
        }
        @Controller()
        export class Desk {
          @Get('loans') loans() {}
          @Get('hours') @Roles('everyone') hours() {}
        }
      `,
    });
    assert.deepEqual(
      entries.map((it) => it.replace(' (inferred)', '')),
      ['GET /hours → Desk.hours', 'GET /loans → Desk.loans [RolesGuard]'],
    );
  });

  it('is doubted if it also stands before signing in', async () => {
    const files = app(REFUSE);
    files['app.js'] += "app.post('/login', (req, res) => {});";
    const { items, blindSpots } = await (await indexed(box, files)).run('entries', { unguarded: true });
    assert.deepEqual(items, []);
    assert.match(blindSpots[0].message, /^gate also stands before POST \/login/);
  });

  it('is no guard as a dependency that gives None to a stranger', async () => {
    const entries = await entriesOf(box, {
      'requirements.txt': 'fastapi\n',
      'app.py': python(`
        from fastapi import Depends, FastAPI, HTTPException

        app = FastAPI()

        def reader(token=None):
            if token is None:
                return None
            raise HTTPException(401)

        @app.get("/loans")
        def loans(user=Depends(reader)):
            pass
      `),
    });
    assert.deepEqual(entries, ['GET /loans → loans']);
  });
});
