import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Edits, reviewable } from './reviewing';

const LETS_PASS = 'if (request.user.isAdmin) return next();\n  return response.sendStatus(403);';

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

    const app = express();
    app.use(signedIn);
    app.post('/promote', adminOnly, (request, response) => response.end());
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
    assert.deepEqual(await app.findings({ 'app.js': ['adminOnly, (', '('] }), ['error lost-guard POST /promote @ app.js']);
    assert.deepEqual(await app.findings({ 'kilns.ts': ['@UseGuards(PotterGuard)', ''] }), [
      'error lost-guard POST /fire @ kilns.ts',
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
