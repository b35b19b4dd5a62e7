import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const SPECIAL = "app.post('/api/fire/gas', (request, response) => response.end());";

const application = (client: string) => ({
  'package.json': manifest('express'),
  'server.js': `
    import express from 'express';

    const app = express();
    ${SPECIAL}
    app.post('/api/fire/:fuel', (request, response) => response.end());
  `,
  'web/client.js': client,
});

describe('a literal route that is left to the one with a parameter', () => {
  const box = useSandbox();

  it('is an error for a call that only asks for it', async () => {
    const app = await reviewable(
      box,
      application("export const fire = () => fetch('/api/fire/gas', { method: 'POST' });"),
    );
    assert.deepEqual(await app.findings({ 'server.js': [SPECIAL, ''] }), [
      'error broken-request POST /api/fire/gas @ web/client.js',
    ]);
  });

  it('is a warning for a call that asked for both', async () => {
    const client = `
      export function fire(isQuick) {
        const fuel = isQuick ? 'gas' : 'wood';
        return fetch(\`/api/fire/\${fuel}\`, { method: 'POST' });
      }
    `;
    const app = await reviewable(box, application(client));
    assert.deepEqual(await app.findings({ 'server.js': [SPECIAL, ''] }), [
      'warning broken-request POST /api/fire/gas @ web/client.js',
    ]);
  });
});
