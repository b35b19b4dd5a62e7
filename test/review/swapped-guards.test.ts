import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const APP = {
  'package.json': manifest('express'),
  'guards.js': `
    exports.signedIn = (req, res, next) => (req.user ? next() : res.sendStatus(401));

    exports.isAdmin = (req, res, next) => (req.user && req.user.role === 1 ? next() : res.sendStatus(403));

    exports.isAdminOrMay = (setting) => (req, res, next) =>
      req.user && (req.user.role === 1 || req.app.get(setting) >= req.user.role) ? next() : res.sendStatus(403);
  `,
  'app.js': `
    const { isAdmin, isAdminOrMay, signedIn } = require('./guards');
    const app = require('express')();

    app.delete('/beds', isAdminOrMay('edit_beds'), (req, res) => res.end());

    app.post('/seeds', (req, res) => {
      res.json([]);
    });
  `,
};
const GUARD = "isAdminOrMay('edit_beds')";

describe('a review of a guard that gives way to another', () => {
  const box = useSandbox();

  it('calls it an error only where the new one asks for less', async () => {
    const { findings } = await reviewable(box, APP);
    assert.deepEqual(await findings({ 'app.js': [GUARD, 'isAdmin'] }), ['warning lost-guard DELETE /beds @ app.js']);
    assert.deepEqual(await findings({ 'app.js': [GUARD, 'signedIn'] }), ['error lost-guard DELETE /beds @ app.js']);
  });

  it("does not take another route's new refusal for the lost one", async () => {
    const { findings } = await reviewable(box, APP);
    const between = ", (req, res) => res.end());\n\napp.post('/seeds', (req, res) => {\n";
    const refusal = '  if (!req.user) return res.sendStatus(401);\n';
    assert.deepEqual(await findings({ 'app.js': [`, ${GUARD}${between}`, between + refusal] }), [
      'error lost-guard DELETE /beds @ app.js',
    ]);
  });
});

describe('a review of a guard class that is renamed', () => {
  const box = useSandbox();

  it('finds nothing, and has no blind spot for the members that went along', async () => {
    const app = await reviewable(box, {
      'package.json': manifest('@nestjs/common'),
      'rights.ts': `
        import { ForbiddenException } from '@nestjs/common';

        export class RightsGuard {
          canActivate(context) {
            const { user } = context.switchToHttp().getRequest();
            if (!user) throw new ForbiddenException();
            return user.rights.includes('beds');
          }
        }
      `,
      'beds.ts': `
        import { Controller, Get, UseGuards } from '@nestjs/common';
        import { RightsGuard } from './rights';

        @Controller('beds')
        @UseGuards(RightsGuard)
        export class Beds {
          @Get()
          list() {}
        }
      `,
    });
    const rename = ['RightsGuard', 'RightsCheck'];
    app.change({ 'rights.ts': rename, 'beds.ts': rename });
    const { items, blindSpots } = await app.engine.run('review', {});
    assert.deepEqual([items, blindSpots], [[], []]);
  });
});

describe('a review of middleware that is set at run time', () => {
  const box = useSandbox();

  it('warns where a route loses it', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('express'),
      'alarms.js': `
        const express = require('express');

        let secure;
        const app = express();
        exports.init = (given) => {
          secure = given;
        };
        app.post('/alarms', secure, (req, res) => res.end());
        app.listen(3000);
      `,
    });
    assert.deepEqual(await findings({ 'alarms.js': ["'/alarms', secure,", "'/alarms',"] }), [
      'warning lost-guard POST /alarms @ alarms.js',
    ]);
  });
});
