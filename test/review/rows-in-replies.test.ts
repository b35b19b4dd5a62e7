import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const GARDEN = {
  'package.json': manifest('@trpc/server', '@trpc/react-query', '@prisma/client'),
  'schema.prisma': `
    model Bed {
      id     Int     @id
      soil   String
      plants Plant[]
    }

    model Plant {
      id     Int    @id
      height Int
      bed    Bed    @relation(fields: [bedId], references: [id])
      bedId  Int
    }
  `,
  'server.ts': `
    import { PrismaClient } from '@prisma/client';
    import { initTRPC } from '@trpc/server';
    import { createHTTPServer } from '@trpc/server/adapters/standalone';

    const db = new PrismaClient();
    const t = initTRPC.create();

    export const router = t.router({
      bed: t.procedure.query(() => db.bed.findFirst()),
      plants: t.procedure.query(async () => {
        const plants = await db.plant.findMany({ select: { height: true, bed: { select: { id: true } } } });
        return { plants: plants.slice(0, 9).map((plant) => ({ ...plant })), cursor: 9 };
      }),
    });
    createHTTPServer({ router });
  `,
  'page.tsx': `
    import { createTRPCReact } from '@trpc/react-query';
    import type { router } from './server';

    const api = createTRPCReact<typeof router>();
    export const useSoil = () => api.bed.useQuery().data.soil;

    export function usePlants() {
      const { data } = api.plants.useInfiniteQuery({}, { getNextPageParam: (page) => page.cursor });
      return data.pages.flatMap((page) => page.plants).map((plant) => [plant.height, plant.bed.id]);
    }
  `,
};

describe('a review of rows that a route returns', () => {
  const box = useSandbox();
  let garden: Reviewable;
  beforeEach(async () => (garden = await reviewable(box, GARDEN)));

  it("takes a whole row for its model's fields", async () => {
    assert.deepEqual(await garden.findings({ 'schema.prisma': ['soil', 'earth'] }), [
      'error removed-field soil @ page.tsx',
    ]);
  });

  it('follows what is selected through a spread, a relation and the pages of a query', async () => {
    const inServer = (...edit) => garden.findings({ 'server.ts': edit });
    assert.deepEqual(await inServer('height: true, ', ''), ['error removed-field height @ page.tsx']);
    assert.deepEqual(await inServer('{ id: true }', '{ soil: true }'), ['error removed-field id @ page.tsx']);
    assert.deepEqual(await inServer('cursor', 'next'), ['error removed-field cursor @ page.tsx']);
  });

  it('finds nothing where a selection gives way to whole rows', async () => {
    const selection = 'select: { height: true, bed: { select: { id: true } } }';
    assert.deepEqual(await garden.findings({ 'server.ts': [selection, 'include: { bed: true }'] }), []);
  });
});
