import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const PATHS = ['/beds', '/pots', '/seeds', '/tools', '/weeds'];
const RENAMED = { 'api/app.js': ["'/api/v1/pots'", "'/api/v1/tubs'"] };

const server = {
  'package.json': manifest('express', 'axios'),
  'api/app.js': [
    "const app = require('express')();",
    ...PATHS.map((path) => `app.get('/api/v1${path}', (request, response) => response.end());`),
  ].join('\n'),
};
const scriptAsking = (paths: string[]) =>
  [
    "import axios from 'axios';",
    'const api = axios.create({ baseURL: import.meta.env.API_URL });',
    ...paths.map((path) => `export const ${path.slice(1)} = () => api.get('${path}');`),
  ].join('\n');

describe("a route under a prefix that its client's unknown base holds", () => {
  const box = useSandbox();

  it('surely breaks a client whose other paths all fit under that prefix', async () => {
    const app = await reviewable(box, { ...server, 'web/client.js': scriptAsking(PATHS) });
    assert.deepEqual(await app.findings(RENAMED), ['error broken-request GET /api/v1/pots @ web/client.js']);
  });

  it('may break a client with too few paths to tell', async () => {
    const app = await reviewable(box, { ...server, 'web/client.js': scriptAsking(['/beds', '/pots']) });
    assert.deepEqual(await app.findings(RENAMED), ['warning broken-request GET /api/v1/pots @ web/client.js']);
  });

  it('breaks a Python client that is given its base among unknown settings', async () => {
    const client = [
      'import httpx',
      'api = httpx.Client(**load_settings())',
      ...PATHS.map((path) => `def ${path.slice(1)}(): return api.get("${path}")`),
    ].join('\n');
    const app = await reviewable(box, { ...server, 'requirements.txt': 'httpx', 'sdk/client.py': client });
    assert.deepEqual(await app.findings(RENAMED), ['error broken-request GET /api/v1/pots @ sdk/client.py']);
  });
});
