import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const SERVER = `
  import express from 'express';

  express()
    .get('/api/books/:id', () => {})
    .get('/api/books/new', () => {})
    .get('/api/films/:id', () => {});
`;

describe('a URL that travels', () => {
  const box = useSandbox();
  const withServer = (files) => questionsAbout(box, { 'server/app.js': SERVER, ...files });

  it("from a subclass's constructor to its base", async () => {
    const ask = await withServer({
      'web/api.js': `
        class Resource {
          constructor(root) { this.root = root; }
          load(id) { return fetch(\`\${this.root}/\${id}\`); }
        }
        class Films extends Resource {
          constructor() { super('/api/films'); }
        }

        export const show = (id) => new Films().load(id);
      `,
    });
    assert.deepEqual(await ask.callers('GET /api/films/{id}'), ['web/api.js:9']);
  });

  it('through an interceptor', async () => {
    const ask = await withServer({
      'web/api.js': `
        import axios from 'axios';

        const http = axios.create();
        http.interceptors.request.use((request) => {
          request.url = '/api/films' + request.url;
          return request;
        });

        export const show = () => http.get('/7');
      `,
    });
    assert.deepEqual(await ask.callers('GET /api/films/{id}'), ['web/api.js:9']);
  });

  it('as a word that some callers give and others do not', async () => {
    const ask = await withServer({
      'web/api.js': `
        const load = (kind) => fetch(\`/api/books/\${kind}\`);

        export const latest = () => load('new');
        export const any = (input) => load(input.value);
      `,
    });
    assert.deepEqual(await ask.callers('GET /api/books/new'), ['web/api.js:3']);
    assert.deepEqual(await ask.callers('GET /api/books/{id}'), ['web/api.js:1']);
  });

  it('from a test, which does not make its route a called one', async () => {
    const ask = await withServer({
      'test/films.test.js': "it('shows', ({ app }) => app.inject({ url: '/api/films/7' }));",
    });
    assert.deepEqual(await ask.callers('GET /api/films/{id}'), ['test/films.test.js:1']);
    assert.equal((await ask.engine.run('routes', { uncalled: true })).items.length, 3);
  });
});

describe('an object that travels', () => {
  const box = useSandbox();

  it('on the context of tRPC, as its type declares', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('@trpc/server'),
      'router.ts': `
        import { initTRPC } from '@trpc/server';

        class Loans { renew() {} }

        const t = initTRPC.context<{ loans: Loans }>().create();
        const timed = t.procedure.use(({ ctx, next }) => next({ ctx: { ...ctx, start: 0 } }));

        export const renew = timed.mutation(({ ctx: { loans } }) => loans.renew());
      `,
    });
    assert.deepEqual(await ask.callers('Loans.renew'), ['router.ts:8']);
  });

  it('out of a store', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('pinia'),
      'shelf.js': `
        import { defineStore } from 'pinia';

        function clear() {}

        const useShelf = defineStore('shelf', () => ({ empty: clear }));

        export const reset = () => useShelf().empty();
      `,
    });
    assert.ok((await ask.callers('clear')).includes('shelf.js:7'));
  });

  it('into a test, as a fixture', async () => {
    const ask = await questionsAbout(box, {
      'shelf.py': 'class Shelf:\n    def clear(self): ...',
      'conftest.py': `
        from pytest import fixture
        from shelf import Shelf

        @fixture(scope="module")
        def shelf():
            yield Shelf()
      `,
      'tests/unit/test_shelf.py': 'def test_clears(shelf):\n    shelf.clear()',
    });
    assert.deepEqual(await ask.callers('Shelf.clear'), ['tests/unit/test_shelf.py:2']);
  });

  it("through a bundler's alias, and into a command without an extension", async () => {
    const ask = await questionsAbout(box, {
      'vite.config.ts':
        "export default { resolve: { alias: [{ find: 'shelf', replacement: resolve('lib/shelf') }] } };",
      'lib/shelf/index.js': 'export function clear() {}',
      'main.js': "import { clear } from 'shelf';\nclear();",
      'loans.py': 'def expire(): ...',
      nightly: '#!/usr/bin/env python3\nimport loans\nloans.expire()',
    });
    assert.deepEqual(await ask.callers('clear'), ['main.js:2']);
    assert.deepEqual(await ask.callers('expire'), ['nightly:3']);
  });
});
