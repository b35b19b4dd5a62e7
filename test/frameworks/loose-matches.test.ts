import assert from 'node:assert/strict';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('a request', () => {
  const box = useSandbox();

  it('is held to what follows a rest parameter', async () => {
    const { callers } = await questionsAbout(box, {
      'requirements.txt': 'flask\n',
      'app.py': `
        from flask import Flask

        app = Flask(__name__)

        @app.get('/pages/<path:page>/history')
        def history(page):
            pass

        @app.get('/pages/<path:page>/source')
        def source(page):
            pass
      `,
      'web/pages.js': `
        export const history = () => fetch('/pages/glazes/celadon/history');
        export const source = (page) => fetch(\`/pages/\${page}/source\`);
        export const talk = () => fetch('/pages/glazes/talk');
      `,
    });
    assert.deepEqual(await callers('GET /pages/{page*}/history'), ['web/pages.js:1']);
    assert.deepEqual(await callers('GET /pages/{page*}/source'), ['web/pages.js:2']);
  });

  describe("of a client in its server's package", () => {
    const things = ['kilns', 'glazes', 'clays', 'wheels', 'potters'];
    const FILES = {
      'requirements.txt': 'fastapi\nhttpx\n',
      'studio/server/api.py': [
        'from fastapi import FastAPI',
        'app = FastAPI()',
        ...[...things, 'shelves'].map((it) => `@app.get('/v1/{studio}/${it}')\ndef list_${it}(studio): pass`),
      ].join('\n'),
      'studio/client/api.py': [
        'import httpx',
        ...things.map((it) => `def ${it}(base): return httpx.get(f'{base}/${it}')`),
      ].join('\n'),
      'studio/client/generic.py': 'import httpx\n\ndef listing(kind):\n    return httpx.get(kind.url)\n',
    };

    it('has the base that its neighbours agree on, also one with a parameter', async () => {
      const { callers } = await questionsAbout(box, FILES);
      assert.deepEqual(await callers('GET /v1/{studio}/kilns'), ['studio/client/api.py:2']);
    });

    it('is a blind spot where its URL is not known', async () => {
      const { engine } = await questionsAbout(box, FILES);
      const { blindSpots } = await engine.run('callers', { target: 'GET /v1/{studio}/shelves' });
      assert.deepEqual(
        blindSpots.map(({ path }) => path),
        ['studio/client/generic.py'],
      );
    });
  });

  it("to an unknown host does not reach its own server's route by that route's end", async () => {
    const { callers } = await questionsAbout(box, {
      'package.json': '{ "dependencies": { "express": "5" } }',
      'server/app.js': `
        import express from 'express';

        express().get('/api/kilns/:id/log', (request, response) => response.end());
      `,
      'server/workers.js': `
        export const logOf = (worker, id) => fetch(\`http://\${worker.host}/kilns/\${id}/log\`);
      `,
      'web/kilns.js': `
        export const logOf = (host, id) => fetch(\`http://\${host}/kilns/\${id}/log\`);
      `,
    });
    assert.deepEqual(await callers('GET /api/kilns/{id}/log'), ['web/kilns.js:1?']);
  });

  it("takes an unknown base for a tenant's prefix, where that explains its first word", async () => {
    const { callers } = await questionsAbout(box, {
      'package.json': '{ "dependencies": { "express": "5" } }',
      'server/app.js': `
        import express from 'express';

        const app = express();
        app.get('/:studio/kilns/count', (request, response) => response.end());
        app.get('/:studio/reports/kilns/count', (request, response) => response.end());
      `,
      'web/kilns.js': `
        export const report = (base) => fetch(\`\${base}/reports/kilns/count\`);
        export const count = (base) => fetch(\`\${base}/north/kilns/count\`);
      `,
    });
    assert.deepEqual(await callers('GET /{studio}/reports/kilns/count'), ['web/kilns.js:1?']);
    assert.deepEqual(await callers('GET /{studio}/kilns/count'), ['web/kilns.js:2']);
  });
});
