import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';
import { indexedAsWritten } from '../../tools/spellings';

async function guardedBy(box, setUp) {
  const engine = await indexedAsWritten(box, {
    'package.json': manifest('express'),
    'app.js': `
      const express = require('express');

      function signedIn(req, res, next) {
        if (!req.user) return res.sendStatus(401);
        next();
      }

      const api = express.Router();
      api.get('/beds', (req, res) => res.end());
      api.post('/beds', (req, res) => res.end());
      api.get('/beds/:id/notes', (req, res) => res.end());
      api.get('/weather', (req, res) => res.end());

      const app = express();
      ${setUp}
      app.listen(3000);
    `,
  });
  const { items } = await engine.run('routes', {});
  assert.equal(items.length, 4);
  return items.filter(({ guards }) => guards.length > 0).map(({ name }) => name);
}

const MOUNT = "app.use('/api', api);";

describe('middleware for a part of what a mounted router serves', () => {
  const box = useSandbox();

  it('guards the routes below its own prefix', async () =>
    assert.deepEqual(await guardedBy(box, `app.use('/api/beds/:bed', signedIn); ${MOUNT}`), [
      'GET /api/beds/{id}/notes',
    ]));

  it('guards nothing that was mounted before it', async () =>
    assert.deepEqual(await guardedBy(box, `${MOUNT}\napp.use('/api/beds', signedIn);`), []));

  it('guards one method', async () =>
    assert.deepEqual(await guardedBy(box, `app.post('/api/*', signedIn); ${MOUNT}`), ['POST /api/beds']));

  it('guards one path', async () =>
    assert.deepEqual(await guardedBy(box, `app.all('/api/beds', signedIn); ${MOUNT}`), [
      'GET /api/beds',
      'POST /api/beds',
    ]));
});
