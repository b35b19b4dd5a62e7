import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const SERVER = `
  import express from 'express';

  const app = express();
  app.post('/api/runs/count', (request, response) => response.json(0));
  app.get('/api/health', (request, response) => response.json(true));
`;

describe('blind spots', () => {
  const box = useSandbox();
  const about = async (files: Record<string, string>) => {
    const { engine } = await questionsAbout(box, files);
    return async (operation, input = {}) => {
      const answer = await engine.run(operation, input);
      const spots = operation === 'coverage' ? answer.items : answer.blindSpots;
      if (operation !== 'coverage') assert.equal(answer.complete, spots.length === 0);
      return spots.map(({ kind, name, path }) => `${kind} ${name} @ ${path}`);
    };
  };

  it('name a framework that is not read, only where it could change the answer', async () => {
    const spotsOf = await about({ 'package.json': manifest('express', 'itty-router'), 'server.ts': SERVER });
    assert.deepEqual(await spotsOf('coverage'), ['framework itty-router @ package.json']);
    assert.deepEqual(await spotsOf('routes'), ['framework itty-router @ package.json']);
    assert.deepEqual(await spotsOf('tables'), []);
  });

  it('name an application of which no route was found', async () => {
    const spotsOf = await about({
      'package.json': manifest('express'),
      'server.js': `
        const express = require('express');

        module.exports = (site) => {
          site.app = express();
          site.loadModules().then(() => site.app.listen(3000));
        };
      `,
    });
    assert.deepEqual(await spotsOf('routes'), ['route server.js @ server.js']);
  });

  it('name the handlers that are added to the server of a package which is on no list', async () => {
    const code = "import { serve } from 'kiln-rpc';\nconst server = serve();\nserver.add(FIRE, { handler() {} });";
    const spotsOf = await about({ 'package.json': manifest('kiln-rpc'), 'server.ts': code });
    assert.deepEqual(await spotsOf('routes'), ['route server.add @ server.ts']);
  });

  it("name a line that spells a route's ending, for that route alone", async () => {
    const spotsOf = await about({
      'package.json': manifest('express'),
      'server.ts': SERVER,
      'client.ts': `
        import { call } from 'acme-sdk';

        export const countRuns = () => call({ where: '/runs/count' });
      `,
    });
    assert.deepEqual(await spotsOf('callers', { target: 'POST /api/runs/count' }), ['request runs/count @ client.ts']);
    assert.deepEqual(await spotsOf('callers', { target: 'GET /api/health' }), []);
  });

  it('name a computed call, and a name in a file that is not parsed', async () => {
    const spotsOf = await about({
      'steps.ts': `
        export function packOrder() {}
      `,
      'run.ts': `
        import * as steps from './steps';

        export const run = (name: string) => steps[name]();
      `,
      'jobs.ts': `
        export function sendDigest() {}
        export function sendNothing() {}
      `,
      'serverless.yml': 'functions:\n  digest:\n    handler: jobs.sendDigest\n',
    });
    assert.match((await spotsOf('callers', { target: 'packOrder' })).join(), /^use .* @ run\.ts$/);
    assert.deepEqual(await spotsOf('callers', { target: 'sendDigest' }), ['use sendDigest @ serverless.yml']);
    assert.deepEqual(await spotsOf('callers', { target: 'sendNothing' }), []);
  });

  it('leave out unresolved calls of a common name in files that do not know the symbol', async () => {
    const spotsOf = await about({
      'text.py': 'def format(text):\n    return text\n',
      'report.py': 'def title(template):\n    return template.format()\n',
    });
    assert.deepEqual(await spotsOf('callers', { target: 'format' }), []);
  });

  it('are not made by a hash, a dictionary, or a database in the browser', async () => {
    const spotsOf = await about({
      'package.json': manifest('dexie'),
      'schema.sql': 'CREATE TABLE kilns (id int);',
      'cache.ts': "import Dexie from 'dexie';\nexport const cache = new Dexie('kilns');",
      'sign.ts': `
        import { createHash } from 'node:crypto';

        export const sign = (text) => createHash('sha256').update(text);
      `,
      'page.py': `
        def merge(context, extra):
            context.update(extra)

        def store(kilns, kiln):
            kilns.update(kiln)
      `,
    });
    assert.deepEqual(await spotsOf('trace', { target: 'sign.ts#sign' }), []);
    assert.deepEqual(await spotsOf('trace', { target: 'merge' }), []);
    assert.deepEqual(await spotsOf('trace', { target: 'store' }), ['use update @ page.py']);
  });
});

describe('impact', () => {
  const box = useSandbox();

  it('follows the member that is used, not the object that holds it', async () => {
    const { engine } = await questionsAbout(box, {
      'registry.ts': `
        function sendMail() {}
        function sendText() {}

        export const senders = { sendMail, sendText };
      `,
      'uses.ts': `
        import { senders } from './registry';

        export const welcome = () => senders.sendMail();
        export const remind = () => senders.sendText();
      `,
    });
    const { items } = await engine.run('impact', { target: 'registry.ts#sendMail' });
    const names = items.map(({ name }) => name);
    assert.ok(names.includes('welcome') && !names.includes('remind'), names.join());
  });
});
