import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('what is still there in another form', () => {
  const box = useSandbox();

  it('includes the default import of a CommonJS module that now assigns its exports one by one', async () => {
    const { findings } = await reviewable(box, {
      'chores.js': 'module.exports = { water() {} };',
      'day.ts': `
        import chores from './chores';

        chores.water();
      `,
    });
    assert.deepEqual(await findings({ 'chores.js': 'exports.water = () => {};' }), []);
    assert.deepEqual(await findings({ 'chores.js': 'exports.weed = () => {};' }), [
      'error broken-reference water @ day.ts',
    ]);
  });

  it('includes the columns of a table that is now made in a way that is not read', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('knex'),
      'migrations/1_beds.js': `
        exports.up = (knex) => knex.schema.createTable('beds', (table) => table.string('soil'));
      `,
      'beds.js': `
        const knex = require('knex')({});

        exports.soils = () => knex('beds').select('soil');
      `,
    });
    const edit = (made) => findings({ 'migrations/1_beds.js': ["(table) => table.string('soil')", made] });
    assert.deepEqual(await edit("require('garden-kit').columns"), []);
    assert.deepEqual(await edit("(table) => table.string('earth')"), ['error dropped-column beds.soil @ beds.js']);
  });
});
