import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

describe('Restify', () => {
  const box = useSandbox();

  it('takes a path from the options of a route, and is no blind spot', async () => {
    const { engine, entries } = await questionsAbout(box, {
      'package.json': manifest('restify'),
      'server.js': `
        const server = require('restify').createServer();

        server.use(require('./members-only')(settings));
        server.get({ name: 'listKilns', path: '/kilns' }, (req, res) => res.json([]));
        server.del({ url: '/kilns/:id' }, (req, res) => res.json({}));
      `,
      'members-only.js': `
        module.exports = (settings) => (req, res, next) => {
          if (!req.user) return res.send(401);
          next();
        };
      `,
    });
    assert.deepEqual(await entries(), ['DELETE /kilns/{id} +members-only', 'GET /kilns +members-only']);
    assert.equal((await engine.run('entries', {})).complete, true);
  });
});
