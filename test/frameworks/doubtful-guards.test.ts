import assert from 'node:assert/strict';
import { entriesOf, manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('middleware whose refusal is in doubt', () => {
  const box = useSandbox();

  const app = (routes) => ({
    'package.json': manifest('express', 'passport'),
    'app.js': `
      const express = require('express');
      const passport = require('passport');
      const app = express();

      function loans(req, res) {}

      module.exports = (services) => {
        ${routes}
      };
    `,
  });

  it('is a guard by a telling name, where it cannot be read', async () => {
    const routes = `
      app.get('/loans', services.access.isPermitted('loans:read'), loans);
      app.get('/rates', services.pages.isCached, loans);
    `;
    assert.deepEqual(await entriesOf(box, app(routes)), [
      'GET /loans → loans [services.access.isPermitted]',
      'GET /rates → loans',
    ]);
  });

  it('is a blind spot of the open routes by a vaguer name', async () => {
    const routes = `
      app.get('/loans', services.permissionHandler, loans);
      app.get('/rates', services.loadToken, services.authorName, loans);
    `;
    const { engine } = await questionsAbout(box, app(routes));
    const { items, blindSpots } = await engine.run('routes', { unguarded: true });
    assert.equal(items.length, 2);
    assert.deepEqual(
      blindSpots.map(({ name }) => name),
      ['services.permissionHandler'],
    );
  });

  it('is a blind spot where another module sets it at run time', async () => {
    const { engine } = await questionsAbout(box, {
      'package.json': manifest('express', 'express-rate-limit'),
      'loans.js': `
        const app = require('express')();
        const authLimiter = require('express-rate-limit')();
        let screen;

        exports.init = (middleware) => {
          screen = middleware;
        };
        exports.start = () => app.get('/loans', authLimiter, screen, (req, res) => res.end());
      `,
    });
    const { blindSpots } = await engine.run('routes', { unguarded: true });
    assert.deepEqual(
      blindSpots.map(({ name }) => name),
      ['screen'],
    );
  });

  it("leaves a route open where Passport's strategy is the way in", async () => {
    const routes = `
      app.post('/enter', passport.authenticate('local'), loans);
      app.get('/loans', passport.authenticate('jwt'), loans);
      app.get('/with-google', passport.authenticate('google'), loans);
      const withSlack = (request, response, next) => passport.authenticate('slack')(request, response, next);
      app.get('/with-slack', withSlack);
    `;
    assert.deepEqual(await entriesOf(box, app(routes)), [
      'GET /loans → loans [passport.authenticate]',
      'GET /with-google → loans',
      'GET /with-slack → default.withSlack',
      'POST /enter → loans',
    ]);
  });

  it('stays before a router that a verb hands the whole path to', async () => {
    const routes = `
      const desk = express.Router();
      desk.get('/loans/:id', loans);
      app.all('/loans*', passport.authenticate('jwt'), desk);
    `;
    assert.deepEqual(await entriesOf(box, app(routes)), ['GET /loans/{id} → loans [passport.authenticate]']);
  });
});
