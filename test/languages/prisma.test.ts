import assert from 'node:assert/strict';
import { loadParser } from '../../server/src/languages/prisma/parser';

const parse = async (text) => (await loadParser()).parse('schema.prisma', text);

describe('Prisma schemas', () => {
  it('reads attributes over several lines, and braces in strings', async () => {
    const { schema, outline } = await parse(`/// A shelf.
model Shelf {
  meta Json? @default("{}") @map(name: "meta_data") // note
  room Room @relation("a",
    fields: [roomId], references: [id])
  @@map("shelves")
}`);
    const [{ table, fields }] = schema.models;
    assert.equal(table, 'shelves');
    assert.deepEqual(fields[0], { name: 'meta', column: 'meta_data', line: 3, type: 'Json', optional: true });
    assert.deepEqual(fields[1].relation, { name: 'a', fields: ['roomId'], references: ['id'] });
    assert.equal(outline.symbols[1].doc, 'A shelf.');
    assert.equal(outline.errorLine, undefined);
  });

  it('goes on after a block that is not closed', async () => {
    const { schema, outline } = await parse('model A {\n id Int\nmodel B {\n id Int\n}');
    assert.deepEqual(
      schema.models.map(({ name }) => name),
      ['A', 'B'],
    );
    assert.equal(outline.errorLine, 3);
  });
});
