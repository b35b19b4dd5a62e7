import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const SCHEMA = `
  model Bed {
    id   Int    @id
    crop String
  }

  model Shed {
    id Int @id @default(autoincrement())
  }
`;

const TRPC = {
  'package.json': manifest('@trpc/server', '@trpc/react-query', '@prisma/client'),
  'schema.prisma': SCHEMA,
  'server.ts': `
    import { PrismaClient } from '@prisma/client';
    import { initTRPC } from '@trpc/server';
    import { createHTTPServer } from '@trpc/server/adapters/standalone';
    import { z } from 'zod';

    const createContext = async () => ({ db: new PrismaClient() });
    const t = initTRPC.context<typeof createContext>().create();

    export const router = t.router({
      beds: t.procedure.query(async ({ ctx }) => {
        const beds = await ctx.db.bed.findMany({ orderBy: { crop: 'asc' } });
        return beds.map((bed) => ({ ...bed, isRipe: true }));
      }),
      sow: t.procedure.output(z.object({ rows: z.number() })).mutation(({ ctx }) => plough(ctx)),
      weeds: t.procedure.query(() => []),
    });
    createHTTPServer({ router, createContext });
  `,
  'page.tsx': `
    import { createTRPCReact } from '@trpc/react-query';
    import type { router } from './server';

    const api = createTRPCReact<typeof router>();
    export const useRipe = () => api.beds.useQuery().data.filter((bed) => bed.isRipe);
    export const useWeeds = (ids) => api.useQueries((t) => ids.map((id) => t.weeds({ id })));

    export function useSow() {
      const { mutateAsync: sow } = api.sow.useMutation();
      return async () => (await sow()).rows;
    }
  `,
};

const ACTIONS = 'src/routes/beds/[id]/+page.server.ts';
const PAGE = 'src/routes/beds/[id]/+page.svelte';

const KIT = {
  'package.json': manifest('@sveltejs/kit', '@prisma/client'),
  'schema.prisma': SCHEMA,
  [ACTIONS]: `
    import { PrismaClient } from '@prisma/client';
    import { fail } from '@sveltejs/kit';

    export const actions = {
      sow: async ({ params }) => {
        if (!params.id) return fail(400, { reason: 'full' });
        await new PrismaClient().bed.create({ data: { crop: 'kale' } });
        return { rows: 2, reason: null };
      },
    };
  `,
  [PAGE]: `
    <script>
      let { form } = $props();
    </script>

    <form method="POST" action="?/sow">{form?.rows} {form?.reason}</form>
  `,
};

describe('a review of procedures and form actions', () => {
  const box = useSandbox();

  it('knows a context by the function that makes it, and a reply by what its rows are mapped to', async () => {
    const { findings } = await reviewable(box, TRPC);
    assert.deepEqual(await findings({ 'schema.prisma': ['crop', 'plant'] }), [
      'error dropped-column Bed.crop @ server.ts',
    ]);
    assert.deepEqual(await findings({ 'server.ts': ['isRipe', 'ripe'] }), ['error removed-field isRipe @ page.tsx']);
    assert.deepEqual(await findings({ 'server.ts': ['isRipe: true', '...ripenessOf(bed)'] }), [
      'warning removed-field isRipe @ page.tsx',
    ]);
  });

  it("follows a procedure's output schema, and the queries of a list", async () => {
    const { findings } = await reviewable(box, TRPC);
    assert.deepEqual(await findings({ 'server.ts': ['rows:', 'lines:'] }), ['error removed-field rows @ page.tsx']);
    assert.deepEqual(await findings({ 'server.ts': ['weeds:', 'pests:'] }), [
      'error broken-request GET /weeds @ page.tsx',
    ]);
  });

  it("holds a page against its actions, and an insert against a model's last field", async () => {
    const { findings } = await reviewable(box, KIT);
    assert.deepEqual(await findings({ [ACTIONS]: ['sow:', 'plant:'] }), [
      `error broken-request action:/beds/{id}?/sow @ ${PAGE}`,
    ]);
    assert.deepEqual(await findings({ [ACTIONS]: ['rows: 2, reason: null', 'lines: 2'] }), [
      `error removed-field rows @ ${PAGE}`,
    ]);
    assert.deepEqual(await findings({ 'schema.prisma': ['crop String', 'crop String\n  depth Int'] }), [
      `warning missing-input Bed.depth @ ${ACTIONS}`,
    ]);
  });
});
