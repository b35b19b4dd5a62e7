import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a history of migrations', () => {
  const box = useSandbox();

  it('may not fork in Alembic, unless the branch is named', async () => {
    const revision = (id, parents, labels = 'None') => `
      from alembic import op

      revision = "${id}"
      down_revision = ${parents}
      branch_labels = ${labels}
    `;
    const { findings } = await reviewable(box, {
      'requirements.txt': 'alembic',
      'versions/a.py': revision('a', 'None'),
      'versions/b.py': revision('b', '"a"'),
    });
    const fork = { 'versions/c.py': revision('c', '"a"') };
    assert.deepEqual(await findings(fork), ['warning missing-migration versions/c.py @ versions/b.py']);
    assert.deepEqual(await findings({ ...fork, 'versions/d.py': revision('d', '("b", "c")') }), []);
    assert.deepEqual(await findings({ 'versions/c.py': revision('c', '"b"') }), []);
    assert.deepEqual(await findings({ 'versions/c.py': revision('c', '"a"', '("ponds",)') }), []);
  });

  it('may not fork in Django, but may be squashed', async () => {
    const migration = (line) => `
      from django.db import migrations

      class Migration(migrations.Migration):
          ${line}
    `;
    const following = (name) => migration(`dependencies = [("garden", "${name}")]`);
    const { findings } = await reviewable(box, {
      'requirements.txt': 'django',
      'garden/migrations/0001_initial.py': migration('dependencies = [("auth", "0001_initial")]'),
      'garden/migrations/0002_beds.py': following('0001_initial'),
    });
    assert.deepEqual(await findings({ 'garden/migrations/0002_ponds.py': following('0001_initial') }), [
      'warning missing-migration garden/migrations/0002_ponds.py @ garden/migrations/0002_beds.py',
    ]);
    assert.deepEqual(await findings({ 'garden/migrations/0003_ponds.py': following('0002_beds') }), []);
    const squashed = migration('replaces = [("garden", "0001_initial")]');
    assert.deepEqual(await findings({ 'garden/migrations/0001_squashed.py': squashed }), []);
  });

  it("has to make each value of Prisma's enums", async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('prisma'),
      'prisma/schema.prisma': `
        enum Light {
          SUN
        }
      `,
      'prisma/migrations/1_init/migration.sql': `CREATE TYPE "Light" AS ENUM ('SUN');`,
    });
    const schema = { 'prisma/schema.prisma': ['SUN', 'SUN\n  SHADE @map("shade")'] };
    assert.deepEqual(await findings(schema), ['warning missing-migration Light.shade @ prisma/schema.prisma']);
    const migration = { 'prisma/migrations/2_shade/migration.sql': `ALTER TYPE "Light" ADD VALUE 'shade';` };
    assert.deepEqual(await findings({ ...schema, ...migration }), []);
  });

  it("has to make each value of Drizzle's enums", async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('drizzle-orm'),
      'schema.ts': `
        import { pgEnum } from 'drizzle-orm/pg-core';

        export const light = pgEnum('light', ['sun']);
      `,
      'drizzle/0000_start.sql': `CREATE TYPE "light" AS ENUM('sun');`,
    });
    const schema = { 'schema.ts': ["'sun'", "'sun', 'shade'"] };
    assert.deepEqual(await findings(schema), ['warning missing-migration light.shade @ schema.ts']);
    const migration = { 'drizzle/0001_shade.sql': `ALTER TYPE "light" ADD VALUE 'shade';` };
    assert.deepEqual(await findings({ ...schema, ...migration }), []);
  });
});
