import assert from 'node:assert/strict';
import fc from 'fast-check';
import { schemaSteps } from '../../server/src/languages/sql/schema-steps';
import { tableUses } from '../../server/src/languages/sql/table-uses';

const steps = (text) =>
  schemaSteps(text).map(({ line, op, table, column, to }) => [line, op, table, column, to].filter(Boolean).join(' '));
const uses = (text) => tableUses(text).map(({ access, table }) => `${access} ${table}`);

describe('SQL', () => {
  it('tells columns from indexes, also columns named like keywords', () => {
    const text =
      "CREATE TABLE `a b` (\n`id` int,\nkey varchar(9) COMMENT 'it\\'s, (',\nKEY by_id (id),\nindex int\n) ENGINE=InnoDB";
    assert.deepEqual(steps(text), [
      '1 create a b',
      '2 add-column a b id',
      '3 add-column a b key',
      '5 add-column a b index',
    ]);
  });

  it("takes no column from the items of a default's array", () => {
    const text = "CREATE TABLE beds (tags text[] DEFAULT ARRAY['new', 'dry']::text[], id int)";
    assert.deepEqual(steps(text), ['1 create beds', '1 add-column beds tags', '1 add-column beds id']);
  });

  it('runs a statement that is executed as plain text', () => {
    assert.deepEqual(steps("DO $$ BEGIN EXECUTE 'ALTER TABLE beds DROP tags'; END $$"), ['1 drop-column beds tags']);
  });

  it('reads a column with its type and constraints', () => {
    const [, column] = schemaSteps(
      'create table a (b numeric(10, 2) not null unique references "C" (id) on delete set null)',
    );
    assert.deepEqual(column.traits, {
      type: 'numeric(10,2)',
      nullable: false,
      unique: true,
      references: { table: 'C', column: 'id' },
    });
  });

  it('runs a DO block, but neither a function body nor a comment', () => {
    const text = `create function f() returns void as $f$ drop table a; $f$ language sql; -- drop table b;
      DO $$ BEGIN
      ALTER TABLE a ADD c int, DROP COLUMN IF EXISTS d; END $$;`;
    assert.deepEqual(steps(text), ['3 add-column a c', '3 drop-column a d']);
  });

  for (const marker of ['-- migrate:down', '-- +goose Down', '-- +migrate Down', '-- Down Migration', '# --- !Downs']) {
    it(`leaves out the section after ${marker}`, () => {
      assert.deepEqual(steps(`create table a ();\n${marker}\ndrop table a;`), ['1 create a']);
    });
  }

  it('finds what a query reads and writes', () => {
    assert.deepEqual(
      uses(
        'with recent (id, n) as (select id, extract(day from at) from visits) select * from recent, pages p join public."Site" s on true',
      ),
      ['reads visits', 'reads pages', 'reads public.Site'],
    );
    assert.deepEqual(uses('INSERT INTO a (x) SELECT x FROM b ON CONFLICT (x) DO UPDATE SET x = 1'), [
      'writes a',
      'reads b',
    ]);
    assert.deepEqual(uses('delete from a using b where a.x is distinct from y'), ['writes a', 'reads b']);
    assert.deepEqual(uses('select * from unnest(x), (select 1 from a) t for update'), ['reads a']);
  });

  for (const [text, expected] of [
    ['COPY beds (id) TO STDOUT', ['reads beds']],
    ['COPY beds (id) FROM STDIN', ['writes beds']],
    ['COPY (SELECT id FROM beds) TO STDOUT', ['reads beds']],
    ['UPDATE beds b JOIN plants p ON p.bed = b.id SET p.wet = 1', ['writes plants', 'reads beds', 'reads plants']],
    ['UPDATE beds, plants SET beds.wet = plants.wet', ['writes beds', 'reads plants']],
    ['UPDATE LOW_PRIORITY IGNORE beds SET wet = 1', ['writes beds']],
    ['UPDATE beds SET place.row = 1', ['writes beds']],
    ['UPDATE b SET wet = 1 FROM dbo.beds b', ['writes dbo.beds', 'reads dbo.beds']],
    ['DELETE TOP (10) FROM beds', ['writes beds']],
    ['DELETE QUICK FROM beds', ['writes beds']],
    ['DELETE beds WHERE id = 1', ['writes beds']],
    ['DELETE p FROM beds b JOIN plants p ON p.bed = b.id', ['writes plants', 'reads beds', 'reads plants']],
    ['INSERT beds SET wet = 1', ['writes beds']],
    ['INSERT IGNORE beds (id) VALUES (1)', ['writes beds']],
    ["LOAD DATA INFILE 'beds.csv' INTO TABLE beds", ['writes beds']],
    [
      'IF dry THEN UPDATE beds SET wet = 1; ELSIF gone THEN DELETE FROM plants; END IF',
      ['writes beds', 'writes plants'],
    ],
    ['MERGE INTO beds USING plans ON true WHEN MATCHED THEN UPDATE SET wet = 1', ['writes beds', 'reads plans']],
    ['Delete this bed?', []],
    ['Insert a plant here', []],
  ] as const) {
    it(`reads the tables of "${text}"`, () => assert.deepEqual(uses(text), expected));
  }

  it('keeps a combining accent in a name', () => {
    assert.deepEqual(steps('create table cafe\u0301 ()'), ['1 create cafe\u0301']);
  });

  it('takes any text', () => {
    const word = fc.constantFrom(
      ...`create alter drop table add ( ) , ; ' " $$ do as like select from a . rename to with`.split(' '),
    );
    fc.assert(
      fc.property(fc.array(word, { maxLength: 30 }), (words) => {
        const found = [...schemaSteps(words.join(' ')), ...tableUses(words.join(' '))];
        assert.ok(found.every(({ table }) => typeof table === 'string'));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
