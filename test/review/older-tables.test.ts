import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const migrationAdding = (column: string, revision: string, parent: string) => `
  import sqlalchemy as sa
  from alembic import op

  revision = "${revision}"
  down_revision = ${parent}

  def upgrade():
      op.add_column("beds", sa.Column("${column}", sa.Integer))
`;

const GARDEN = {
  'requirements.txt': 'sqlalchemy\nalembic',
  'models.py': `
    from sqlalchemy import Column, Integer
    from sqlalchemy.orm import declarative_base

    class Bed(declarative_base()):
        __tablename__ = "beds"
        id = Column(Integer, primary_key=True)
        width = Column(Integer)
  `,
  'alembic/versions/a1_width.py': migrationAdding('width', 'a1', 'None'),
};
const WITH_DEPTH = { 'models.py': ['    width =', '    depth = Column(Integer)\n    width ='] };

describe('a table that is older than its migrations', () => {
  const box = useSandbox();

  it('needs one for a new column', async () => {
    const app = await reviewable(box, GARDEN);
    assert.deepEqual(await app.findings(WITH_DEPTH), ['warning missing-migration beds.depth @ models.py']);
    const migration = { 'alembic/versions/b2_depth.py': migrationAdding('depth', 'b2', '"a1"') };
    assert.deepEqual(await app.findings({ ...WITH_DEPTH, ...migration }), []);
  });
});
