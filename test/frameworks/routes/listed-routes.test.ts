import assert from 'node:assert/strict';
import { entriesOf, indexed, manifest, python } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe('routes that are given as data', () => {
  const box = useSandbox();

  it("are read from Starlette's lists", async () => {
    const entries = await entriesOf(box, {
      'app.py': python(`
        from starlette.applications import Starlette
        from starlette.routing import Mount, Route, WebSocketRoute

        def seeds(request): ...

        app = Starlette(routes=[Mount("/api", routes=[Route("/seeds", seeds, methods=["POST"])]), WebSocketRoute("/live", seeds)])
      `),
    });
    assert.deepEqual(entries, ['POST /api/seeds → seeds', 'WS /live → seeds']);
  });

  it("are read from Bun's server and Hono's handler lists", async () => {
    const entries = await entriesOf(box, {
      'app.ts': `
        import { Hono } from 'hono';
        import { createFactory } from 'hono/factory';

        function seeds() {}
        Bun.serve({ routes: { '/seeds/:id': { GET: seeds }, '/all': seeds } });
        export default new Hono().put('/sown', ...createFactory().createHandlers(seeds));
      `,
    });
    assert.deepEqual(entries, ['ANY /all → seeds', 'GET /seeds/{id} → seeds', 'PUT /sown → seeds']);
  });

  it("are read from TanStack Start's file routes, beside its server functions", async () => {
    const engine = await indexed(box, {
      'package.json': manifest('@tanstack/react-start', '@tanstack/react-router'),
      'src/routes/seeds.ts': `
        import { createFileRoute } from '@tanstack/react-router';
        import { createMiddleware, createServerFn } from '@tanstack/react-start';

        const members = createMiddleware().server(({ context, next }) => {
          if (!context.user) throw new Error('Unauthorized');
          return next();
        });
        export const sow = createServerFn({ method: 'POST' }).middleware([members]).handler(() => 1);
        export const Route = createFileRoute('/_garden/seeds/$id')({
          server: { handlers: ({ createHandlers }) => createHandlers({ DELETE: { middleware: [members], handler: () => sow() } }) },
        });
      `,
    });
    const { items } = await engine.run('entries', {});
    assert.deepEqual(
      items.map(({ name, guards }) => `${name} ${guards.join(', ')}`),
      ['DELETE /seeds/{id} members', 'sow members'],
    );
    assert.equal((await engine.run('callers', { target: 'action:sow' })).items.length, 1);
  });

  it("are said to be missing for aiohttp's server, but not for its client", async () => {
    const spots = async (code) =>
      (await (await indexed(box, { 'app.py': code })).run('routes', {})).blindSpots.map(({ name }) => name);
    assert.deepEqual(await spots('from aiohttp import web'), ['aiohttp.web']);
    assert.deepEqual(await spots('from aiohttp import ClientSession'), []);
  });
});
