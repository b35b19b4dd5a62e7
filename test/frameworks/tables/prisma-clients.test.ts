import assert from 'node:assert/strict';
import { indexed, manifest } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';
import { tablesOf } from '../../tools/tables';

describe("Prisma's clients", () => {
  const box = useSandbox();

  it('are read in Python too', async () => {
    const { uses } = await tablesOf({
      'schema.prisma': 'model BookLoan {\n  id Int @id\n}\n',
      'desk.py': 'async def close(db):\n    await db.bookloan.delete_many(where={"id": 1})\n',
    });
    assert.deepEqual(uses, ['close writes BookLoan?']);
  });

  it('leave a blind spot where the project lacks the schema', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('@prisma/client'),
      'desk.ts': `
        import { PrismaClient } from '@prisma/client';
        export const lend = () => new PrismaClient().loan.create({ data: {} });
      `,
    });
    for (const answer of [await engine.run('tables', {}), await engine.run('trace', { target: 'lend' })])
      assert.match(answer.blindSpots[0].message, /^loan is queried here, but no model or migration describes it/);
  });
});
