import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

describe('the newest major version', () => {
  const box = useSandbox();

  it('of Hono composes middleware with a handler, and serves QUERY', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('hono'),
      'app.ts': `
        import { Hono } from 'hono';
        import { composeHandlers, defineHandler, defineMiddleware } from 'hono/handler';

        const member = defineMiddleware((c, next) => (c.get('user') ? next() : c.text('No', 401)));
        const app = new Hono();
        app.get('/a', defineHandler(member, () => 1));
        app.get('/b', defineHandler({ json: Pot })(member, () => 1));
        app.get('/c', composeHandlers(member, () => 1));
        app.query('/d', defineHandler(() => 1));
        export default app;
      `,
    });
    assert.deepEqual(await ask.entries('route'), ['GET /a +member', 'GET /b +member', 'GET /c +member', 'QUERY /d']);
  });

  it('of SvelteKit resolves a pathname, and exports each variable', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('@sveltejs/kit'),
      'src/routes/pots/+page.svelte': '<p>Pots</p>',
      'src/routes/+page.svelte': `
        <script>
          import { resolve } from '$app/paths';
        </script>

        <a href={resolve('pots')}>Pots</a>
      `,
      'src/lib/kiln.ts': `
        import { KILN_URL as url } from '$app/env/private';
        import { KILN_KEY } from '$env/static/private';

        export const address = () => [url, KILN_KEY];
      `,
    });
    assert.deepEqual(await ask.callers('screen:/pots'), ['src/routes/+page.svelte:5']);
    for (const name of ['KILN_URL', 'KILN_KEY'])
      assert.deepEqual(await ask.callers(`env:${name}`), ['src/lib/kiln.ts:4']);
  });
});
