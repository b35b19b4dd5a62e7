import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const ROUTE = 'server.ts';
const RENAME = { [ROUTE]: ['harvested:', 'picked:'] };
const SERVER = {
  'package.json': manifest('express', 'react', 'vue', 'svelte', '@tanstack/react-query'),
  [ROUTE]: `
    import express from 'express';

    express().get('/api/garden', (req, res) => res.json({ totals: { harvested: 3 }, beds: [{ harvested: 1 }] }));
  `,
  'web/api.ts': "export const loadGarden = () => fetch('/api/garden').then((reply) => reply.json());",
};
const page = (imports, element) => `
  import { useQuery } from '@tanstack/react-query';
  import { loadGarden } from './api';
  ${imports}

  export function Page({ forecast }) {
    const { data } = useQuery({ queryKey: ['garden'], queryFn: loadGarden });
    return ${element};
  }
`;
const TOTALS = 'export const Totals = ({ totals }) => <b>{totals.harvested}</b>;';

const READERS = {
  'a text that is parsed': {
    'web/reader.ts': `
      export async function harvest() {
        const text = await (await fetch('/api/garden')).text();
        return JSON.parse(text).totals.harvested;
      }
    `,
  },
  "a component's prop": {
    'web/page.tsx': page("import { Totals } from './reader';", '<Totals totals={data.totals} />'),
    'web/reader.tsx': TOTALS,
  },
  'a prop that is passed on, to a component in memo': {
    'web/page.tsx': page("import { Frame } from './frame';", '<Frame garden={data} />'),
    'web/frame.tsx': `
      import { Bed } from './reader';

      export const Frame = (props) => props.garden.beds.map((bed) => <Bed bed={bed} />);
    `,
    'web/reader.tsx': `
      import { memo } from 'react';

      export const Bed = memo(({ bed: { harvested } }) => <b>{harvested}</b>);
    `,
  },
  "a helper's argument": {
    'web/page.tsx': page("import { caption } from './reader';", '<b>{caption(data.totals)}</b>'),
    'web/reader.ts': 'export const caption = (totals: { harvested: number }) => `${totals.harvested} kg`;',
  },
  "a query's select": {
    'web/reader.ts': `
      import { queryOptions, useQuery } from '@tanstack/react-query';
      import { loadGarden } from './api';

      const garden = queryOptions({ queryKey: ['garden'], queryFn: loadGarden });
      export const useHarvest = () => useQuery({ ...garden, select: (data) => data.totals }).data.harvested;
    `,
  },
  "a mutation's onSuccess": {
    'web/reader.ts': `
      import { useMutation } from '@tanstack/react-query';
      import { loadGarden } from './api';

      export const useHarvest = () => useMutation({ mutationFn: loadGarden, onSuccess: (data) => data.totals.harvested });
    `,
  },
  "a stream's subscriber": {
    'web/reader.ts': `
      import { HttpClient } from '@angular/common/http';
      import { map, take } from 'rxjs';

      export function show(http: HttpClient) {
        const totals = http.get('/api/garden').pipe(take(1), map((garden) => garden.totals));
        totals.subscribe({ next: (it) => alert(it.harvested) });
      }
    `,
  },
  'a copy that a schema has checked': {
    'web/reader.ts': `
      import { z } from 'zod';
      import { loadGarden } from './api';

      export const harvest = async () => ({ ...z.any().parse(await loadGarden()) }).totals.harvested;
    `,
  },
  "a Vue component's ref": {
    'web/reader.vue': `
      <script setup>
      import { onMounted, ref } from 'vue';
      import { loadGarden } from './api';

      const garden = ref();
      onMounted(async () => (garden.value = await loadGarden()));
      </script>
      <template><b>{{ garden.totals.harvested }}</b></template>
    `,
  },
  "a Vue component's prop": {
    'web/page.vue': `
      <script setup>
      import { loadGarden } from './api';
      import Totals from './reader.vue';

      const garden = await loadGarden();
      </script>
      <template><Totals :garden-totals="garden.totals" /></template>
    `,
    'web/reader.vue': `
      <script setup>
      defineProps(['gardenTotals']);
      </script>
      <template><b>{{ gardenTotals.harvested }}</b></template>
    `,
  },
  "a Svelte component's prop": {
    'web/page.svelte': `
      <script>
        import { loadGarden } from './api';
        import Totals from './reader.svelte';

        const garden = await loadGarden();
      </script>
      <Totals totals={garden.totals} />
    `,
    'web/reader.svelte': `
      <script>
        let { totals } = $props();
      </script>
      <b>{totals.harvested}</b>
    `,
  },
};

describe('a reply that is handed on', () => {
  const box = useSandbox();

  for (const [name, files] of Object.entries(READERS))
    it(`loses a field that is read from ${name}`, async () => {
      const app = await reviewable(box, { ...SERVER, ...files });
      const reader = Object.keys(files).at(-1);
      assert.deepEqual(await app.findings(RENAME), [`error removed-field harvested @ ${reader}`]);
    });

  for (const reply of [
    'answer(res, { harvested: 3 })',
    "res.json(pick(req.garden, ['harvested']))",
    'res.json(z.object({ harvested: z.number() }).parse(req.garden))',
    'res.json(new (class { toJSON() { return { harvested: 3 }; } })())',
  ])
    it(`loses a field of ${reply}`, async () => {
      const app = await reviewable(box, {
        ...SERVER,
        [ROUTE]: `
          import express from 'express';
          import { pick } from 'lodash';
          import { z } from 'zod';

          const answer = (res, body) => res.json(body);
          express().get('/api/garden', (req, res) => ${reply});
        `,
        'web/reader.ts':
          "import { loadGarden } from './api';\nexport const harvest = async () => (await loadGarden()).harvested;",
      });
      assert.deepEqual(await app.findings({ [ROUTE]: ['harvested', 'picked'] }), [
        'error removed-field harvested @ web/reader.ts',
      ]);
    });

  it("loses a field that is named like the transport's, where a wrapper has read the body", async () => {
    const app = await reviewable(box, {
      ...SERVER,
      [ROUTE]: "require('express')().get('/api/garden', (req, res) => res.json({ ok: true }));",
      'web/api.ts': `
        export async function getJson<T>(url: string) {
          const body = await (await fetch(url)).json();
          return body as T;
        }
        export const isUp = async () => (await fetch('/api/garden')).ok;
      `,
      'web/reader.ts': `
        import { getJson } from './api';

        export const isRipe = async () => (await getJson<{ ok: boolean }>('/api/garden')).ok;
      `,
    });
    assert.deepEqual(await app.findings({ [ROUTE]: ['ok:', 'ripe:'] }), ['error removed-field ok @ web/reader.ts']);
  });

  it('loses a key that changes its case, unless the reader converts keys or follows suit', async () => {
    const app = await reviewable(box, {
      ...SERVER,
      [ROUTE]: "require('express')().get('/api/garden', (req, res) => res.json({ bed_count: 3, row_count: 1 }));",
      'web/reader.ts': `
        import { loadGarden } from './api';

        export const beds = async () => (await loadGarden()).bed_count;
        export const rows = async () => (await loadGarden()).rowCount;
      `,
    });
    const respell = ['bed_count', 'bedCount'];
    assert.deepEqual(await app.findings({ [ROUTE]: respell }), ['error removed-field bed_count @ web/reader.ts']);
    assert.deepEqual(await app.findings({ [ROUTE]: respell, 'web/reader.ts': respell }), []);
    assert.deepEqual(await app.findings({ [ROUTE]: ['row_count', 'rowCount'] }), []);
  });

  it('loses nothing in a component that is given something else', async () => {
    const app = await reviewable(box, {
      ...SERVER,
      'web/page.tsx': page("import { Totals } from './reader';", '<Totals totals={forecast} beds={data.beds} />'),
      'web/reader.tsx': TOTALS,
    });
    assert.deepEqual(await app.findings(RENAME), []);
  });
});
