import assert from 'node:assert/strict';
import { python } from '../../tools/indexed';
import { tablesOf } from '../../tools/tables';

const MODELS = python(`
        from sqlalchemy import Column, ForeignKey, Integer, String, Table
        from sqlalchemy.orm import DeclarativeBase, Mapped, relationship

        class Base(DeclarativeBase):
            pass

        shelving = Table("shelving", Base.metadata, Column("shelf_id", Integer), Column("book_id", Integer))

        class Book(Base):
            __tablename__ = "books"
            id = Column(Integer, primary_key=True)

        class Label(Base):
            __tablename__ = "labels"
            id = Column(Integer, primary_key=True)
            shelf_id = Column(ForeignKey("shelves.id"))

        class Shelf(Base):
            __tablename__ = "shelves"
            id = Column(Integer, primary_key=True)
            name = Column(String)
            books = relationship("Book", secondary=shelving)
            labels: Mapped[list["Label"]] = relationship(cascade="all, delete-orphan")
`);

describe("SQLAlchemy's writes without a statement", () => {
  async function tablesWrittenBy(statement) {
    const change = `from sqlalchemy import select\nfrom sqlalchemy.orm import Session\nfrom models import Shelf\n\ndef change(session: Session, shelf: Shelf, item, key):\n    ${statement}\n`;
    const { uses } = await tablesOf({ 'models.py': MODELS, 'change.py': change });
    return uses.filter((use) => use.includes('writes')).map((use) => use.replace('change writes ', ''));
  }

  const CASES = [
    ['shelf.books.append(item)', ['shelving']],
    ['shelf.labels.remove(item)', ['labels']],
    ['setattr(shelf, key, item)', ['shelves?']],
    ['session.delete(shelf)', ['labels?', 'shelves', 'shelving?']],
    ['for row in session.scalars(select(Shelf)): setattr(row, key, item)', ['shelves?']],
    ['item.populate_obj(shelf)', ['shelves?']],
    ['shelf.name.append(item)', []],
  ];
  for (const [statement, tables] of CASES)
    it(statement, async () => assert.deepEqual(await tablesWrittenBy(statement), tables));
});
