import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

describe('the way from a route to its table', () => {
  const box = useSandbox();

  it('leads through what Awilix hands out by name', async () => {
    const { tablesReached } = await questionsAbout(box, {
      'package.json': manifest('express', 'awilix', 'pg', 'pg-format'),
      'schema.sql': 'CREATE TABLE pots (id int);',
      'container.js': `
        const { asClass, asFunction, createContainer } = require('awilix');
        const format = require('pg-format');

        class Pots {
          constructor({ shelf }) {
            this.shelf = shelf;
          }

          add(rows) {
            return this.shelf.set(rows);
          }
        }

        const makeShelf = ({ pool }) => ({
          set: (rows) => pool.query(format('INSERT INTO %I VALUES %L', 'pots', rows)),
        });

        module.exports = createContainer().register({ pots: asClass(Pots).scoped(), shelf: asFunction(makeShelf) });
      `,
      'app.js': `
        const app = require('express')();
        const container = require('./container');

        app.post('/pots', (req) => container.resolve('pots').add(req.body));
        app.put('/pots', (req) => container.cradle.pots.add(req.body));
      `,
    });
    assert.deepEqual(await tablesReached('POST /pots'), ['write pots']);
    assert.deepEqual(await tablesReached('PUT /pots'), ['write pots']);
  });

  it('leads through a class that a schema of Mongoose loads', async () => {
    const { tablesReached } = await questionsAbout(box, {
      'package.json': manifest('express', 'mongoose'),
      'app.js': `
        const app = require('express')();
        const mongoose = require('mongoose');

        class PotMethods {
          static shape() {
            return this.create({});
          }
        }

        const schema = new mongoose.Schema({ name: String });
        schema.loadClass(PotMethods);
        const Pot = mongoose.model('Pot', schema);

        app.post('/pots', () => Pot.shape());
      `,
    });
    assert.deepEqual(await tablesReached('POST /pots'), ['write pots']);
  });
});
