import assert from 'node:assert/strict';
import { manifest, routesOf } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe('prefixes from a validated environment', () => {
  const box = useSandbox();

  it('takes the configured value, or else the default in the schema', async () => {
    const routes = await routesOf(box, {
      'package.json': manifest('express'),
      'ai-context.yaml': 'env: { SET: /set }\n',
      'app.ts': `import express from 'express'; import { z } from 'zod'; import Joi from 'joi'; import envSchema from 'env-schema';
import { cleanEnv, str } from 'envalid'; import { createEnv } from '@t3-oss/env-core'; import S from 'fluent-json-schema';
const schema = z.object({ A: z.string().default('/zod'), SET: z.string().default('/no'), OPEN: z.string() });
const app = express();
app.get(schema.parse(process.env).A, () => {});
app.get(schema.safeParse(process.env).data.SET, () => {});
app.get(schema.parse(process.env).OPEN + '/open', () => {});
app.get(Joi.object().keys({ A: Joi.string().default('/joi') }).unknown().validate(process.env).value.A, () => {});
app.get(cleanEnv(process.env, { A: str({ default: '/envalid' }) }).A, () => {});
app.get(createEnv({ server: { A: z.string().default('/t3') } }).A, () => {});
app.get(envSchema({ schema: { properties: { A: { default: '/json' } } } }).A, () => {});
app.get(envSchema({ schema: S.object().prop('A', S.string().default('/fluent')) }).A, () => {});`,
    });
    const paths = ['envalid', 'fluent', 'joi', 'json', 'set', 't3', 'zod', '{?}/open'];
    assert.deepEqual(
      routes,
      paths.map((path) => `GET /${path}`),
    );
  });
});
