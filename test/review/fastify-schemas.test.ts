import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const listed = (names: string[], type: string) => names.map((name) => `${name}: ${type},`).join(' ');

const SPELLINGS: Record<string, (required: string[], optional?: string[]) => string> = {
  'JSON Schema': (required, optional = []) => {
    const properties = listed([...required, ...optional], "{ type: 'string' }");
    return `{ type: 'object', required: ${JSON.stringify(required)}, properties: { ${properties} } }`;
  },
  TypeBox: (required, optional = []) =>
    `Type.Object({ ${listed(required, 'Type.String()')} ${listed(optional, 'Type.Optional(Type.String())')} })`,
  zod: (required, optional = []) =>
    `z.object({ ${listed(required, 'z.string()')} ${listed(optional, 'z.string().optional()')} })`,
};

describe("the schema of a route of Fastify's", () => {
  const box = useSandbox();

  for (const [library, object] of Object.entries(SPELLINGS))
    it(`is read in ${library}`, async () => {
      const usual = { body: object(['name']), querystring: object([], ['site']), reply: object(['id', 'light']) };
      const server = ({ body, querystring, reply }) => ({
        'server.js': `
          import Fastify from 'fastify';
          import { Type } from '@sinclair/typebox';
          import { z } from 'zod';

          const schema = { body: ${body}, querystring: ${querystring}, response: { 201: ${reply} } };
          Fastify().post('/beds', { schema }, async (request) => dig(request.body));
        `,
      });
      const { findings } = await reviewable(box, {
        'package.json': manifest('fastify', 'zod', '@sinclair/typebox', 'axios'),
        ...server(usual),
        'client.js': `
          import axios from 'axios';
          export const dig = async () => (await axios.post('/beds', { name: 'Herbs' })).data.light;
        `,
      });
      const changed = (part) => findings(server({ ...usual, ...part }));
      assert.deepEqual(await changed({ body: object(['name', 'soil']) }), ['warning missing-input soil @ client.js']);
      assert.deepEqual(await changed({ body: object(['name'], ['soil']) }), []);
      assert.deepEqual(await changed({ querystring: object(['site']) }), ['warning missing-input site @ client.js']);
      assert.deepEqual(await changed({ reply: object(['id']) }), ['error removed-field light @ client.js']);
      assert.deepEqual(await changed({ reply: 'sharedSchema()' }), []);
    });
});
