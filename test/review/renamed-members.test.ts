import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Edits, reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('drizzle-orm', '@prisma/client'),
  'requirements.txt': 'django',
  'shop/models.py': `
    from django.db import models

    class KilnManager(models.Manager):
        def is_busy(self, name):
            return self.filter(name=name).exists()

    class Kiln(models.Model):
        name = models.TextField()
        objects = KilnManager()
        MAX_HEAT = 1300

        def get_label(self):
            return self.name.title()

        def get_username(self):
            return self.name.lower()
  `,
  'shop/views.py': `
    from collections.abc import Mapping
    from .models import Kiln

    class Shelf(Mapping):
        def sorted_pots(self):
            return sorted(self.pots)

        def first(self):
            return self.sorted_pots()[0]

    def show(request):
        kiln = Kiln.objects.get(pk=1)
        return kiln.get_label(), kiln.get_username(), Kiln.objects.is_busy("east"), kiln.MAX_HEAT
  `,
  'src/schema.ts': `
    import { integer, pgTable } from 'drizzle-orm/pg-core';

    export const pots = pgTable('pots', {
      rank: integer('rank'),
    });
  `,
  'src/pots.ts': `
    import { drizzle } from 'drizzle-orm/node-postgres';
    import { pots } from './schema';

    const db = drizzle('');
    export const ranks = () => db.select({ rank: pots.rank }).from(pots);
  `,
  'prisma/schema.prisma': 'model Jar {\n  id    Int @id\n  label String @map("title")\n}\n',
  'src/jars.ts': `
    import { PrismaClient } from '@prisma/client';

    const prisma = new PrismaClient();
    export const find = (text) => prisma.jar.findMany({ where: { label: text } });
  `,
  'src/glazer.js': `
    export class Glazer {
      applyGlaze() {
        return 1;
      }

      remove(user) {
        this.checkStudioAccess(user);
        return 2;
      }

      checkStudioAccess(user) {
        if (!user.studio) throw new Error('No.');
      }
    }
  `,
  'src/studio.js': 'export const finish = (tools) => tools.glazer.applyGlaze();\n',
};

const BREAKS: [Edits, string][] = [
  [{ 'shop/models.py': ['get_label', 'get_title'] }, 'error broken-reference get_label @ shop/views.py'],
  [{ 'shop/models.py': ['is_busy', 'is_firing'] }, 'error broken-reference is_busy @ shop/views.py'],
  [{ 'shop/models.py': ['MAX_HEAT', 'TOP_HEAT'] }, 'error broken-reference MAX_HEAT @ shop/views.py'],
  [{ 'shop/views.py': ['def sorted_pots', 'def ordered'] }, 'error broken-reference sorted_pots @ shop/views.py'],
  [{ 'src/schema.ts': ['rank:', 'place:'] }, 'error broken-reference rank @ src/pots.ts'],
  [{ 'prisma/schema.prisma': ['label ', 'words '] }, 'error broken-reference label @ src/jars.ts'],
  [{ 'src/glazer.js': ['applyGlaze', 'coat'] }, 'error broken-reference applyGlaze @ src/studio.js'],
  [{ 'src/glazer.js': ['this.checkStudioAccess(user);', ''] }, 'warning lost-guard Glazer.remove @ src/glazer.js'],
];
const HARMLESS: Edits[] = [
  { 'shop/models.py': ['get_username', 'get_handle'] },
  { 'src/schema.ts': ['rank:', 'place:'], 'src/pots.ts': ['pots.rank', 'pots.place'] },
  { 'prisma/schema.prisma': ['label ', 'words '], 'src/jars.ts': ['label', 'words'] },
  { 'src/glazer.js': ['applyGlaze', 'coat'], 'src/studio.js': ['applyGlaze', 'coat'] },
];

describe('a member of a model, or of an object of no known type', () => {
  const box = useSandbox();

  it('is missed where the old name is still used', async () => {
    const app = await reviewable(box, FILES);
    for (const [edits, finding] of BREAKS) assert.deepEqual(await app.findings(edits), [finding]);
  });

  it("may be renamed with its users, or left to a library's base", async () => {
    const app = await reviewable(box, FILES);
    for (const edits of HARMLESS) assert.deepEqual(await app.findings(edits), [], JSON.stringify(edits));
  });
});

describe('a member that is not declared in a plain class', () => {
  const box = useSandbox();

  const STUDIO = {
    'requirements.txt': 'django',
    'base.py': `
      from django.views import View

      class KilnView(View):
          def _is_hot(self):
              return True

          def open_door(self):
              return None

          def get_template_names(self):
              return []
    `,
    'views.py': `
      from base import KilnView

      class Firing(KilnView):
          def get(self, request):
              return self._is_hot(), self.open_door(), self.get_template_names()
    `,
    'shelf.ts': `
      export function measure(pots: string[]): { potCount: number; label?: string } {
        if (pots.length === 0) return { potCount: 0 };
        return { potCount: pots.length, label: 'some' };
      }
    `,
    'report.ts': `
      import { measure } from './shelf';

      export const report = () => [measure([]).potCount, measure(['jug']).label];
    `,
    'wheel.js': `
      function Wheel() {
        this.spinUp = function () {};
      }
      module.exports = Wheel;
    `,
    'potter.js': `
      const Wheel = require('./wheel');

      exports.work = () => new Wheel().spinUp();
    `,
  };

  it("is missed under a library's base, in a declared object type and in a constructor function", async () => {
    const { findings } = await reviewable(box, STUDIO);
    const CASES: [Edits, string][] = [
      [{ 'base.py': ['_is_hot', '_is_warm'] }, 'error broken-reference _is_hot @ views.py'],
      [
        { 'base.py': ['    def open_door(self):\n        return None\n', ''] },
        'warning broken-reference open_door @ views.py',
      ],
      [{ 'shelf.ts': ['potCount', 'size'] }, 'warning broken-reference potCount @ report.ts'],
      [{ 'wheel.js': ['spinUp', 'start'] }, 'warning broken-reference spinUp @ potter.js'],
    ];
    for (const [edits, finding] of CASES) assert.deepEqual(await findings(edits), [finding]);
  });

  it('is a blind spot where it is still spelled, at the line that this has moved to', async () => {
    const app = await reviewable(box, {
      'pot.ts': 'export interface Pot {\n  rim: number;\n}\nexport const widthOf = (pot: any) => pot.rim;\n',
    });
    const spotsAfter = async (edits: string[]) => {
      app.change({ 'pot.ts': ['export interface', '\n\nexport interface', '  rim:', '  rimWidth:', ...edits] });
      return (await app.engine.run('review', {})).blindSpots.map(({ name, line }) => `${name} ${line}`);
    };
    assert.deepEqual(await spotsAfter([]), ['rim 6']);
    assert.deepEqual(await spotsAfter(['pot.rim', 'pot.rimWidth']), []);
  });

  it('may leave where it was an override, or while its type still allows it', async () => {
    const { findings } = await reviewable(box, STUDIO);
    assert.deepEqual(await findings({ 'base.py': ['    def get_template_names(self):\n        return []\n', ''] }), []);
    assert.deepEqual(await findings({ 'shelf.ts': [", label: 'some'", ''] }), []);
  });
});

describe('a field that leaves a Mongoose schema', () => {
  const box = useSandbox();

  it('may still be written by the driver itself, which knows no schema', async () => {
    const app = await reviewable(box, {
      'package.json': manifest('mongoose'),
      'kilns.js': `
        import mongoose from 'mongoose';

        mongoose.model('Kiln', new mongoose.Schema({ name: String, heat: Number }));

        export const cool = () => mongoose.connection.collection('kilns').updateMany({}, { $set: { heat: 0 } });
      `,
    });
    assert.deepEqual(await app.findings({ 'kilns.js': [', heat: Number', ''] }), [
      'warning dropped-column kilns.heat @ kilns.js',
    ]);
  });
});

describe("an action that a store's selector picks", () => {
  const box = useSandbox();

  it('is missed when it is renamed', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('react', 'zustand'),
      'store.js': `
        import { create } from 'zustand';

        export const useShop = create(() => ({ pots: [], refillShelf() {} }));
      `,
      'shelf.js': `
        import { useShop } from './store';

        export const useShelf = () => useShop((shop) => [shop.pots, shop.refillShelf]);
      `,
    });
    assert.deepEqual(await findings({ 'store.js': ['refillShelf', 'restock'] }), [
      'error broken-reference refillShelf @ shelf.js',
    ]);
  });
});
