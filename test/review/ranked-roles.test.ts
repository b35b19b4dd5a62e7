import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('express'),
  'checks.js': `
    export function signedIn(req, res, next) {
      if (!req.user) return res.sendStatus(401);
      next();
    }

    export const requireRole =
      (...roles) =>
      (req, res, next) =>
        roles.includes(req.user.role) ? next() : res.sendStatus(403);

    export function authorize(user, action) {
      if (!user.can(action)) throw new ForbiddenError();
    }
  `,
  'pots.js': `
    import { authorize } from './checks';

    export function potService(db) {
      async function smash(user, pot) {
        if (pot.makerId !== user.id) throw new ForbiddenError();
        await db.remove(pot);
      }

      async function sell(user, pot) {
        authorize(user, 'sell');
        await db.remove(pot);
      }

      return { smash, sell };
    }
  `,
  'app.js': `
    import express from 'express';
    import invariant from 'tiny-invariant';
    import { authorize, requireRole, signedIn } from './checks';
    import { potService } from './pots';

    const pots = potService({});
    const app = express();

    app.post('/kilns', requireRole('admin', 'editor'), (req, res) => res.end());

    app.post('/glazes', (req, res) => {
      if (!['OWNER', 'STAFF'].includes(req.user.role)) return res.sendStatus(403);
      res.end();
    });

    app.delete('/pots', signedIn, async (req, res) => res.json(await pots.smash(req.user, req.pot)));

    app.post('/sales', signedIn, async (req, res) => {
      authorize(req.user, 'sell');
      res.json(await pots.sell(req.user, req.pot));
    });

    app.post('/clays', signedIn, async (req, res) => {
      invariant(req.user.isAdmin, 'Only for the studio');
      res.end();
    });

    app.post('/wheels', signedIn, async (req, res) => {
      await req.studios.findOrThrow(req.user.id, req.params.studio);
      res.end();
    });
  `,
};

const CASES: [what: string, path: string, edit: string[], expected: string[]][] = [
  ['a lower role is let in too', 'app.js', ["'editor'", "'editor', 'guest'"], ['error POST /kilns']],
  ['a role gives way to a lower one', 'app.js', ["'editor'", "'member'"], ['error POST /kilns']],
  ['a role is no longer let in', 'app.js', [", 'editor'", ''], []],
  ["a test's list gains a lower role", 'app.js', ["'STAFF'", "'STAFF', 'MEMBER'"], ['error POST /glazes']],
  ["a test's list loses a role", 'app.js', [", 'STAFF'", ''], []],
  ['a role that has no rank comes in', 'app.js', ["'editor'", "'potter'"], ['warning POST /kilns']],
  [
    'a service loses the only check of its route',
    'pots.js',
    ['    if (pot.makerId !== user.id) throw new ForbiddenError();\n', ''],
    ['error DELETE /pots'],
  ],
  [
    'a service loses a check that its route makes too',
    'pots.js',
    ["    authorize(user, 'sell');\n", ''],
    ['warning POST /sales'],
  ],
  [
    'an invariant is gone',
    'app.js',
    ["  invariant(req.user.isAdmin, 'Only for the studio');\n", ''],
    ['error POST /clays'],
  ],
  [
    'a lookup that was only there to fail is gone',
    'app.js',
    ['  await req.studios.findOrThrow(req.user.id, req.params.studio);\n', ''],
    ['error POST /wheels'],
  ],
];

describe('the review of who may pass', () => {
  const box = useSandbox();
  let project: Reviewable;
  beforeEach(async () => {
    project = await reviewable(box, FILES);
  });

  for (const [what, path, edit, expected] of CASES) {
    it(`gives ${expected[0] ?? 'nothing'} where ${what}`, async () => {
      const findings = await project.findings({ [path]: edit });
      assert.deepEqual(
        findings.map((it) => it.replace(/ lost-guard| @.*/g, '')),
        expected,
      );
    });
  }
});
