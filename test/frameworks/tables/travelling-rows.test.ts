import assert from 'node:assert/strict';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';
import { assertEachReaches } from '../../tools/spellings';

const DJANGO = {
  'requirements.txt': 'django\n',
  'shop/models.py': `
    from django.db import models

    class Pot(models.Model):
        price = models.IntegerField()`,
  'shop/views.py': `
    import copy
    from functools import singledispatch
    from itertools import batched, chain
    from threading import Thread
    from django.core.paginator import Paginator
    from django.shortcuts import get_list_or_404
    from .models import Pot

    def cracked():
        yield from Pot.objects.all()

    class Firing:
        def __enter__(self): ...

        def __exit__(self, *error):
            Pot.objects.create()

    class Potter(Thread):
        def run(self):
            Pot.objects.create()

    @singledispatch
    def handle(event): ...

    @handle.register
    def _(event: int):
        Pot.objects.create()
  `,
};

const SQLALCHEMY = {
  'requirements.txt': 'sqlalchemy\n',
  'shop.py': `
    from sqlalchemy import ForeignKey, select
    from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

    class Base(DeclarativeBase): ...

    class Shelf(Base):
        __tablename__ = "shelves"
        id: Mapped[int] = mapped_column(primary_key=True)
        pots: Mapped[list["Pot"]] = relationship()

    class Pot(Base):
        __tablename__ = "pots"
        price: Mapped[int]
        shelf_id: Mapped[int] = mapped_column(ForeignKey("shelves.id"))
  `,
};

const TYPEORM = {
  'package.json': '{ "dependencies": { "typeorm": "0.3", "lodash": "4" } }',
  'shop.ts': `
    import { chunk, keyBy } from 'lodash';
    import pMap from 'p-map';
    import { Column, DataSource, Entity } from 'typeorm';

    @Entity('pots')
    class Pot {
      @Column() price: number;
    }

    const { manager } = new DataSource({});
  `,
};

const DRIZZLE = {
  'shop.ts': `
    import { aliasedTable } from 'drizzle-orm';
    import { drizzle } from 'drizzle-orm/node-postgres';
    import { pgTable, pgView, serial } from 'drizzle-orm/pg-core';

    export const pots = pgTable('pots', { id: serial('id') });
    const db = drizzle();
    const cheap = pgView('cheap').as((query) => query.select().from(pots));
    const recent = db.$with('recent').as(db.select().from(pots));
    const listing = db.select().from(pots).prepare('listing');
  `,
};

describe('a row', () => {
  const box = useSandbox();

  it("is followed through Python's helpers for collections, and code that the runtime calls", () =>
    assertEachReaches(
      box,
      DJANGO,
      'shop/views.py',
      [
        'next(iter(Pot.objects.all())).save()',
        'max(Pot.objects.all(), key=id).delete()',
        'copy.copy(Pot.objects.first()).save()',
        '{it.id: it for it in Pot.objects.all()}[1].save()',
        'for it in cracked(): it.delete()',
        'for it in chain(Pot.objects.all()): it.save()',
        'for some in batched(Pot.objects.all(), 9): some[0].save()',
        'for it in Paginator(Pot.objects.all(), 9).page(1): it.save()',
        'for it in get_list_or_404(Pot): it.save()',
        'type(Pot.objects.first()).objects.update(price=1)',
        'Pot.objects.all().model.objects.create()',
        'db.execute(f"DELETE FROM {Pot._meta.db_table}")',
        'with Firing(): pass',
        'Potter().start()',
        'handle(1)',
      ],
      'write shop_pot',
    ));

  it("is followed through SQLAlchemy's typed relationships and tuples", () =>
    assertEachReaches(
      box,
      SQLALCHEMY,
      'shop.py',
      [
        'for it in db.get(Shelf, 1).pots: it.price = 0',
        'for shelf, it in db.execute(select(Shelf, Pot)): it.price = 0',
        'it = db.get(Pot, 1) or Pot(); it.price = 0',
        'db.add(Shelf(pots=[Pot()]))',
      ],
      'write pots',
    ));

  it("is followed through JavaScript's helpers for collections", () =>
    assertEachReaches(
      box,
      TYPEORM,
      'shop.ts',
      [
        'await manager.save(manager.create(Pot))',
        'await manager.save(keyBy(await manager.find(Pot), "id")[request.id])',
        'for (const some of chunk(await manager.find(Pot), 9)) await manager.save(some)',
        'await pMap(await manager.find(Pot), (it) => manager.save(it))',
        'await manager.save(new Map((await manager.find(Pot)).map((it) => [it.id, it])).get(1))',
        'await manager.save((await Promise.allSettled([manager.findOne(Pot)]))[0].value)',
      ],
      'write pots',
    ));

  it("is read through Drizzle's views, subqueries, aliases and prepared statements", () =>
    assertEachReaches(
      box,
      DRIZZLE,
      'shop.ts',
      [
        'await db.select().from(cheap)',
        'await db.with(recent).select().from(recent)',
        'await db.select().from(aliasedTable(pots, "other"))',
        'await listing.execute()',
        'const { pots: query } = db.query; await query.findMany()',
      ],
      'read pots',
    ));

  it("is guessed from its variable's name, where nothing else tells", async () => {
    const ask = await questionsAbout(box, {
      ...DJANGO,
      'shop/views.py': `
        def change(request, chipped_pot, pot_form, teapot):
            request.pot.save()
            chipped_pot.delete()
            pot_form.save()
            teapot.save()`,
    });
    assert.deepEqual(await ask.callers('table:shop_pot'), ['shop/views.py:2?', 'shop/views.py:3?']);
  });

  it('is a blind spot where not even its name tells', async () => {
    const code = 'export const keep = (request) => manager.save(request.row);';
    const ask = await questionsAbout(box, { ...TYPEORM, 'shop.ts': `${TYPEORM['shop.ts']}  ${code}` });
    const { blindSpots } = await ask.engine.run('trace', { target: 'keep' });
    assert.ok(blindSpots.some(({ message }) => message.startsWith('The model of the row')));
  });
});
