import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Edits, reviewable } from './reviewing';

const LETS_PASS = 'if (request.user.isAdmin) return next();\n  return response.sendStatus(403);';
const OWNS_IT = 'if (pot.ownerId !== request.user.id) return response.sendStatus(404);';

const FILES = {
  'package.json': manifest('express', '@nestjs/common', '@trpc/server'),
  'router.ts': `
    import { initTRPC, TRPCError } from '@trpc/server';

    const t = initTRPC.create();
    const mine = t.middleware(async ({ ctx, next }) => {
      if (ctx.pot.ownerId !== ctx.user.id) throw new TRPCError({ code: 'NOT_FOUND' });
      return next();
    });

    export const appRouter = t.router({ smash: t.procedure.use(mine).mutation(() => 1) });
  `,
  'app.js': `
    import express from 'express';

    function signedIn(request, response, next) {
      if (!request.user) return response.sendStatus(403);
      next();
    }

    function adminOnly(request, response, next) {
      if (!request.user) return response.sendStatus(403);
      if (request.user.isAdmin) return next();
      return response.sendStatus(403);
    }

    function staffOnly(request, response, next) {
      if (!request.user) return response.sendStatus(403);
      request.user.assertEmployed();
      next();
    }

    function paidOnly(request, response, next) {
      if (!request.user) return response.sendStatus(403);
      request.user.assertPaid();
      next();
    }

    const app = express();
    app.use(signedIn);
    app.post('/promote', adminOnly, (request, response) => response.end());
    app.post('/rota', staffOnly, (request, response) => response.end());
    app.post('/export', paidOnly, (request, response) => response.end());
    app.delete('/pots/:id', (request, response) => {
      const pot = request.pots.get(request.params.id);
      if (!pot) return response.sendStatus(404);
      ${OWNS_IT}
      pot.smash();
    });
  `,
  'requirements.txt': 'fastapi',
  'api.py': `
    from fastapi import Depends, FastAPI, HTTPException

    app = FastAPI()

    def current(token: str):
        if not token:
            raise HTTPException(401)

    def chief(user=Depends(current)):
        if not user.is_superuser:
            raise HTTPException(400)

    @app.post("/close")
    def close(caller=Depends(chief)): ...
  `,
  'kilns.ts': `
    import { Controller, Post, UnauthorizedException, UseGuards } from '@nestjs/common';

    class UserGuard {
      canActivate({ user }) {
        if (!user) throw new UnauthorizedException();
        return true;
      }
    }

    class PotterGuard {
      canActivate({ user }) {
        if (!user) throw new UnauthorizedException();
        return user.trade === 'potter';
      }
    }

    @Controller()
    @UseGuards(UserGuard)
    export class Kilns {
      @Post('fire')
      @UseGuards(PotterGuard)
      fire() {}
    }
  `,
};

describe('a guard that first asks what another guard asks', () => {
  const box = useSandbox();

  it('is lost for what it lets pass afterwards', async () => {
    const app = await reviewable(box, FILES);
    assert.deepEqual(await app.findings({ 'app.js': ['adminOnly, (', '('] }), [
      'error lost-guard POST /promote @ app.js',
    ]);
    assert.deepEqual(await app.findings({ 'kilns.ts': ['@UseGuards(PotterGuard)', ''] }), [
      'error lost-guard POST /fire @ kilns.ts',
    ]);
  });

  it('is lost for what cannot be read in it, surely so if its name tells a rank', async () => {
    const app = await reviewable(box, FILES);
    assert.deepEqual(await app.findings({ 'app.js': ['staffOnly, (', '('] }), ['error lost-guard POST /rota @ app.js']);
    assert.deepEqual(await app.findings({ 'app.js': ['paidOnly, (', '('] }), [
      'warning lost-guard POST /export @ app.js',
    ]);
  });

  it('may refuse first and pass last', async () => {
    const app = await reviewable(box, FILES);
    const turned: Edits = {
      'app.js': [LETS_PASS, 'if (!request.user.isAdmin) return response.sendStatus(403);\n  return next();'],
    };
    assert.deepEqual(await app.findings(turned), []);
  });
});

describe("a check of a row's owner that answers as if there were no row", () => {
  const box = useSandbox();

  it('is lost when it is deleted, and may have moved when other lines change', async () => {
    const app = await reviewable(box, FILES);
    assert.deepEqual(await app.findings({ 'app.js': [OWNS_IT, ''] }), ['error lost-guard DELETE /pots/{id} @ app.js']);
    assert.deepEqual(await app.findings({ 'app.js': [OWNS_IT, '', 'params.id)', 'params.id, request.user)'] }), [
      'warning lost-guard DELETE /pots/{id} @ app.js',
    ]);
    assert.deepEqual(await app.findings({ 'app.js': ['if (!pot) return response.sendStatus(404);', ''] }), []);
  });
});

describe('a dependency or middleware that refuses with a status of its own', () => {
  const box = useSandbox();

  it('is lost, unless it was only renamed', async () => {
    const app = await reviewable(box, FILES);
    const demoted = { 'api.py': ['Depends(chief)', 'Depends(current)'] };
    assert.deepEqual(await app.findings(demoted), ['error lost-guard POST /close @ api.py']);
    assert.deepEqual(await app.findings({ 'router.ts': ['.use(mine)', ''] }), [
      'error lost-guard POST /{?}/smash @ router.ts',
    ]);
    assert.deepEqual(await app.findings({ 'api.py': ['chief', 'head'] }), []);
  });
});
