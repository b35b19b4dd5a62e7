import assert from 'node:assert/strict';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';
import { assertEachReaches } from '../../tools/spellings';

const GARDEN = {
  'requirements.txt': 'sqlalchemy',
  'garden.py': `
    from abc import abstractmethod
    from sqlalchemy import Column, ForeignKey, Integer, String
    from sqlalchemy.dialects import sqlite
    from sqlalchemy.orm import as_declarative

    @as_declarative()
    class Base:
        pass

    class Plant(Base):
        __tablename__ = "plants"
        id = Column(Integer, primary_key=True)
        name = Column(String)

    class Tree(Plant):
        __tablename__ = "trees"
        id = Column(ForeignKey(Plant.id), primary_key=True)
        height = Column(Integer)

    class Dialect:
        @abstractmethod
        def insert(self, model) -> sqlite.Insert: ...

    def dialect() -> Dialect: ...

    def insert_in_batches(db, rows):
        for batch in db.batches(rows):
            db.add_all(batch)
  `,
};

describe("SQLAlchemy behind a project's own code", () => {
  const box = useSandbox();

  it("leaves a parent's columns in the parent's table, below a decorated base", async () => {
    const { engine } = await questionsAbout(box, GARDEN);
    const { items } = await engine.run('tables', {});
    const trees = items.find(({ name }) => name === 'trees');
    assert.deepEqual(trees.columns.map(({ name }) => name).sort(), ['height', 'id']);
  });

  it('writes through an abstract statement, and through a helper that is given new rows', () =>
    assertEachReaches(
      box,
      GARDEN,
      'garden.py',
      [
        'db.execute(dialect().insert(Plant).values(name="fern"))',
        'insert_in_batches(db, [Plant(name=name) for name in request.names])',
      ],
      'write plants',
    ));
});
