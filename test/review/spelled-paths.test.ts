import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const SERVER = `
  const app = require('express')();

  app.post('/api/speech', (req, res) => res.end());
`;
const RENAMING = { 'server.js': ['/api/speech', '/api/voice'] };

describe('a path in a table of URLs', () => {
  const box = useSandbox();

  it('is followed through mapValues', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('express', 'lodash-es'),
      'server.js': SERVER,
      'web/speak.js': `
        import { mapValues } from 'lodash-es';

        const URLS = mapValues({ speech: '/speech' }, (path) => '/api' + path);
        export const speak = () => fetch(URLS.speech, { method: 'POST' });
      `,
    });
    assert.deepEqual(await findings(RENAMING), ['error broken-request POST /api/speech @ web/speak.js']);
  });

  it('is named, and comes first among the blind spots, where no request is seen to use it', async () => {
    const { findings, engine } = await reviewable(box, {
      'package.json': manifest('express'),
      'server.js': SERVER,
      'web/any.js': "export const send = (url) => fetch(url, { method: 'POST' });\n",
      'web/urls.js': "export const URLS = { speech: '/api/speech' };\n",
    });
    const { blindSpots } = await engine.run('callers', { target: 'POST /api/speech' });
    assert.deepEqual(
      blindSpots.map(({ path }) => path),
      ['web/urls.js', 'web/any.js'],
    );
    assert.deepEqual(await findings(RENAMING), ['warning removed-entry POST /api/speech @ web/urls.js']);
  });
});

describe('a call through a client that the map does not know', () => {
  const box = useSandbox();
  const projectWith = (path: string) =>
    reviewable(box, {
      'package.json': manifest('express'),
      'server.js': SERVER.replace('/api/speech', path),
      'web/speak.js': `export const speak = (client) => client.post('${path}', {});\n`,
    });
  const renaming = { 'server.js': ['/speech', '/voice'] };

  it('is surely broken where it spells a long path in full', async () => {
    const { findings } = await projectWith('/api/v1/speech');
    assert.deepEqual(await findings(renaming), ['error broken-request POST /api/v1/speech @ web/speak.js']);
  });

  it('may be meant for another service where the path is short', async () => {
    const { findings } = await projectWith('/v1/speech');
    assert.deepEqual(await findings(renaming), ['warning broken-request POST /v1/speech @ web/speak.js']);
  });
});
