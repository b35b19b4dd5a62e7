import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a method that is called on a parameter', () => {
  const box = useSandbox();

  const project = (caller: string) =>
    reviewable(box, {
      'package.json': manifest('express'),
      'kiln-manager.js': `
        const EventEmitter = require('events');

        module.exports = class KilnManager extends EventEmitter {
          startFiring(id) {
            return this.emit('firing', id);
          }

          getTemperature(id) {
            return id * 10;
          }
        };
      `,
      'caller.js': caller,
    });

  it('is an error where the object is named after the class', async () => {
    const { findings } = await project('exports.fire = (kilnManager) => kilnManager.startFiring(1);\n');
    assert.deepEqual(await findings({ 'kiln-manager.js': ['startFiring', 'beginFiring'] }), [
      'error broken-reference startFiring @ caller.js',
    ]);
  });

  it('is a warning under another name', async () => {
    const { findings } = await project('exports.fire = (manager) => manager.startFiring(1);\n');
    assert.deepEqual(await findings({ 'kiln-manager.js': ['startFiring', 'beginFiring'] }), [
      'warning broken-reference startFiring @ caller.js',
    ]);
  });

  it("is not expected of Node's emitter", async () => {
    const { findings } = await project(`
      const KilnManager = require('./kiln-manager');

      const kilns = new KilnManager();
      exports.heat = () => kilns.getTemperature(1);
    `);
    const method = '  getTemperature(id) {\n    return id * 10;\n  }\n';
    assert.deepEqual(await findings({ 'kiln-manager.js': [method, ''] }), [
      'error broken-reference getTemperature @ caller.js',
    ]);
  });

  it("is a warning on what a library's call gave, where its name is long", async () => {
    const { findings } = await reviewable(box, {
      'kilns.py': `
        class Kiln:
            @property
            def peak_heat_limit(self):
                return 1200
      `,
      'studio.py': `
        import registry

        def limit(name):
            found = registry.lookup(name)
            return found.peak_heat_limit
      `,
    });
    assert.deepEqual(await findings({ 'kilns.py': ['peak_heat_limit', 'top_heat'] }), [
      'warning broken-reference peak_heat_limit @ studio.py',
    ]);
  });

  it('is held to its parameters in Python, as a warning', async () => {
    const { findings } = await reviewable(box, {
      'kilns.py': `
        class Kiln:
            def start_firing(self, cone=6):
                return cone
      `,
      'studio.py': `
        def fire(oven):
            return oven.start_firing(cone=10)
      `,
    });
    assert.deepEqual(await findings({ 'kilns.py': ['cone', 'heat'] }), [
      'warning broken-reference Kiln.start_firing @ studio.py',
    ]);
  });
});

describe("Flask-SQLAlchemy's rows", () => {
  const box = useSandbox();

  const FILES = {
    'requirements.txt': 'flask\nflask-sqlalchemy\n',
    'models.py': `
      from flask_sqlalchemy import SQLAlchemy

      db = SQLAlchemy()

      class Pot(db.Model):
          id = db.Column(db.Integer, primary_key=True)
          glaze = db.Column(db.String)
          height = db.Column(db.Integer)

          def __init__(self, glaze):
              self.glaze = glaze
    `,
    'views.py': `
      from flask import Flask
      from models import Pot

      app = Flask(__name__)

      @app.get('/pots/first')
      def first():
          found = Pot.query.first()
          return found.glaze

      @app.get('/pots/tallest')
      def tallest():
          return str(max(Pot.query.all(), key=lambda it: it.height).id)
    `,
  };

  it('lack a dropped column that their constructor still sets', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'models.py': ['    glaze = db.Column(db.String)\n', ''] }), [
      'error dropped-column pot.glaze @ models.py, views.py',
    ]);
  });

  it('are followed into the key that sorts them', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'models.py': ['    height = db.Column(db.Integer)\n', ''] }), [
      'error dropped-column pot.height @ views.py',
    ]);
  });

  it('are served by a route that is renamed, and not removed, when its decorator changes', async () => {
    const { engine, change } = await reviewable(box, FILES);
    change({ 'views.py': ['/pots/first', '/pots/oldest'] });
    const { items } = await engine.run('review', {});
    assert.match(items[0].message, /^GET \/pots\/first is now GET \/pots\/oldest\./);
  });
});

describe("a resolver of an object type's field", () => {
  const box = useSandbox();

  const FILES = {
    'package.json': manifest('graphql'),
    'schema.graphql': 'type Query { pot: Pot }\ntype Pot { id: ID!, glazeName: String }\n',
    'resolvers.js': `
      export default {
        Query: {
          pot: () => ({ id: 1, glaze: { name: 'celadon' } }),
        },
        Pot: {
          glazeName: (pot) => pot.glaze.name,
        },
      };
    `,
  };

  it('must be renamed together with its field', async () => {
    const { findings } = await reviewable(box, FILES);
    const renaming = ['glazeName', 'glazeTitle'];
    assert.deepEqual(await findings({ 'resolvers.js': renaming }), [
      'error broken-reference Pot.glazeName @ resolvers.js',
    ]);
    assert.deepEqual(await findings({ 'resolvers.js': renaming, 'schema.graphql': renaming }), []);
  });
});
