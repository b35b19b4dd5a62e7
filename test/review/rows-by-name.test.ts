import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Edits, reviewable } from './reviewing';

const SEQUELIZE = {
  'package.json': manifest('sequelize', 'express'),
  'docs/schema.sql': 'CREATE TABLE Kilns (id int, lastFiredAt date, coneNumber int, shelfCount int);',
  'models/kiln.js': `
    const { DataTypes } = require('sequelize');

    module.exports = function (sequelize) {
      return sequelize.define('Kiln', {
        lastFiredAt: { type: DataTypes.DATE },
        coneNumber: { type: DataTypes.INTEGER },
        shelfCount: { type: DataTypes.INTEGER },
      });
    };
  `,
  'views.js': `
    exports.age = (request) => Date.now() - request.kiln.lastFiredAt;
    exports.heat = (result) => result.coneNumber * 10;
  `,
};

const DRIZZLE = {
  'package.json': manifest('drizzle-orm'),
  'schema.ts': `
    import { integer, pgTable, timestamp } from 'drizzle-orm/pg-core';

    export const kilns = pgTable('kilns', {
      id: integer('id').primaryKey(),
      firedAt: timestamp('fired_at'),
    });
  `,
  'fire.ts': `
    import { drizzle } from 'drizzle-orm/node-postgres';
    import { kilns } from './schema';

    export const fire = () =>
      drizzle('')
        .update(kilns)
        .set({ firedAt: new Date() });
  `,
};

describe('review: a field that leaves its model', () => {
  const box = useSandbox();
  const reviewOf = async (edits: Edits) => {
    const { engine, change } = await reviewable(box, SEQUELIZE);
    change(edits);
    const { items, blindSpots } = await engine.run('review', {});
    return [
      ...items.filter(({ rule }) => rule === 'dropped-column').map((it) => `${it.severity} ${it.path}:${it.line}`),
      ...blindSpots.map((it) => `spot ${it.path}:${it.line}`),
    ];
  };

  it('is a warning where it is read from an object that is named like the model', async () => {
    assert.deepEqual(await reviewOf({ 'models/kiln.js': ['lastFiredAt', 'firedAt'] }), ['warning views.js:1']);
  });

  it('is a blind spot where it is read from any other', async () => {
    assert.deepEqual(await reviewOf({ 'models/kiln.js': ['coneNumber', 'cone'] }), ['spot views.js:2']);
  });

  it('is nothing where no code spells it', async () => {
    assert.deepEqual(await reviewOf({ 'models/kiln.js': ['shelfCount', 'shelves'] }), []);
  });

  it("is an error where Drizzle's set is still given it", async () => {
    const { findings } = await reviewable(box, DRIZZLE);
    assert.deepEqual(await findings({ 'schema.ts': ['firedAt:', 'lastFiredAt:'] }), [
      'error broken-reference firedAt @ fire.ts',
    ]);
  });
});
