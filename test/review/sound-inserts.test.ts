import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a new insert', () => {
  const box = useSandbox();

  it('into a table that a condition picks is held to the one that its values fit', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('drizzle-orm'),
      'schema.ts': `
        import { pgTable, text } from 'drizzle-orm/pg-core';

        export const pots = pgTable('pots', {
          id: text('id').primaryKey(),
          glaze: text('glaze').notNull(),
          maker: text('maker').notNull(),
        });
        export const lids = pgTable('lids', {
          id: text('id').primaryKey(),
          knob: text('knob').notNull(),
        });
      `,
    });
    const store = `
      import { drizzle } from 'drizzle-orm/node-postgres';
      import { lids, pots } from './schema';

      const db = drizzle(process.env.DATABASE_URL);

      export async function store(kind: string, id: string) {
        const table = kind === 'pot' ? pots : lids;
        if (kind === 'pot') await db.insert(table).values({ id, glaze: 'ash' });
      }
    `;
    assert.deepEqual(await findings({ 'store.ts': store }), ['warning missing-input pots.maker @ store.ts']);
  });

  it("may leave a column to the model's own save", async () => {
    const { findings } = await reviewable(box, {
      'requirements.txt': 'django\n',
      'shop/__init__.py': '',
      'shop/models.py': `
        from django.db import models
        from django.utils import timezone

        class Firing(models.Model):
            cone = models.IntegerField()
            minutes = models.IntegerField()
            started_at = models.DateTimeField()

            def save(self, *args, **kwargs):
                self.started_at = self.started_at or timezone.now()
                super().save(*args, **kwargs)
      `,
    });
    const view = 'from .models import Firing\n\ndef fire():\n    return Firing.objects.create(cone=6)\n';
    assert.deepEqual(await findings({ 'shop/views.py': view }), [
      'warning missing-input shop_firing.minutes @ shop/views.py',
    ]);
  });
});
