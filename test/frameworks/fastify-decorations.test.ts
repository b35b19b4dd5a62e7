import assert from 'node:assert/strict';
import { indexed, manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

const FILES = {
  'package.json': manifest('fastify', 'fastify-plugin', 'sequelize'),
  'app.js': `
    const app = require('fastify')();

    app.register(require('./plugins'));
    app.register(require('./routes'), { prefix: '/api' });
  `,
  'plugins.js': `
    const fp = require('fastify-plugin');
    const loans = require('./loans');

    module.exports = fp(async function (app) {
      app.decorate('store', { loans });
      app.decorate('needs', (role) => async (request, reply) => {
        if (request.user.role !== role) reply.code(403).send();
      });
      app.decorate('timed', async () => {});
    });
  `,
  'loans.js': `
    exports.open = (models, book) => models.Loan.create({ book });
  `,
  'migrations/001-loans.js': `
    exports.up = (queryInterface) => queryInterface.createTable('Loans', { book: {} });
  `,
  'routes.js': `
    module.exports = async function (app) {
      const { loans } = app.store;

      app.get('/loans', { preHandler: app.timed }, () => []);
      app.post('/loans', { preHandler: app.needs('member') }, (request) => loans.open(app.models, request.body));
      app.put('/loans', (request) => request.server.store.loans.open(app.models, request.body));
    };
  `,
};

describe("Fastify's decorations", () => {
  const box = useSandbox();

  it('guard a route if they can refuse', async () => {
    const { items } = await (await indexed(box, FILES)).run('entries', {});
    const guarded = items.filter(({ guards }) => guards.length > 0);
    assert.deepEqual(
      guarded.map(({ name, guards }) => [name, guards]),
      [['POST /api/loans', ['needs']]],
    );
  });

  it('lead from a route to the table of a model that is known only by its name', async () => {
    const engine = await indexed(box, FILES);
    for (const target of ['POST /api/loans', 'PUT /api/loans']) {
      const { items } = await engine.run('trace', { target });
      const ends = items.map(({ access, certainty, steps }) => [access, certainty, steps.at(-1).name]);
      assert.deepEqual(ends, [['write', 'inferred', 'Loans']], target);
    }
  });
});
