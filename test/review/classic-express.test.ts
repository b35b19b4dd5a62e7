import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a change to Express with jQuery and Handlebars', () => {
  const box = useSandbox();
  const FILES = {
    'package.json': manifest('express', 'express-handlebars'),
    'access.js': `
      exports.restrict = (req, res, next) => {
        exports.checkLogin(req, res, next);
      };

      exports.checkLogin = (req, res, next) => {
        if (req.session.user) return next();
        res.redirect('/login');
      };
    `,
    'app.js': `
      const express = require('express');
      const handlebars = require('express-handlebars');
      const access = require('./access');

      const app = express();
      const views = handlebars.create({
        helpers: {
          inKilos: (grams) => grams / 1000,
        },
      });
      app.engine('hbs', views.engine);

      app.get('/honey', access.restrict, (req, res) => res.render('honey', { jars: req.session.basket }));
      app.post('/basket', (req, res) => {
        req.session.basket = [req.body];
        res.json({ message: 'Added', total: 1 });
      });
    `,
    'views/honey.hbs': '<p>{{inKilos jars.weight}}</p>',
    'public/basket.js': `
      $.ajax({ method: 'POST', url: '/basket' })
        .fail(() => alert('Not added'))
        .done(function (reply) {
          $('#total').text(reply.total);
        });
    `,
  };

  it('is held against what the page reads, the template calls and the session holds', async () => {
    const { findings } = await reviewable(box, FILES);
    const inApp = (...edit) => findings({ 'app.js': edit });
    assert.deepEqual(await inApp('total:', 'count:'), ['error removed-field total @ public/basket.js']);
    assert.deepEqual(await inApp('inKilos', 'inPounds'), ['error broken-reference inKilos @ views/honey.hbs']);
    assert.deepEqual(await inApp('session.basket =', 'session.cart ='), ['warning broken-reference basket @ app.js']);
    assert.deepEqual(await inApp('session.basket', 'session.cart'), []);
  });

  it('loses a guard that only hands the request to another', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'app.js': ['access.restrict, ', ''] }), ['error lost-guard GET /honey @ app.js']);
  });
});

describe("a change behind a company's own router and queue", () => {
  const box = useSandbox();
  const FILES = {
    'package.json': manifest('@apiary/platform'),
    'shared.ts': `
      import { Groups, QueueName, WorkQueue, requireAdmin } from '@apiary/platform';

      const groups = new Groups();
      export const adminRoutes = groups.create(requireAdmin);
      export const openRoutes = groups.create();
      export const weighings = new WorkQueue(QueueName.WEIGH);
    `,
    'routes.ts': `
      import { adminRoutes, weighings } from './shared';

      adminRoutes.post('/api/weighings', (ctx) => weighings.add(ctx.request.body));
    `,
    'worker.ts': `
      import { weighings } from './shared';

      weighings.process(async (job) => console.log(job.data));
    `,
  };

  it('is judged by what they were made with', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'routes.ts': ['adminRoutes', 'openRoutes'] }), [
      'error lost-guard POST /api/weighings @ routes.ts',
    ]);
    assert.deepEqual(await findings({ 'worker.ts': null }), ['warning orphan-job job:WEIGH @ routes.ts']);
  });
});
