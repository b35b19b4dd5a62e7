import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const SERVER = {
  'package.json': manifest('express', 'zod', 'axios', '@tanstack/react-query'),
  'schemas.js': `
    import { z } from 'zod';
    export const NewBed = z.object({ name: z.string() });
    export const Bed = NewBed.extend({ id: z.number(), light: z.string() });
  `,
  'server.js': `
    import express from 'express';
    import { Bed, NewBed } from './schemas';
    import { rename } from './rename';
    const app = express();
    app.post('/beds', (req, res) => {
      const bed = NewBed.parse(req.body);
      res.status(201).json(Bed.parse(dig(bed)));
    });
    app.get('/beds', (req, res) => res.json(Bed.array().parse(all())));
    app.put('/beds/:id', (req, res) => res.json(rename(req.params.id, req.body)));
  `,
  'rename.js': `
    import { NewBed } from './schemas';
    export const rename = (id, given) => save(id, NewBed.parse(given));
  `,
};
const NEEDS_SOIL = { 'schemas.js': ['name: z.string()', 'name: z.string(), soil: z.string()'] };

describe('a body that is handed to its request', () => {
  const box = useSandbox();
  const API = `
    import axios from 'axios';
    export const addBed = (bed) => axios.post('/beds', { ...bed });
    export const addNamed = (options) => addBed({ name: options.title });
  `;
  const withForm = (page) => reviewable(box, { ...SERVER, 'page.js': `import axios from 'axios';\n${page}` });
  const withPage = (page, api = API) => reviewable(box, { ...SERVER, 'api.js': api, 'page.js': page });

  it('is judged at the call that settles it, and only there', async () => {
    const { findings } = await withPage(`
      import { addNamed } from './api';
      export const save = () => addNamed({ title: 'Herbs' });
    `);
    assert.deepEqual(await findings(NEEDS_SOIL), ['warning missing-input soil @ api.js']);
  });

  it("is followed through another file's mutation, to a schema in the handler's helper", async () => {
    const api = `
      import axios from 'axios';
      import { useMutation } from '@tanstack/react-query';
      export const useRename = () => useMutation({ mutationFn: (bed) => axios.put('/beds/1', bed) });
    `;
    const page = `
      import { useRename } from './api';
      export function Page() {
        const { mutate: rename } = useRename();
        return () => rename({ name: 'Herbs' });
      }
    `;
    const { findings } = await withPage(page, api);
    assert.deepEqual(await findings(NEEDS_SOIL), ['warning missing-input soil @ page.js']);
  });

  it('is followed through a hook that is told the URL', async () => {
    const { findings } = await withPage(`
      import axios from 'axios';
      import { useMutation } from '@tanstack/react-query';
      const usePost = (path) => ({ ...useMutation({ mutationFn: (body) => axios.post(path, body) }), toast });
      export function Page() {
        const { mutateAsync } = usePost('/beds');
        return () => mutateAsync({ name: 'Herbs' });
      }
    `);
    assert.ok((await findings(NEEDS_SOIL)).some((it) => it.includes('page.js')));
  });

  it('lacks a field that is required inside one of its objects', async () => {
    const nested = await withForm(
      "export const save = () => axios.post('/beds', { name: 'Herbs', size: { width: 1 } });",
    );
    const sized = {
      'schemas.js': ['name: z.string()', 'name: z.string(), size: z.object({ width: z.number(), depth: z.number() })'],
    };
    assert.deepEqual(await nested.findings(sized), ['warning missing-input depth @ page.js']);
  });

  it("lacks a field that none of a form's code spells", async () => {
    const form = await withForm(
      "export const Form = () => [register('name'), handleSubmit((data) => axios.post('/beds', data))];",
    );
    assert.deepEqual(await form.findings(NEEDS_SOIL), ['warning missing-input soil @ page.js']);
    assert.deepEqual(
      await form.findings({ ...NEEDS_SOIL, 'page.js': ["register('name')", "register('name'), register('soil')"] }),
      [],
    );
  });

  it('is judged when only the caller is edited, unless it is no literal', async () => {
    const { findings } = await withPage(`
      import { addBed } from './api';
      export const save = (form) => addBed({ name: 'Herbs' });
    `);
    assert.deepEqual(await findings({ 'page.js': ["name: 'Herbs'", ''] }), ['warning missing-input name @ page.js']);
    assert.deepEqual(await findings({ 'page.js': ["name: 'Herbs'", '...form'] }), []);
  });
});

describe('a reply', () => {
  const box = useSandbox();
  const CLIENT = `
    export async function lights() {
      const beds = await (await fetch('/beds')).json();
      return beds.map((bed) => bed.light);
    }
    export async function add(form) {
      const response = await fetch('/beds', { method: 'POST', body: form });
      return response.status === 201;
    }
  `;

  it('has only the fields of the schema that it is parsed by', async () => {
    const { findings } = await reviewable(box, { ...SERVER, 'client.js': CLIENT });
    assert.deepEqual(await findings({ 'schemas.js': [', light: z.string()', ''] }), [
      'error removed-field light @ client.js',
    ]);
    assert.deepEqual(await findings({ 'schemas.js': [', light: z.string() })', ' }).passthrough()'] }), []);
  });

  it('keeps the status that a client tests for', async () => {
    const { findings } = await reviewable(box, { ...SERVER, 'client.js': CLIENT });
    const plain = { 'server.js': ['res.status(201)', 'res'] };
    assert.deepEqual(await findings(plain), ['warning broken-request POST /beds @ client.js']);
    assert.deepEqual(await findings({ ...plain, 'client.js': ['201', '200'] }), []);
  });

  for (const model of ['Optional[Bed]', 'Bed | None'])
    it(`has the fields of a response model that is ${model}`, async () => {
      const { findings } = await reviewable(box, {
        'requirements.txt': 'fastapi\n',
        'main.py': `
          from typing import Optional
          from fastapi import FastAPI
          from pydantic import BaseModel

          app = FastAPI()

          class Bed(BaseModel):
              id: int
              light: str

          @app.get("/bed", response_model=${model})
          def bed():
              return first()
        `,
        'client.js': "export const light = async () => (await (await fetch('/bed')).json()).light;",
      });
      assert.deepEqual(await findings({ 'main.py': ['    light: str\n', ''] }), [
        'error removed-field light @ client.js',
      ]);
    });

  it('is followed through a context, and through a query that is a prop', async () => {
    const { findings } = await reviewable(box, {
      ...SERVER,
      'beds.jsx': `
        import { createContext, useContext } from 'react';
        import { useQuery } from '@tanstack/react-query';
        import { Grid } from './grid';

        const BedsContext = createContext(null);
        export const useBeds = () => useContext(BedsContext);

        export function Beds() {
          const query = useQuery({ queryFn: async () => (await fetch('/beds')).json() });
          return <BedsContext.Provider value={query.data}><Grid query={query} /></BedsContext.Provider>;
        }
      `,
      'grid.jsx': 'export const Grid = ({ query }) => query.data.map((bed) => bed.light);',
      'legend.jsx': `
        import { useBeds } from './beds';
        export const Legend = () => useBeds().map((bed) => bed.light);
      `,
    });
    assert.deepEqual(await findings({ 'schemas.js': [', light: z.string()', ''] }), [
      'error removed-field light @ grid.jsx, legend.jsx',
    ]);
  });

  it("is followed from SvelteKit's load into a component, and from an action's failure", async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('@sveltejs/kit', 'svelte'),
      'src/routes/+page.server.js': `
        export const load = () => ({ beds: [{ id: 1, light: 'sun' }] });
        export const actions = { default: (event) => (event.ok ? { saved: true } : fail(400, { noName: true })) };
      `,
      'src/routes/+page.svelte': `
        <script>
          import Bed from './Bed.svelte';
          let { data, form } = $props();
        </script>
        {#each data.beds as bed}<Bed {bed} />{/each}
        {#if form?.noName}!{/if}
      `,
      'src/routes/Bed.svelte': '<script>let { bed } = $props();</script>{bed.light}',
    });
    const edited = (...edit) => findings({ 'src/routes/+page.server.js': edit });
    assert.deepEqual(await edited(", light: 'sun'", ''), ['warning removed-field light @ src/routes/Bed.svelte']);
    assert.deepEqual(await edited('noName', 'unnamed'), ['error removed-field noName @ src/routes/+page.svelte']);
  });

  const spotsWith = async (files) => {
    const { change, engine } = await reviewable(box, {
      'package.json': manifest('express', 'react'),
      'server.js': "require('express')().get('/bed', (req, res) => res.json({ id: 1, light: 'sun' }));",
      ...files,
    });
    change({ 'server.js': [", light: 'sun'", ''] });
    const { blindSpots } = await engine.run('review', {});
    return blindSpots.filter(({ name }) => name === 'light').map(({ path }) => path);
  };

  it('is a blind spot past a provider', async () => {
    const provided = {
      'context.jsx': `
        import { createContext, useContext } from 'react';
        const Context = createContext();
        export const useBed = () => useContext(Context);
        export const BedProvider = (props) => <Context.Provider value={props} />;
      `,
      'page.jsx': `
        import { BedProvider } from './context';
        export const Page = async () => <BedProvider bed={await (await fetch('/bed')).json()} />;
      `,
      'legend.jsx': `
        import { useBed } from './context';
        export const Legend = () => useBed().bed.light;
      `,
    };
    assert.deepEqual(await spotsWith(provided), ['legend.jsx']);
  });

  it('is a blind spot where the URL of a request is not known', async () => {
    const unknown = {
      'page.js': 'export const show = async (el) => (await (await fetch(el.dataset.url)).json()).light;',
    };
    assert.deepEqual(await spotsWith(unknown), ['page.js']);
  });

  it("is no blind spot far from such a request, or in a library's copy", async () => {
    const request = 'export const load = (el) => fetch(el.dataset.url);';
    const reader = 'export const lamp = (room) => room.light;';
    const elsewhere = {
      'page.js': [request, ...Array(40).fill('// Room.'), reader].join('\n'),
      'editor.js': [request, reader, `export const icons = '${'icon '.repeat(100)}';`].join('\n'),
    };
    assert.deepEqual(await spotsWith(elsewhere), []);
  });
});
