import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Edits, reviewable } from './reviewing';

const LETS_PASS = 'if (request.user.isAdmin) return next();\n  return response.sendStatus(403);';
const OWNS_IT = 'if (pot.ownerId !== request.user.id) return response.sendStatus(404);';

const FILES = {
  'package.json': manifest('express', '@nestjs/common'),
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
