import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('a server that makes requests', () => {
  const box = useSandbox();

  it('has a trace of bounded size where each route asks all later ones', async () => {
    const numbers = Array.from({ length: 16 }, (_, at) => at);
    const routeOf = (own: number) => `
      app.post('/step${own}', async () => {
        await pool.query('INSERT INTO steps VALUES (1)');
        ${numbers
          .slice(own + 1)
          .map((next) => `await fetch('http://localhost/step${next}', { method: 'POST' });`)
          .join('\n')}
      });
    `;
    const { engine } = await questionsAbout(box, {
      'package.json': manifest('express', 'pg'),
      'schema.sql': 'CREATE TABLE steps (id int);',
      'app.js': `const app = require('express')(), pool = new (require('pg').Pool)();${numbers.map(routeOf).join('')}`,
    });
    const { total } = await engine.run('trace', { target: 'POST /step0' });
    assert.equal(total, numbers.length);
  });

  it('names the request at which a long row of servers is cut', async () => {
    const routeOf = (own: number) => `
      app.post('/step${own}', async () => {
        await pool.query('INSERT INTO step${own} VALUES (1)');
        ${own < 4 ? `await fetch('http://localhost/step${own + 1}', { method: 'POST' });` : ''}
      });
    `;
    const numbers = [0, 1, 2, 3, 4];
    const { engine } = await questionsAbout(box, {
      'package.json': manifest('express', 'pg'),
      'schema.sql': numbers.map((it) => `CREATE TABLE step${it} (id int);`).join('\n'),
      'app.js': `const app = require('express')(), pool = new (require('pg').Pool)();${numbers.map(routeOf).join('')}`,
    });
    const cut = await engine.run('trace', { target: 'POST /step0' });
    assert.deepEqual([cut.total, cut.blindSpots.map(({ name }) => name)], [4, ['POST /step4']]);
    const whole = await engine.run('trace', { target: 'POST /step1' });
    assert.deepEqual([whole.total, whole.complete], [4, true]);
  });

  it('runs a handler that another hands its work to, and none that is only registered', async () => {
    const { tablesReached } = await questionsAbout(box, {
      'package.json': manifest('express', 'pg'),
      'schema.sql': 'CREATE TABLE pots (id int);',
      'app.js': `
        const app = require('express')();
        const pool = new (require('pg').Pool)();
        const { retry } = require('retrying');

        const plant = () => pool.query('INSERT INTO pots VALUES (1)');
        const replant = () => retry(plant);
        function mount() {
          app.post('/plant', plant);
        }
        app.post('/replant', replant);
        app.post('/reload', () => mount());
      `,
    });
    assert.deepEqual(await tablesReached('POST /replant'), ['write pots']);
    assert.deepEqual(await tablesReached('POST /reload'), []);
  });

  it("is not linked to its own route by a loose match of another service's URL", async () => {
    const { callers } = await questionsAbout(box, {
      'requirements.txt': 'fastapi\nhttpx',
      'shop/api.py': `
        from fastapi import FastAPI

        app = FastAPI()

        @app.get("/v1/tools/{name}")
        def tool(name: str): ...
      `,
      'shop/vault.py': `
        import httpx

        def read_secret(base, mount, name):
            return httpx.get(f"{base}/v1/{mount}/{name}")
      `,
      'shop/client.py': `
        import httpx

        def read_tool(base, name):
            return httpx.get(f"{base}/v1/tools/{name}")
      `,
    });
    assert.deepEqual(await callers('GET /v1/tools/{name}'), ['shop/client.py:4']);
  });
});
