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

  it('of React Router runs the middleware of a route and of those above it', async () => {
    const guarded = "import { member } from '~/auth';\nexport const middleware = [member];\n";
    const loader = 'export const loader = () => 1;\n';
    const ask = await questionsAbout(box, {
      'package.json': manifest('react-router', '@react-router/dev', '@react-router/fs-routes'),
      'app/auth.ts': `
        export function member({ context }) {
          if (!context.user) throw new Response('No', { status: 401 });
        }
      `,
      'app/routes.ts': `
        import { layout, route } from '@react-router/dev/routes';

        export default [layout('shell.tsx', [route('kiln', 'kiln.tsx')])];
      `,
      'app/shell.tsx': guarded,
      'app/kiln.tsx': loader,
      'app/routes/pots.tsx': guarded + loader,
      'app/routes/pots.mine.tsx': loader,
      'app/routes/pots_.shown.tsx': loader,
    });
    assert.deepEqual(await ask.entries('route'), [
      'GET /kiln +member',
      'GET /pots +member',
      'GET /pots/mine +member',
      'GET /pots/shown',
    ]);
  });

  it("of React Router runs the root's middleware for every route", async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('react-router', '@react-router/fs-routes'),
      'app/root.tsx': `
        function member({ context }, next) {
          if (!context.user) throw new Response('No', { status: 401 });
          return next();
        }
        export const middleware = [member];
      `,
      'app/routes/pots.tsx': 'export const loader = () => 1;',
    });
    assert.deepEqual(await ask.entries('route'), ['GET /pots +middleware']);
  });

  it('of Vue Router has pages by file, once its generated routes are imported', async () => {
    const page = '<template><p>Pots</p></template>';
    const ask = await questionsAbout(box, {
      'package.json': manifest('vue-router'),
      'src/router.ts': "export { routes } from 'vue-router/auto-routes';",
      'src/pages/index.vue': page,
      'src/pages/pots/[id].vue': page,
      'src/pages/pots.new.vue': page,
      'src/pages/[...rest].vue': page,
    });
    assert.deepEqual(await ask.entries('screen'), ['/', '/pots/new', '/pots/{id}', '/{rest*}']);
  });

  it('of Nuxt makes its own fetch, and of h3 lists middleware', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('nuxt'),
      'server/api/pots.get.ts': `
        function member(event) {
          if (!event.context.user) throw createError({ status: 401 });
        }
        export default defineHandler({ middleware: [member], handler: () => [] });
      `,
      'app/composables/useApi.ts': "export const useApi = createUseFetch({ baseURL: '/api' });",
      'app/pages/index.vue': "<script setup>await useApi('/pots');</script>",
    });
    assert.deepEqual(await ask.entries('route'), ['GET /api/pots +member']);
    assert.deepEqual(await ask.callers('GET /api/pots'), ['app/pages/index.vue:1']);
  });

  it('of NestJS, TypeORM and ky have more methods and options', async () => {
    const ask = await questionsAbout(box, {
      'api/package.json': manifest('@nestjs/common', 'typeorm'),
      'api/pots.ts': `
        import { Controller, Delete, QueryMethod } from '@nestjs/common';
        import { Entity, PrimaryColumn, Repository } from 'typeorm';

        @Entity('pots')
        class Pot {
          @PrimaryColumn() id: number;
        }

        @Controller('api/v1/pots')
        export class Pots {
          constructor(private readonly pots: Repository<Pot>) {}
          @QueryMethod() search() {}
          @Delete() clear() {
            return this.pots.deleteAll();
          }
        }
      `,
      'web/package.json': manifest('ky'),
      'web/pots.ts': `
        import ky from 'ky';

        export const clear = () => ky.create({ baseUrl: '/api/', prefix: 'v1' }).delete('pots');
      `,
    });
    assert.deepEqual(await ask.entries('route'), ['DELETE /api/v1/pots', 'QUERY /api/v1/pots']);
    assert.deepEqual(await ask.tablesReached('web/pots.ts#clear'), ['write pots']);
  });

  it('of tRPC loads routers lazily, and of Angular asks through resources', async () => {
    const ask = await questionsAbout(box, {
      'api/package.json': manifest('@trpc/server', 'express'),
      'api/trpc.ts': "import { initTRPC } from '@trpc/server';\nexport const t = initTRPC.create();",
      'api/kiln.ts': `
        import { t } from './trpc';

        export const kiln = t.router({ fire: t.procedure.mutation(() => 1) });
      `,
      'api/app.ts': `
        import { lazy } from '@trpc/server';
        import { createExpressMiddleware } from '@trpc/server/adapters/express';
        import express from 'express';
        import { t } from './trpc';

        const router = t.router({
          old: lazy(() => import('./kiln')),
          new: lazy(() => import('./kiln').then((it) => it.kiln)),
        });
        const app = express();
        app.use('/trpc', createExpressMiddleware({ router }));
        app.query('/pots', () => []);
        app.listen(3000);
      `,
      'web/package.json': manifest('@angular/common'),
      'web/pots.ts': `
        import { httpResource } from '@angular/common/http';

        export const pots = httpResource(() => ({ url: '/pots', method: 'QUERY' }));
      `,
    });
    assert.deepEqual(await ask.entries('route'), ['POST /trpc/new.fire', 'POST /trpc/old.fire', 'QUERY /pots']);
    assert.deepEqual(await ask.callers('QUERY /pots'), ['web/pots.ts:3']);
  });

  it('of Drizzle defines all relations at once', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('drizzle-orm'),
      'db.ts': `
        import { defineRelations } from 'drizzle-orm';
        import { integer, pgTable } from 'drizzle-orm/pg-core';

        export const kilns = pgTable('kilns', { id: integer() });
        export const pots = pgTable('pots', { kilnId: integer() });
        export const relations = defineRelations({ kilns, pots }, (r) => ({ kilns: { load: r.many.pots() } }));
        export const list = (db) => db.query.kilns.findMany({ with: { load: true } });
      `,
    });
    assert.deepEqual(await ask.tablesReached('list'), ['read kilns', 'read pots']);
  });

  it('of Django queues a task with other options', async () => {
    const ask = await questionsAbout(box, {
      'requirements.txt': 'django',
      'kiln.py': `
        from django.tasks import task

        @task
        def fire(pot): ...

        def hurry(pot):
            fire.using(priority=9).enqueue(pot)
      `,
    });
    assert.deepEqual(await ask.callers('job:kiln.fire'), ['kiln.py:7']);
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
