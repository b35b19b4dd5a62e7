import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const DJANGO = {
  'requirements.txt': 'django',
  'garden/__init__.py': '',
  'garden/models.py': `
    from django.db import models

    class Bed(models.Model):
        area = models.IntegerField()
  `,
  'garden/migrations/0001_initial.py': `
    from django.db import migrations, models

    class Migration(migrations.Migration):
        operations = [migrations.CreateModel(name="Bed", fields=[("id", models.AutoField()), ("area", models.IntegerField())])]
  `,
};
const FIELD = 'models.IntegerField()';
const declaring = (code) => ({ 'garden/models.py': [FIELD, code] });

describe('a model that is altered with no migration', () => {
  const box = useSandbox();

  it("is a warning for Django's names, types and join tables", async () => {
    const { findings } = await reviewable(box, DJANGO);
    for (const [code, subject] of [
      ['models.IntegerField(db_column="size")', 'garden_bed.size'],
      ['models.IntegerField(null=True)', 'garden_bed.area'],
      ['models.FloatField()', 'garden_bed.area'],
      [`${FIELD}\n    neighbours = models.ManyToManyField("self")`, 'garden_bed_neighbours'],
    ])
      assert.deepEqual(await findings(declaring(code)), [`warning missing-migration ${subject} @ garden/models.py`]);
  });

  it('is none beside a new migration, or for a table that Django does not manage', async () => {
    const { findings } = await reviewable(box, DJANGO);
    const migration = { 'garden/migrations/0002_area.py': 'class Migration: ...' };
    assert.deepEqual(await findings({ ...declaring('models.FloatField()'), ...migration }), []);
    const view = `${FIELD}\n\nclass Harvest(models.Model):\n    class Meta:\n        managed = False`;
    assert.deepEqual(await findings(declaring(view)), []);
  });

  it('is a warning where SQL migrations disagree on whether a column may be null', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('@prisma/client'),
      'prisma/schema.prisma': `
        model Bed {
          id   Int @id
          area Int
          crop String
        }
      `,
      'prisma/migrations/1_init/migration.sql':
        'CREATE TABLE "Bed" (id int NOT NULL, area int NOT NULL, crop text NULL);',
    });
    assert.deepEqual(await findings({ 'prisma/schema.prisma': ['area Int', 'area Int?'] }), [
      'warning missing-migration Bed.area @ prisma/schema.prisma',
    ]);
    assert.deepEqual(await findings({ 'prisma/schema.prisma': ['crop String', 'crop String?'] }), []);
  });
});
