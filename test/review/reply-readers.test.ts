import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { dedented } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const PROJECT = {
  'package.json': manifest('express', '@trpc/server', '@trpc/react-query', '@reduxjs/toolkit', 'swr', 'axios', 'vue'),
  'server/app.ts': `
    import { initTRPC } from '@trpc/server';
    import { createExpressMiddleware } from '@trpc/server/adapters/express';
    import express from 'express';

    const listPots = () => [{ id: 1, glaze: 'ash' }];
    const t = initTRPC.create();
    const router = t.router({ pots: t.procedure.query(() => listPots()) });

    const app = express();
    app.use('/api/trpc', createExpressMiddleware({ router }));
    app.get('/api/pots', (req, res) => res.json(listPots()));
    app.get('/api/shelf', (req, res) => res.json({ items: listPots() }));
  `,
  'web/api.ts': `
    import { createApi, fetchBaseQuery } from '@reduxjs/toolkit/query/react';
    import { createTRPCReact } from '@trpc/react-query';
    import { createTRPCContext } from '@trpc/tanstack-react-query';
    import axios from 'axios';

    export const getPots = async () => (await axios.get('/api/pots')).data;
    export const getPage = async () => (await axios.get('/api/shelf')).data;
    export const api = createTRPCReact();
    export const { useTRPC } = createTRPCContext();
    export const shop = createApi({
      baseQuery: fetchBaseQuery({ baseUrl: '/api' }),
      endpoints: (build) => ({ getPots: build.query({ query: () => '/pots' }) }),
    });
  `,
};
const IMPORTS = `
  import { useInfiniteQuery, useMutation, useQuery } from '@tanstack/react-query';
  import { useState } from 'react';
  import { of, switchMap } from 'rxjs';
  import useSWRInfinite from 'swr/infinite';
  import { api, getPage, getPots, shop, useTRPC } from './api';
`;
const RENAMING = { 'server/app.ts': ['glaze', 'finish'] };

/** The bodies of functions that read a pot's glaze. */
const READERS = {
  'an infinite query': `
    const { data } = useInfiniteQuery({ queryFn: getPage });
    return data?.pages.flatMap((page) => page.items).map((pot) => pot.glaze);
  `,
  "an infinite query's selection": `
    const { data } = useInfiniteQuery({ queryFn: getPage, select: ({ pages }) => pages.flatMap((page) => page.items) });
    return data?.[0].glaze;
  `,
  "SWR's pages": `
    const { data } = useSWRInfinite((page) => \`/api/pots?page=\${page}\`);
    return data?.flat().map((pot) => pot.glaze);
  `,
  'a list beside its fallback': `
    const { data = [] } = useQuery({ queryFn: getPots });
    return data.filter(Boolean).sort((one, other) => other.glaze);
  `,
  'a copy of a list': `
    const { data } = useQuery({ queryFn: getPots });
    return [...(data ?? [])].reverse().map((pot) => pot.glaze);
  `,
  'items that gain a field': `
    const pots = await getPots();
    return pots.map((pot) => ({ ...pot, isNew: true })).map((pot) => pot.glaze);
  `,
  'a callback by its name': `
    const label = (pot) => pot.glaze;
    return (await getPots()).map(label);
  `,
  'props that are spread': `
    const Card = ({ glaze }) => <b>{glaze}</b>;
    return (await getPots()).map((pot) => <Card {...pot} />);
  `,
  'a constructor': `
    class Pot {
      constructor(json) {
        this.finish = json.glaze;
      }
    }
    return new Pot((await getPots())[0]);
  `,
  'state that grows': `
    const [pots, setPots] = useState([]);
    getPage().then((page) => setPots((earlier) => [...earlier, ...page.items]));
    return pots.map((pot) => pot.glaze);
  `,
  "a mutation's callback": `
    const { mutate } = useMutation({ mutationFn: getPots });
    mutate({}, { onSuccess: ([pot]) => pot.glaze });
  `,
  'a hook that renames its data': `
    const usePots = () => {
      const { data, ...rest } = api.pots.useQuery();
      return { pots: data, ...rest };
    };
    return usePots().pots[0].glaze;
  `,
  "tRPC's options": `
    const { data } = useQuery({ ...useTRPC().pots.queryOptions(), retry: false });
    return data?.map((pot) => pot.glaze);
  `,
  "tRPC's suspense": `
    const [pots] = api.pots.useSuspenseQuery();
    return pots.map((pot) => pot.glaze);
  `,
  "tRPC's selection": `
    const { data } = api.pots.useQuery(undefined, { select: (pots) => pots[0] });
    return data?.glaze;
  `,
  "RTK Query's lazy hook": `
    const [, { currentData }] = shop.useLazyGetPotsQuery();
    return currentData?.[0].glaze;
  `,
  'a stream that switches': `
    of(1)
      .pipe(switchMap(() => getPots()))
      .subscribe(([pot]) => pot.glaze);
  `,
};

describe('a field of a reply is followed', () => {
  const box = useSandbox();
  const filesBrokenIn = async (files) => {
    const findings = await (await reviewable(box, { ...PROJECT, ...files })).findings(RENAMING);
    return [...new Set(findings)];
  };

  for (const [name, body] of Object.entries(READERS)) {
    it(`through ${name}`, async () => {
      const reader = `${dedented(IMPORTS)}export async function read() {\n${dedented(body)}}\n`;
      assert.deepEqual(await filesBrokenIn({ 'web/read.tsx': reader }), ['error removed-field glaze @ web/read.tsx']);
    });
  }

  it('through what Vue and Svelte work out from it', async () => {
    const files = {
      'web/Shelf.vue': `
        <script setup>
        import { computed, ref } from 'vue';
        import { getPots } from './api';

        const pots = ref([]);
        getPots().then((more) => pots.value.push(...more));
        const shown = computed(() => pots.value.slice(0, 5));
        </script>

        <template><p v-for="pot in shown">{{ pot.glaze }}</p></template>
      `,
      'web/Shelf.svelte': `
        <script>
        import { getPots } from './api';

        const pots = await getPots();
        const shown = $derived(pots.slice(0, 5));
        </script>

        {#each shown as pot}<p>{pot.glaze}</p>{/each}
      `,
    };
    assert.deepEqual(await filesBrokenIn(files), ['error removed-field glaze @ web/Shelf.svelte, web/Shelf.vue']);
  });

  it('no further than a client that sets it itself', async () => {
    const reader = `
      import { getPots } from './api';

      export async function read() {
        const pots = (await getPots()).map((pot) => ({ ...pot, glaze: 'none' }));
        return pots.map((pot) => pot.glaze);
      }
    `;
    assert.deepEqual(await filesBrokenIn({ 'web/read.ts': reader }), []);
  });
});
