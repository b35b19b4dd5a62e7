import assert from 'node:assert/strict';
import { flowsOf, manifest, routesOf } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

const SCHEMA = 'model Loan {\n  id Int @id\n}\n';
const DB = `
  import { PrismaClient } from '@prisma/client';
  export const db = new PrismaClient();
`;

describe('flows through routers that go by files', () => {
  const box = useSandbox();
  const ROUTES = { kind: 'route' };

  it('has the folders of react-router-auto-routes', async () => {
    const places = [
      '_desk/_layout',
      '_desk/hours',
      'loans/_layout',
      'loans/$id_.renew',
      'loans/+parts/row',
      'feed[.]xml',
    ];
    const modules = places.map((place) => [`app/routes/${place}.tsx`, 'export function loader() {}']);
    const routes = await routesOf(box, {
      'package.json': manifest('react-router-auto-routes'),
      ...Object.fromEntries(modules),
    });
    assert.deepEqual(routes, ['GET /feed.xml', 'GET /hours', 'GET /loans', 'GET /loans/{id}/renew']);
  });

  it("posts a shared component's form to the pages that show it, and a fetcher where it is told", async () => {
    const flows = await flowsOf(
      box,
      {
        'package.json': manifest('@remix-run/react'),
        'app/editor.tsx': 'export const Editor = () => <form method="post" />;',
        'app/menu.tsx': `
          import { useFetcher } from '@remix-run/react';
          export const useTheme = () => useFetcher().submit({}, { method: 'post', action: '/theme' });
        `,
        'app/routes/theme.ts': 'export function action() {}',
        'app/routes/loans.new.tsx': `
          import { Editor } from '../editor';
          export function action() {}
          export default Editor;
        `,
      },
      ROUTES,
    );
    assert.deepEqual(flows, ['POST /loans/new ← editor.tsx', 'POST /theme ← menu.tsx']);
  });

  it("reads the handler and the guard of a factory's options in a table of methods", async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('next', '@prisma/client'),
      'schema.prisma': SCHEMA,
      'db.ts': DB,
      'pages/api/loans.ts': `
        import { db } from '../../db';

        const byMethod = (table) => (req, res) => table[req.method](req, res);
        const forMembers = (options) => async (req, res) => {
          try {
            await identify(req);
          } catch (error) {
            return res.status(error.status || 401).end();
          }
          return options.fn(req);
        };
        export default byMethod({ POST: forMembers({ fn: async () => db.loan.create({}) }) });
      `,
      'pages/api/ping.ts': `
        export default function ping(req) {
          if (req.method !== 'PUT') throw new MethodNotAllowedError();
        }
      `,
    });
    assert.deepEqual(flows, ['POST /api/loans [forMembers] writes Loan', 'PUT /api/ping']);
  });

  it("takes an action's guard from its client's middleware, or from the error that it returns", async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('next', 'next-safe-action'),
      'actions.ts': `
        'use server';
        import { createSafeActionClient } from 'next-safe-action';

        function members({ next, ctx }) {
          if (!ctx.user) throw new ApiError({ code: 'unauthorized' });
          return next();
        }
        export const lend = createSafeActionClient().use(members).action(async () => {});
        export async function renew() {
          if (!(await currentMember())) return { error: 'Not signed in' };
        }
      `,
    });
    assert.deepEqual(flows, ['lend [members]', 'renew [own check]']);
  });

  it("follows Nuxt's own definers, its page middleware and each of its ways to fetch", async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('nuxt'),
      'server/utils/staff.ts': `
        export const defineStaffHandler = (handler) =>
          defineEventHandler((event) => {
            if (!event.context.staff) throw createError({ statusCode: 403 });
            return handler(event);
          });
      `,
      'server/api/loans.post.ts': 'export default defineStaffHandler(() => {});',
      'server/api/hours.get.ts': 'export default defineEventHandler(() => {});',
      'composables/hours.ts': "export const useHours = () => useFetch(() => '/api/hours');",
      'pages/desk.vue': `
        <script setup>
        definePageMeta({ middleware: ['auth', 'analytics'] });
        const { $api } = useNuxtApp();
        const lend = () => $api('/api/loans', { method: 'POST' });
        </script>
      `,
    });
    assert.deepEqual(flows, [
      '/desk [auth]',
      'GET /api/hours ← hours.ts',
      'POST /api/loans [defineStaffHandler] ← desk.vue',
    ]);
  });

  it("serves the methods of next-connect's router and of a table of imports, and tRPC behind a wrapper", async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('next', 'next-connect', '@trpc/server', '@prisma/client'),
      'schema.prisma': SCHEMA,
      'db.ts': DB,
      'lend.ts': `
        import { db } from './db';
        export default function lend() {
          return db.loan.create({});
        }
      `,
      'serve.ts': `
        import { createNextApiHandler } from '@trpc/server/adapters/next';
        export const ownHandler = (router) => createNextApiHandler({ router });
      `,
      'pages/api/loans.ts': `
        const byMethod = (table) => async (req) => (await table[req.method]).default(req);
        export default byMethod({ POST: import('../../lend') });
      `,
      'pages/api/renew.ts': `
        import { createRouter } from 'next-connect';
        import lend from '../../lend';

        const router = createRouter();
        router.put(lend);
        export default router.handler();
      `,
      'pages/api/rpc/[trpc].ts': `
        import { initTRPC } from '@trpc/server';
        import { ownHandler } from '../../../serve';

        const t = initTRPC.create();
        export default ownHandler(t.router({ hours: t.procedure.query(() => 9) }));
      `,
    });
    assert.deepEqual(flows, [
      'ANY /api/rpc/{trpc}',
      'GET /api/rpc/hours',
      'POST /api/loans writes Loan',
      'PUT /api/renew writes Loan',
    ]);
  });

  it("has SvelteKit's remote functions and Astro's actions", async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('@sveltejs/kit', 'astro', '@prisma/client'),
      'schema.prisma': SCHEMA,
      'src/db.ts': DB,
      'src/loans.remote.ts': `
        import { command } from '$app/server';
        import { db } from './db';
        export const lend = command(async () => db.loan.create({}));
      `,
      'src/actions/index.ts': `
        import { defineAction } from 'astro:actions';
        import { db } from '../db';
        export const server = { loans: { close: defineAction({ handler: () => db.loan.delete({}) }) } };
      `,
      'src/page.ts': `
        import { actions } from 'astro:actions';
        import { lend } from './loans.remote';
        export const swap = () => actions.loans.close().then(() => lend());
      `,
    });
    assert.deepEqual(flows, ['lend writes Loan ← page.ts', 'loans.close writes Loan ← page.ts']);
  });

  it('does not take a guard whose name ends in OrError for an error handler', async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('@sveltejs/kit'),
      'src/routes/loans/+server.ts': `
        import { error } from '@sveltejs/kit';

        function memberOrError(event) {
          if (!event.locals.user) error(401);
        }
        export const GET = (event) => memberOrError(event);
      `,
    });
    assert.deepEqual(flows, ['GET /loans [memberOrError]']);
  });
});
