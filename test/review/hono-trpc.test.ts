import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('hono', '@trpc/server', '@trpc/tanstack-react-query', 'drizzle-orm', 'bullmq', 'zod'),
  'db/schema.ts': `
    import { integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';

    export const shelves = sqliteTable('shelves', {
      id: text('id').notNull().primaryKey(),
      dustedAt: integer('dustedAt', { mode: 'timestamp' }),
      countedAt: integer('countedAt', { mode: 'timestamp' }),
    });
  `,
  'db/drizzle/0000_start.sql':
    'CREATE TABLE `shelves` (`id` text PRIMARY KEY NOT NULL, `dustedAt` integer, `countedAt` integer);\n',
  'db/index.ts': `
    import { drizzle } from 'drizzle-orm/better-sqlite3';
    import * as schema from './schema';

    export const db = drizzle('library.db', { schema });
  `,
  'queues.ts': `
    import { Queue } from 'bullmq';

    export const dustQueue = new Queue('dust');
  `,
  'workers/dust.ts': `
    import { Worker } from 'bullmq';
    import { eq } from 'drizzle-orm';
    import { db } from '../db';
    import { shelves } from '../db/schema';

    export class DustWorker {
      static build() {
        return new Worker('dust', async (job) => {
          await db.update(shelves).set({ dustedAt: new Date() }).where(eq(shelves.id, job.data.id));
        });
      }
    }
  `,
  'workers/index.ts': `
    import { DustWorker } from './dust';

    export const builders = {
      dust: async () => DustWorker.build(),
    };
  `,
  'trpc/index.ts': `
    import { initTRPC, TRPCError } from '@trpc/server';

    const t = initTRPC.context<{ user?: { role: string }; ip: string }>().create();

    function limitRate(most: number) {
      return async ({ ctx, next }) => {
        if (ctx.ip.length > most) throw new TRPCError({ code: 'TOO_MANY_REQUESTS' });
        return next();
      };
    }

    export const router = t.router;
    export const publicProcedure = t.procedure.use(limitRate(100));
    export const memberProcedure = t.procedure.use(function isMember({ ctx, next }) {
      if (!ctx.user) throw new TRPCError({ code: 'UNAUTHORIZED' });
      return next();
    });
    export const adminProcedure = memberProcedure.use(function isAdmin({ ctx, next }) {
      if (ctx.user.role !== 'admin') throw new TRPCError({ code: 'FORBIDDEN' });
      return next();
    });
  `,
  'trpc/app.ts': `
    import { z } from 'zod';
    import { dustQueue } from '../queues';
    import { adminProcedure, memberProcedure, publicProcedure, router } from './index';

    const shelvesRouter = router({
      dustNow: adminProcedure.input(z.object({ id: z.string() })).mutation(async ({ input }) => {
        await dustQueue.add('dust', input);
      }),
    });

    export const appRouter = router({ shelves: shelvesRouter });
    export type AppRouter = typeof appRouter;
  `,
  'web/trpc.ts': `
    import { createTRPCContext } from '@trpc/tanstack-react-query';
    import type { AppRouter } from '../trpc/app';

    export const { useTRPC } = createTRPCContext<AppRouter>();
  `,
  'web/Shelf.tsx': `
    import { useMutation } from '@tanstack/react-query';
    import { useTRPC } from './trpc';

    export function Shelf({ id }) {
      const api = useTRPC();
      const { mutate } = useMutation(api.shelves.dustNow.mutationOptions());
      return <button onClick={() => mutate({ id })}>Dust</button>;
    }
  `,
  'api/covers.ts': `
    import { Hono } from 'hono';

    export default new Hono().post('/', (c) => c.json({ stored: true }));
  `,
  'api/version.ts': `
    import { Hono } from 'hono';

    export default new Hono().get('/', (c) => c.json({ version: process.env.VERSION ?? 'unknown' }));
  `,
  'api/metrics.ts': `
    import { Hono } from 'hono';
    import { bearerAuth } from 'hono/bearer-auth';

    export default new Hono().get('/', bearerAuth({ token: process.env.METRICS }), (c) => c.text('up 1'));
  `,
  'api/index.ts': `
    import { Hono } from 'hono';
    import covers from './covers';
    import metrics from './metrics';
    import version from './version';

    const v1 = new Hono().route('/covers', covers);

    export default new Hono()
      .basePath('/api')
      .route('/version', version)
      .route('/metrics', metrics)
      .route('/v1', v1)
      .route('/covers', covers);
  `,
  'mobile/package.json': '{ "name": "mobile", "dependencies": { "react-native": "*" } }',
  'mobile/server.ts': `
    import { useQuery } from '@tanstack/react-query';

    export function useServerVersion(settings: { address: string }) {
      return useQuery({
        queryKey: ['version'],
        queryFn: async () => {
          const response = await fetch(\`\${settings.address}/api/version\`);
          const data = await response.json();
          return data.version as string;
        },
      });
    }

    export function uploadCover(settings: { address: string }, body: Blob) {
      return fetch(\`\${settings.address}/api/covers\`, { method: 'POST', body });
    }
  `,
};

const GUARD = 'bearerAuth({ token: process.env.METRICS })';

describe('review of an application with Hono, tRPC, Drizzle and a queue', () => {
  const box = useSandbox('suite');
  let app: Reviewable;
  before(async () => (app = await reviewable(box, FILES)));

  it('finds the client of one of two mounts', async () => {
    assert.deepEqual(await app.findings({ 'api/index.ts': ["\n  .route('/covers', covers)", ''] }), [
      'error broken-request POST /api/covers @ mobile/server.ts',
    ]);
  });

  it('finds the client of a renamed procedure', async () => {
    const [finding, ...others] = await app.findings({ 'trpc/app.ts': ['dustNow', 'clean'] });
    assert.match(finding, /^error broken-request .*shelves\.dustNow @ web\/Shelf\.tsx$/);
    assert.deepEqual(others, []);
  });

  it('finds the reader of a renamed field', async () => {
    assert.deepEqual(await app.findings({ 'api/version.ts': ['{ version:', '{ release:'] }), [
      'error removed-field version @ mobile/server.ts',
    ]);
  });

  for (const weaker of ['publicProcedure', 'memberProcedure']) {
    it(`finds an admin procedure made a ${weaker}`, async () => {
      const found = await app.findings({ 'trpc/app.ts': ['dustNow: adminProcedure', `dustNow: ${weaker}`] });
      assert.match(found.join(), /^error lost-guard .*shelves\.dustNow @ trpc\/app\.ts$/);
    });
  }

  it('finds middleware that was removed, but not one moved to the router', async () => {
    assert.deepEqual(await app.findings({ 'api/metrics.ts': [`${GUARD}, `, ''] }), [
      'error lost-guard GET /api/metrics @ api/metrics.ts',
    ]);
    assert.deepEqual(await app.findings({ 'api/metrics.ts': [`${GUARD}, `, '', '.get(', `.use(${GUARD}).get(`] }), []);
  });

  it('finds a queue that is fed after its worker is gone', async () => {
    const edits = { 'workers/dust.ts': null, 'workers/index.ts': 'export const builders = {};\n' };
    assert.deepEqual(await app.findings(edits), ['error orphan-job job:dust @ trpc/app.ts']);
  });

  it('finds an update of a dropped column', async () => {
    const edits = {
      'db/schema.ts': ["  dustedAt: integer('dustedAt', { mode: 'timestamp' }),\n", ''],
      'db/drizzle/0001_dust.sql': 'ALTER TABLE `shelves` DROP COLUMN `dustedAt`;',
    };
    assert.deepEqual(await app.findings(edits), ['error dropped-column shelves.dustedAt @ workers/dust.ts']);
  });

  it('misses the migration of a renamed column', async () => {
    const found = await app.findings({ 'db/schema.ts': ["integer('countedAt'", "integer('checkedAt'"] });
    assert.ok(found.includes('warning missing-migration shelves.checkedAt @ db/schema.ts'), found.join());
    assert.ok(found.every((it) => it.startsWith('warning')));
  });

  it('sets severities and accepts findings as configured', async () => {
    const settings = `
      review:
        rules: { removed-field: warning }
        accept:
          - { rule: lost-guard, subject: GET /api/metrics, why: Metrics are public now. }
    `;
    const edits = {
      'api/version.ts': ['{ version:', '{ release:'],
      'api/metrics.ts': [`${GUARD}, `, ''],
      'ai-context.yaml': settings,
    };
    assert.deepEqual(await app.findings(edits), ['warning removed-field version @ mobile/server.ts']);
    const { accepted } = await app.engine.run('review', {});
    assert.deepEqual(
      accepted.map(({ why }) => why),
      ['Metrics are public now.'],
    );
  });
});
