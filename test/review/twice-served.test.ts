import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a change to a router of tRPC that is served twice', () => {
  const box = useSandbox();
  const servedAt = (name) => `
      import { fetchRequestHandler } from '@trpc/server/adapters/fetch';
      import { ${name}Router } from '../../../../routers';

      export const GET = (req) => fetchRequestHandler({ endpoint: '/trpc/${name}', req, router: ${name}Router });
    `;
  const pageWith = (type) => `
      import { createTRPCReact } from '@trpc/react-query';
      import type { ${type} } from './routers';

      const api = createTRPCReact<${type}>();

      export const Hives = () => api.hives.count.useQuery().data.total;
    `;
  const FILES = {
    'package.json': manifest('next', '@trpc/server', '@trpc/react-query'),
    'routers.ts': `
      import { initTRPC } from '@trpc/server';
      import { Apiary } from './apiary';

      const t = initTRPC.create();
      const withApiary = t.procedure.use(({ next }) => next({ ctx: { apiary: new Apiary() } }));
      const hives = t.router({
        count: withApiary.query(({ ctx }) => ({ total: ctx.apiary.count() })),
      });

      export const webRouter = t.router({ hives });
      export const mobileRouter = t.router({ hives });
      export type WebRouter = typeof webRouter;
      export type Api = typeof webRouter;
    `,
    'apiary.ts': `
      export class Apiary {
        count() {
          return 3;
        }
      }
    `,
    'app/trpc/web/[trpc]/route.ts': servedAt('web'),
    'app/trpc/mobile/[trpc]/route.ts': servedAt('mobile'),
  };
  const RENAMED_FIELD = { 'routers.ts': ['total:', 'sum:'] };

  it("breaks the client whose type names the router, and the resolvers that read middleware's context", async () => {
    const { findings } = await reviewable(box, { ...FILES, 'page.tsx': pageWith('WebRouter') });
    assert.deepEqual(await findings(RENAMED_FIELD), ['error removed-field total @ page.tsx']);
    assert.deepEqual(await findings({ 'routers.ts': ['{ apiary:', '{ yard:'] }), [
      'error broken-reference apiary @ routers.ts',
    ]);
  });

  it('warns once of a client that may call either', async () => {
    const { findings } = await reviewable(box, { ...FILES, 'page.tsx': pageWith('Api') });
    assert.deepEqual(await findings(RENAMED_FIELD), ['warning removed-field total @ page.tsx']);
  });
});
