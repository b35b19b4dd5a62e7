import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a change to an application of Express and Mongoose', () => {
  const box = useSandbox();
  const FILES = {
    'package.json': manifest('express', 'mongoose'),
    'server/label.js': `
      const { Schema } = require('mongoose');

      module.exports = new Schema({
        colour: { type: String, default: 'grey' },
        shelfID: String,
      });
    `,
    'server/jar.js': `
      const mongoose = require('mongoose');
      const label = require('./label');

      const jar = new mongoose.Schema({
        ...label.obj,
        size: { type: Number, default: 1 },
      });

      module.exports = mongoose.model('Jar', jar);
    `,
    'server/roles.js': `
      class Roles {
        needsRole(role) {
          return (request, response, next) => {
            if (request.user.role !== role) return response.sendStatus(403);
            next();
          };
        }
      }

      module.exports = new Roles();
    `,
    'server/app.js': `
      const app = require('express')();
      const Jar = require('./jar');
      const roles = require('./roles');

      app.post('/:studio/jars', roles.needsRole('potter'), async (request, response) => {
        const jar = new Jar({ size: 2 });
        jar.maker = request.user.id;
        response.json(await jar.save());
      });
      app.put('/:studio/jars/:id', async (request, response) => {
        response.json(await Jar.findOne({ shelfID: request.params.id, batch: 1 }));
      });
      app.put('/:studio/members', (request, response) => response.end());
    `,
    'web/jars.js': "export const save = (base, id) => fetch(`${base}/jars/${id}`, { method: 'PUT' });",
  };

  it('finds a field of a spread schema that only changes its case', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'server/label.js': ['shelfID', 'shelfId'] }), [
      'error dropped-column jars.shelfID @ server/app.js',
    ]);
  });

  it('finds a required field that a new document is not given', async () => {
    const { findings } = await reviewable(box, FILES);
    const added = (field) => findings({ 'server/jar.js': ['  size:', `  ${field},\n  size:`] });
    assert.deepEqual(await added('batch: { type: Number, required: true }'), [
      'warning missing-input jars.batch @ server/app.js',
    ]);
    assert.deepEqual(await added('batch: { type: Number, required: true, default: 0 }'), []);
    assert.deepEqual(await added('maker: { type: String, required: true }'), []);
  });

  it('does not let a stranded call reach a route by guessing all its words', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'server/app.js': ["put('/:studio/jars", "patch('/:studio/jars"] }), [
      'warning broken-request PUT /{studio}/jars/{id} @ web/jars.js',
    ]);
  });

  it('reports a renamed guard once, and not as lost by each route', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'server/roles.js': ['needsRole', 'wantsRole'] }), [
      'error broken-reference needsRole @ server/app.js',
    ]);
  });

  it('finds a field that a new query makes up', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'server/app.js': ['batch: 1', 'batch: 1, size: 2, volume: { $gt: 1 }'] }), [
      'warning dropped-column jars.volume @ server/app.js',
    ]);
  });

  it('names a lost guard without the password that it was given', async () => {
    const guard = "basicAuth('potter', 'daisy9meadow'), ";
    const { change, engine } = await reviewable(box, {
      'package.json': manifest('express', 'basic-auth-connect'),
      'app.js': `
        const app = require('express')();
        const basicAuth = require('basic-auth-connect');

        app.get('/jars', ${guard}(request, response) => response.end());
      `,
    });
    change({ 'app.js': [guard, ''] });
    const { items } = await engine.run('review', {});
    assert.deepEqual(
      items.map(({ message }) => message),
      ['GET /jars has lost basicAuth, basicAuth(potter).'],
    );
  });
});
