import assert from 'node:assert/strict';
import { indexed, manifest } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe('a router that middleware calls', () => {
  const box = useSandbox();

  it('is mounted there, behind the checks of that middleware', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('express'),
      'app.js': `
        const express = require('express');

        const [app, shop, office] = [express(), express.Router(), express.Router()];
        shop.get('/jars', (req, res) => res.end());
        office.get('/books', (req, res) => res.end());

        app.use('/shop', (req, res, next) => shop(req, res, next));
        app.use('/office', (req, res, next) => {
          if (!req.user) return res.sendStatus(401);
          office.handle(req, res, next);
        });
      `,
    });
    const { items } = await engine.run('routes', {});
    assert.deepEqual(
      items.map(({ name, guards }) => [name, guards.length]),
      [
        ['GET /office/books', 1],
        ['GET /shop/jars', 0],
      ],
    );
  });
});
