import assert from 'node:assert/strict';
import { reviewable } from '../review/reviewing';
import { useSandbox } from '../tools/sandbox';

const FILES = {
  'requirements.txt': 'flask',
  'app.py': `
    from flask import Flask

    app = Flask(__name__)

    @app.post("/api/beds")
    def plant(): ...
  `,
  'static/js/server.js': `
    const API = '/api';

    function send(path) {
      return fetch(API + path, { method: 'POST' });
    }
  `,
  'static/js/beds.js': `
    function plantBed() {
      send('/beds');
    }
  `,
  'static/js/chart.js': `
    export function draw() {
      send('/chart');
    }
  `,
  'templates/beds.html': `
    <button onclick="plantBed()">Plant</button>
  `,
};

async function callersOf({ engine }, target) {
  const { items } = await engine.run('callers', { target });
  return items.map(({ path, line }) => `${path}:${line}`);
}

describe('scripts that are no modules', () => {
  const box = useSandbox();

  it('share their top-level names with each other and with pages', async () => {
    const app = await reviewable(box, FILES);
    assert.deepEqual(await callersOf(app, 'send'), ['static/js/beds.js:2']);
    assert.deepEqual(await callersOf(app, 'plantBed'), ['templates/beds.html:1']);
    assert.deepEqual(await callersOf(app, 'POST /api/beds'), ['static/js/beds.js:2']);
  });

  it('leave a name unlinked for as long as two of them declare it', async () => {
    const app = await reviewable(box, { ...FILES, 'static/js/other.js': 'function receive() {}' });
    app.change({ 'static/js/other.js': ['receive', 'send'] });
    assert.deepEqual(await callersOf(app, 'static/js/server.js#send'), []);
    app.change({});
    assert.deepEqual(await callersOf(app, 'static/js/server.js#send'), ['static/js/beds.js:2']);
  });

  it('break where a shared function is renamed, and not where it moves', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'static/js/beds.js': ['plantBed', 'sowBed'] }), [
      'error broken-reference plantBed @ templates/beds.html',
    ]);
    const moved = { 'static/js/beds.js': null, 'static/js/garden.js': FILES['static/js/beds.js'] };
    assert.deepEqual(await findings(moved), []);
    const onWindow = { 'static/js/beds.js': ['function plantBed()', 'window.plantBed = function ()'] };
    assert.doesNotMatch((await findings(onWindow)).join(), /error/);
  });
});
