import assert from 'node:assert/strict';
import { tablesOf } from '../../tools/tables';

describe('tables of Python ORMs', () => {
  it('SQLAlchemy: mixins, inheritance, plain tables and a generic repository', async () => {
    const { columns, uses } = await tablesOf({
      'a.py': `from sqlalchemy import Column, ForeignKey, Table, select
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, declared_attr, mapped_column, relationship
class Base(DeclarativeBase):
    @declared_attr.directive
    def __tablename__(cls): return cls.__name__.lower()
class Keyed:
    id: Mapped[int] = mapped_column(primary_key=True)
class Person(Keyed, Base):
    name: Mapped[str]
    pets: Mapped[list["Pet"]] = relationship()
    def rename(self): self.name = "x"
class Vet(Person):
    id = Column("person_id", ForeignKey("person.id"), primary_key=True)
visits = Table("visits", Base.metadata, Column("vet", ForeignKey("vet.person_id")))
class Repository:
    def __init__(self, session: Session, model):
        self.session, self.model = session, model
    def all(self): return self.session.scalars(select(self.model))
def vets(session): return Repository(session, Vet).all()
def drop(session: Session): session.delete(session.query(Person).first())
def visit(): return visits.insert()
`,
    });
    assert.deepEqual(columns, { person: 'id name', vet: 'person_id>person.id', visits: 'vet>vet.person_id' });
    assert.deepEqual(uses, [
      'Person.rename writes person?',
      'drop reads person',
      'drop writes person',
      'vets reads person?',
      'vets reads vet',
      'visit writes visits',
    ]);
  });

  it("SQLAlchemy: a name that is a guess says so, and a migration's own models do not count", async () => {
    const { columns, tables } = await tablesOf({
      'a.py': `from sqlalchemy import Column
from sqlalchemy.orm import declarative_base, declared_attr
class Named:
    @declared_attr
    def __tablename__(cls): return to_snake(cls.__name__)
Base = declarative_base(cls=Named)
class CaseType(Base):
    id = Column(primary_key=True)
`,
      'versions/b.py': `from sqlalchemy import Column
from a import Base
down_revision = None
class Old(Base):
    id = Column(primary_key=True)
`,
    });
    assert.deepEqual(columns, { case_type: 'id' });
    assert.equal(tables[0].certainty, 'inferred');
  });

  it('SQLModel: only classes with table=True', async () => {
    const { columns } = await tablesOf({
      'a.py': `from sqlmodel import SQLModel, Field, Relationship
class HeroBase(SQLModel):
    name: str
class Hero(HeroBase, table=True):
    boss_id: int | None = Field(foreign_key="hero.name")
    boss: "Hero" = Relationship()
`,
    });
    assert.deepEqual(columns, { hero: 'name boss_id>hero.name' });
  });

  it('Django: labels, implicit columns and tables, managers', async () => {
    const { columns, uses } = await tablesOf({
      'shop/__init__.py': '',
      'shop/apps.py': 'from django.apps import AppConfig\nclass Config(AppConfig):\n    label = "store"',
      'shop/models.py': `from django.conf import settings
from django.db import models
class Owned(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL)
    class Meta:
        abstract = True
class Book(Owned):
    similar = models.ManyToManyField("self")
class Atlas(Book):
    scale = models.IntegerField(db_column="ratio")
class Cheap(Book):
    class Meta:
        proxy = True
def link(pk): Book.objects.get(pk=pk).similar.add(1)
def touch():
    for book in Cheap.objects.filter(): book.save()
def clear(): Atlas.objects.all().delete()
`,
    });
    assert.deepEqual(columns, {
      store_atlas: 'book_ptr_id>store_book.id ratio',
      store_book: 'id owner_id>auth_user',
      store_book_similar: 'id from_book_id>store_book.id to_book_id>store_book.id',
    });
    assert.deepEqual(uses, [
      'clear writes store_atlas',
      'clear writes store_book?',
      'clear writes store_book_similar?',
      'link reads store_book',
      'link writes store_book_similar',
      'touch reads store_book',
      'touch writes store_book',
    ]);
  });
});
