import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const GARDEN = {
  'package.json': manifest('koa', 'koa-router', 'sequelize', 'sequelize-typescript', 'zod', 'axios'),
  'server/migrations/1.js': `
    exports.up = (queryInterface) => queryInterface.createTable('beds', { id: {}, crop: {} });
  `,
  'server/bed.ts': `
    import { Column, Model, Table } from 'sequelize-typescript';

    @Table({ tableName: 'beds', timestamps: false })
    export class Bed extends Model {
      @Column crop: string;
    }
  `,
  'server/app.ts': `
    import Koa from 'koa';
    import Router from 'koa-router';
    import { z } from 'zod';
    import type { Bed } from './bed';

    const Sowing = z.object({ body: z.object({ id: z.string() }), query: z.unknown() });
    const validate = (schema) => (ctx, next) => schema.parse(ctx.request) && next();
    export const present = (bed: Bed) => bed.crop;

    const router = new Router({ prefix: '/api' });
    router.post('/beds.sow', validate(Sowing), (ctx) => {});
    router.post('/beds.delete', (ctx) => {});
    router.post('*', (ctx) => ctx.throw(404));
    new Koa().use(router.routes());
  `,
  'web/store.ts': `
    import axios from 'axios';

    export const sow = (id) => axios.post('/api/beds.sow', { id });
    export const remove = (store) => axios.post(\`/api/\${store.name}.delete\`);
  `,
};

describe('a review of procedures on Koa and Sequelize', () => {
  const box = useSandbox();
  let garden: Reviewable;
  beforeEach(async () => (garden = await reviewable(box, GARDEN)));

  it('takes a partly known name for a guess at a route, and not for the catch-all', async () => {
    assert.deepEqual(await garden.findings({ 'server/app.ts': ['beds.delete', 'beds.clear'] }), [
      'warning broken-request POST /api/beds.delete @ web/store.ts',
    ]);
  });

  it('finds the body in a schema of the whole request', async () => {
    assert.deepEqual(
      await garden.findings({ 'server/app.ts': ['id: z.string()', 'id: z.string(), seed: z.string()'] }),
      ['warning missing-input seed @ web/store.ts'],
    );
  });

  it('sees a field leave the model while the migrations keep its column', async () => {
    assert.deepEqual(await garden.findings({ 'server/bed.ts': ['crop', 'plant'] }), [
      'error dropped-column beds.crop @ server/app.ts',
      'warning missing-migration beds.crop @ server/bed.ts',
      'warning missing-migration beds.plant @ server/bed.ts',
    ]);
  });
});
