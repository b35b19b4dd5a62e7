import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

describe('routes', () => {
  const box = useSandbox();

  it('of a factory are not guarded by it, though one of them is', async () => {
    const { entries } = await questionsAbout(box, {
      'package.json': manifest('express'),
      'app.js': `
        const express = require('express');

        const caught = (handler) => (req, res, next) => handler(req, res).catch(next);

        class Members {
          only(req, res, next) {
            return req.user ? next() : res.sendStatus(401);
          }
        }

        function createKilnRouter(members) {
          const router = express.Router();
          router.get('/', caught(async (req, res) => res.json([])));
          router.post('/', members.only.bind(members), caught(async (req, res) => res.json({})));
          router.put('/', caught(async (req, res) => (req.user ? res.json({}) : res.sendStatus(403))));
          return router;
        }

        express().use('/kilns', createKilnRouter(new Members()));
      `,
    });
    assert.deepEqual(await entries(), ['GET /kilns', 'POST /kilns +members.only', 'PUT /kilns +own check']);
  });

  it('of SvelteKit lie where its configuration says', async () => {
    const { entries } = await questionsAbout(box, {
      'package.json': manifest('@sveltejs/kit'),
      'svelte.config.js': "export default { kit: { files: { routes: 'web/pages' } } };",
      'web/pages/kilns/+server.js': 'export const GET = () => new Response();',
      'src/routes/unused/+server.js': 'export const GET = () => new Response();',
    });
    assert.deepEqual(await entries(), ['GET /kilns']);
  });
});
