import assert from 'node:assert/strict';
import { tablesOf } from '../../tools/tables';

describe('tables that are described or reached indirectly', () => {
  it('Alembic alone, in the order of its revisions', async () => {
    const head = 'import sqlalchemy as sa\nfrom alembic import op\n';
    const { columns } = await tablesOf({
      'db/versions/f1.py': `${head}revision = "f1"
down_revision = None
def upgrade():
    op.create_table("pets", sa.Column("id"), sa.Column("nick"), sa.Column("age"))
def downgrade():
    op.drop_table("pets")
`,
      'db/versions/a2.py': `${head}revision = "a2"
down_revision = "f1"
def upgrade():
    op.alter_column("pets", "nick", new_column_name="name")
    with op.batch_alter_table("pets") as batch:
        batch.drop_column("age")
        batch.add_column(sa.Column("mother", sa.ForeignKey("pets.id")))
`,
    });
    assert.deepEqual(columns, { pets: 'id name mother>pets.id' });
  });

  it("Flask-SQLAlchemy's model_class gives methods, and a property is no column", async () => {
    const { columns, uses } = await tablesOf({
      'db.py': `from flask_sqlalchemy import Model, SQLAlchemy
class Saving(Model):
    def save(self): db.session.add(self)
db = SQLAlchemy(model_class=Saving)
`,
      'pets.py': `from db import db
from sqlalchemy.ext.hybrid import hybrid_property
class Pet(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    @hybrid_property
    def number(self): return self.id
def adopt(): Pet().save()
`,
    });
    assert.deepEqual(columns, { pet: 'id' });
    assert.deepEqual(uses, ['adopt writes pet']);
  });

  it("connecting one row in Prisma writes a join table, but not a parent's", async () => {
    const { uses } = await tablesOf({
      'schema.prisma': `model Pet {\n id Int @id\n toys Toy[]\n homeId Int\n home Home @relation(fields: [homeId], references: [id])\n}
model Toy {\n id Int @id\n pets Pet[]\n}\nmodel Home {\n id Int @id\n pets Pet[]\n}`,
      'give.ts': `import { PrismaClient } from '@prisma/client';
export const give = (id) => new PrismaClient().pet.update({ data: { toys: { connect: { id } }, home: { connect: { id } } } });`,
    });
    assert.deepEqual(uses, ['give writes Pet', 'give writes _PetToToy']);
  });

  it('rows of a Sequelize model that is loaded at run time', async () => {
    const { uses } = await tablesOf({
      'pet.js': "module.exports = (sequelize, types) => sequelize.define('Pet', { name: types.STRING });",
      'drop.js': 'export async function drop({ Pet }) { const pet = await Pet.findByPk(1); await pet.destroy(); }',
    });
    assert.deepEqual(uses, ['drop reads Pets?', 'drop writes Pets?']);
  });
});
