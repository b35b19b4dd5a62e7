import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

describe('a table that a helper of a library is given', () => {
  const box = useSandbox();

  it('is written through a placeholder for names, and is a blind spot in a file of SQL', async () => {
    const { engine, tablesReached } = await questionsAbout(box, {
      'package.json': manifest('mysql', 'pg-promise'),
      'schema.sql': 'CREATE TABLE pots (id int);',
      'pots.js': `
        const pool = require('mysql').createPool({});
        const db = require('pg-promise')()('shop');

        exports.drop = (id) => pool.query('DELETE FROM ?? WHERE id = ?', ['pots', id]);
        exports.plant = () => db.none(require('fs').readFileSync('plant.sql', 'utf8'));
      `,
    });
    assert.deepEqual(await tablesReached('drop'), ['write pots']);
    assert.equal((await engine.run('trace', { target: 'plant' })).blindSpots[0].kind, 'query');
  });

  it('is written by pandas', async () => {
    const { tablesReached } = await questionsAbout(box, {
      'schema.sql': 'CREATE TABLE pots (id int);',
      'load.py': `
        def load(frame, connection):
            frame.to_sql("pots", connection, if_exists="append")
      `,
    });
    assert.deepEqual(await tablesReached('load.py#load'), ['write pots']);
  });

  it("is written by a plugin's method of a Mongoose model", async () => {
    const { tablesReached } = await questionsAbout(box, {
      'package.json': manifest('mongoose'),
      'users.js': `
        const { model, Schema } = require('mongoose');
        const User = model('User', new Schema({ name: String }));

        exports.signUp = (name, password) => User.register({ name }, password);
      `,
    });
    assert.deepEqual(await tablesReached('signUp'), ['write users']);
  });
});
