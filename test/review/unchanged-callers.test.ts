import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('code that an edit leaves behind', () => {
  const box = useSandbox();

  const PAGES = {
    'package.json': manifest('next'),
    'lib/sign-in.ts': `
      export function userOf(req, res) {
        if (req.session.user) return req.session.user;
        res.status(401).json({});
        return null;
      }
    `,
    'lib/beds.ts': 'export const water = (userId: number, bedId: number) => [userId, bedId];',
    'pages/api/beds/[id].ts': `
      import { water } from '../../../lib/beds';
      import { userOf } from '../../../lib/sign-in';
      export default function handler(req, res) {
        const user = userOf(req, res);
        if (!user) return;
        res.json(water(user?.id, Number(req.query.id)));
      }
    `,
  };
  const HANDLER = 'pages/api/beds/[id].ts';

  it('passes arguments in their old order', async () => {
    const { findings } = await reviewable(box, PAGES);
    const swapped = { 'lib/beds.ts': ['userId: number, bedId: number', 'bedId: number, userId: number'] };
    assert.deepEqual(await findings(swapped), [`warning broken-reference water @ ${HANDLER}`]);
    const adapted = { [HANDLER]: ['user?.id, Number(req.query.id)', 'Number(req.query.id), user?.id'] };
    assert.deepEqual(await findings({ ...swapped, ...adapted }), []);
  });

  it("reads a parameter of Next's pages from the query", async () => {
    const { findings } = await reviewable(box, PAGES);
    const moved = 'pages/api/beds/[bedId].ts';
    assert.deepEqual(await findings({ [HANDLER]: null, [moved]: PAGES[HANDLER] }), [
      `error broken-reference id @ ${moved}`,
    ]);
  });

  it('goes on after a guard has answered', async () => {
    const { findings } = await reviewable(box, PAGES);
    assert.deepEqual(await findings({ [HANDLER]: ['  if (!user) return;\n', ''] }), [
      `error lost-guard ANY /api/beds/{id} @ ${HANDLER}`,
    ]);
  });

  it('asks for a lost route as one of two', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('express'),
      'server.js': `
        const app = require('express')();
        app.post('/beds/cover', (req, res) => res.end());
        app.post('/beds/uncover', (req, res) => res.end());
      `,
      'client.js':
        "export const toggle = (isOpen) => fetch(isOpen ? '/beds/cover' : '/beds/uncover', { method: 'POST' });",
    });
    assert.deepEqual(await findings({ 'server.js': ['/uncover', '/open'] }), [
      'error broken-request POST /beds/uncover @ client.js',
    ]);
  });

  it('loads a worker by its path', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('express'),
      'start.js': "const run = require(require('path').join(__dirname, 'resize.js'));",
      'resize.js': 'module.exports = function resize() {};',
    });
    assert.deepEqual(await findings({ 'resize.js': null }), ['warning broken-reference resize.js @ start.js']);
  });

  const PYTHON = {
    'requirements.txt': 'fastapi\nsqlalchemy\n',
    'beds.py': `
      from pydantic import BaseModel
      from sqlalchemy import Column, Integer, Text
      from sqlalchemy.orm import declarative_base

      class Bed(declarative_base()):
          __tablename__ = "beds"
          id = Column(Integer, primary_key=True)
          light = Column(Text)

      class BedRead(BaseModel):
          light: str

      def water(bed):
          return bed

      def weed(bed):
          return bed
    `,
    'views.py': `
      from beds import water, weed

      async def view(tasks):
          tasks.add_task(weed, 1)
          return water(1)
    `,
  };

  it('returns a coroutine, or queues a function with too few arguments', async () => {
    const { findings } = await reviewable(box, PYTHON);
    assert.deepEqual(await findings({ 'beds.py': ['def water', 'async def water'] }), [
      'warning broken-reference water @ views.py',
    ]);
    assert.deepEqual(await findings({ 'beds.py': ['weed(bed)', 'weed(bed, tool)'] }), [
      'error broken-reference weed @ views.py',
    ]);
  });

  it("is a warning where a model's schema keeps a dropped column", async () => {
    const { findings } = await reviewable(box, PYTHON);
    assert.deepEqual(await findings({ 'beds.py': ['light = Column', 'shade = Column'] }), [
      'warning dropped-column beds.light @ beds.py',
    ]);
  });

  it('inserts rows without a new column that no code spells', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('@prisma/client'),
      'schema.prisma': 'model Bed {\n  id Int @id\n}\n',
      'beds.js': `
        import { PrismaClient } from '@prisma/client';
        export const dig = (body) => new PrismaClient().bed.create({ data: body });
      `,
    });
    const withSoil = (type) => ({ 'schema.prisma': ['@id\n', `@id\n  soil ${type}\n`] });
    assert.deepEqual(await findings(withSoil('String')), ['warning missing-input Bed.soil @ beds.js']);
    assert.deepEqual(await findings(withSoil('String?')), []);
    assert.deepEqual(await findings({ ...withSoil('String'), 'form.js': "export const FIELDS = ['soil'];" }), []);
  });

  it('shows a component that Nuxt imported by its path', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('nuxt'),
      'components/bed/Row.vue': '<template><li /></template>',
      'pages/index.vue': '<template><BedRow /></template>',
    });
    assert.deepEqual(await findings({ 'components/bed/Row.vue': null }), [
      'warning broken-reference BedRow @ pages/index.vue',
    ]);
  });

  it("gives a generic repository a dropped column, or a queue's wrapper a renamed argument", async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('knex'),
      'migrations/1.sql': 'CREATE TABLE beds (id int, light text);',
      'beds.js': `
        const db = require('knex')({ client: 'pg' });
        const repository = (table) => ({ create: (row) => db(table).insert(row) });
        const beds = repository('beds');
        exports.dig = () => beds.create({ light: 'sun' });
      `,
      'requirements.txt': 'celery\n',
      'jobs.py': `
        from celery import current_app, shared_task

        @shared_task(name="water")
        def water(bed_id):
            pass

        def enqueue(name, *args, **kwargs):
            current_app.send_task(name, args, kwargs)

        def morning():
            enqueue("water", bed_id=1)
      `,
    });
    assert.deepEqual(await findings({ 'migrations/2.sql': 'ALTER TABLE beds DROP COLUMN light;' }), [
      'error dropped-column beds.light @ beds.js',
    ]);
    assert.deepEqual(await findings({ 'jobs.py': ['water(bed_id)', 'water(id)'] }), [
      'error broken-reference water @ jobs.py',
    ]);
  });

  it('reads a lost field through a request that is only inferred', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('express'),
      'server.js':
        "require('express')().get(basePath() + '/api/beds', (req, res) => res.json({ id: 1, light: 'sun' }));",
      'client.js': "export const light = async () => (await (await fetch('/api/beds')).json()).light;",
    });
    assert.deepEqual(await findings({ 'server.js': [", light: 'sun'", ''] }), [
      'warning removed-field light @ client.js',
    ]);
  });
});
