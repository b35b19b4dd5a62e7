import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const SERVER = {
  'package.json': manifest('express', 'lodash', 'swr'),
  'server.js': "require('express')().get('/api/pots/:id', (req, res) => res.end());\n",
};

const CLIENTS = {
  'a link that a script makes': `
    export function download(id) {
      const link = document.createElement('a');
      link.href = \`/api/pots/\${id}\`;
      link.click();
    }
  `,
  'a form that a script makes': `
    export function submit(id) {
      const form = document.createElement('form');
      form.method = 'GET';
      form.action = \`/api/pots/\${id}\`;
      form.submit();
    }
  `,
  'a URL that is given its path': `
    export function load(id) {
      const url = new URL(window.location.origin);
      url.pathname = \`/api/pots/\${id}\`;
      return fetch(url);
    }
  `,
  'parts that are compacted': `
    import { compact } from 'lodash';

    export const load = (id) => fetch(compact(['/api', 'pots', id]).join('/'));
  `,
  urlcat: `
    import urlcat from 'urlcat';

    export const load = (id) => fetch(urlcat('/api', '/pots/:id', { id }));
  `,
  "an object as SWR's key": `
    import useSWR from 'swr';

    export const usePot = (id) => useSWR({ url: \`/api/pots/\${id}\`, language: 'en' });
  `,
  'one text for method and path': `
    function send(endpoint) {
      const [method, path] = endpoint.split(' ');
      return fetch(path, { method });
    }

    export const load = () => send('GET /api/pots/1');
  `,
  'a description that makes its path': `
    const POT = { method: 'GET', path: (id) => \`/api/pots/\${id}\` };
    const send = (endpoint, id) => fetch(endpoint.path(id), { method: endpoint.method });

    export const load = (id) => send(POT, id);
  `,
};

describe('a route is reached', () => {
  const box = useSandbox();

  for (const [name, client] of Object.entries(CLIENTS)) {
    it(`through ${name}`, async () => {
      const ask = await questionsAbout(box, { ...SERVER, 'web/client.js': client });
      assert.match((await ask.callers('GET /api/pots/{id}')).join(), /^web\/client\.js:\d+$/);
    });
  }
});
