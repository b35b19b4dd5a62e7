import assert from 'node:assert/strict';
import { indexed, manifest, python } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe('a library on top of an ORM', () => {
  const box = useSandbox();
  const accessesOf = async (files) => {
    const engine = await indexed(box, files);
    const lines = [];
    for (const { id: target, name } of (await engine.run('routes', {})).items) {
      const chains = (await engine.run('trace', { target })).items;
      lines.push([name, ...chains.map(({ access, steps }) => `${access}s ${steps.at(-1).name}`)].join(' '));
    }
    return lines.sort();
  };
  const MODELS = python(`
        from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
        from sqlalchemy_mixins import AllFeaturesMixin

        class Base(DeclarativeBase):
            id: Mapped[int] = mapped_column(primary_key=True)

        class Hive(Base, AllFeaturesMixin):
            __tablename__ = "hives"

        class User(Base):
            __tablename__ = "users"
  `);

  it('uses the models of SQLAlchemy that it is given', async () => {
    const flows = await accessesOf({
      'requirements.txt': 'fastapi\nsqlalchemy\n',
      'models.py': MODELS,
      'app.py': python(`
        from advanced_alchemy.service import SQLAlchemyAsyncRepositoryService
        from cachetools import TypedCache
        from fastapi import FastAPI
        from fastcrud import FastCRUD
        from flask_security import SQLAlchemySessionUserDatastore
        from models import Hive, User

        app = FastAPI()
        hives = FastCRUD(Hive)
        store = SQLAlchemySessionUserDatastore(None, User, Hive)
        cache = TypedCache(User)

        class Users(SQLAlchemyAsyncRepositoryService[User]):
            pass

        @app.get("/crud")
        def listed(db): return hives.get_multi(db)

        @app.post("/crud")
        def made(db): return hives.create(db, {})

        @app.post("/mixin")
        def mixed(): return Hive.create(id=1)

        @app.post("/service")
        def served(users: Users): return users.upsert({})

        @app.post("/store")
        def stored(): return store.create_user(email="")

        @app.post("/cache")
        def cached(): return cache.delete(1)
      `),
    });
    assert.deepEqual(
      flows,
      [
        'POST /cache',
        'GET /crud reads hives',
        'POST /crud writes hives',
        'POST /mixin writes hives',
        'POST /service writes users',
        'POST /store writes users',
      ].sort(),
    );
  });

  it("writes Django's trees, tags, generic relations and groups", async () => {
    const flows = await accessesOf({
      'requirements.txt': 'django\n',
      'farm/__init__.py': '',
      'settings.py': 'ROOT_URLCONF = "farm.urls"',
      'farm/models.py': python(`
        from django.contrib.auth.models import AbstractUser
        from django.contrib.contenttypes.fields import GenericRelation
        from django.db import models
        from taggit.managers import TaggableManager
        from taggit.models import TaggedItemBase
        from treebeard.mp_tree import MP_Node

        class Keeper(AbstractUser):
            pass

        class Note(models.Model):
            text = models.TextField()

        class Label(TaggedItemBase):
            content_object = models.ForeignKey("Field", on_delete=models.CASCADE)

        class Field(MP_Node):
            labels = TaggableManager(through=Label)
            notes = GenericRelation(Note)
      `),
      'farm/urls.py': python(`
        from django.urls import path
        from import_export.resources import ModelResource
        from .models import Field, Keeper, Note

        class Notes(ModelResource):
            class Meta:
                model = Note

        def branch(request, field: Field): field.add_child()
        def group(request, keeper: Keeper): keeper.groups.add(1)
        def label(request, field: Field): field.labels.add("clover")
        def load(request): Notes().import_data(request.FILES)
        def note(request, field: Field): field.notes.create(text="")

        urlpatterns = [
            path("branch", branch),
            path("group", group),
            path("label", label),
            path("load", load),
            path("note", note),
        ]
      `),
    });
    assert.deepEqual(flows, [
      'ANY /branch writes farm_field',
      'ANY /group writes farm_keeper_groups',
      'ANY /label writes farm_label',
      'ANY /load writes farm_note',
      'ANY /note writes farm_note',
    ]);
  });

  it('reads what it pages through, and writes the sessions of an adapter', async () => {
    const flows = await accessesOf({
      'package.json': manifest('express', 'typeorm', '@prisma/client'),
      'schema.prisma': 'model User {\n  id Int @id\n}\n\nmodel Session {\n  id Int @id\n}\n',
      'app.ts': `
        import { PrismaAdapter } from '@lucia-auth/adapter-prisma';
        import { PrismaClient } from '@prisma/client';
        import express from 'express';
        import { Lucia } from 'lucia';
        import { paginate } from 'nestjs-paginate';
        import { Entity, type Repository } from 'typeorm';

        @Entity('hives')
        class Hive {}

        declare const hives: Repository<Hive>;
        const prisma = new PrismaClient();
        const lucia = new Lucia(new PrismaAdapter(prisma.session, prisma.user));

        const app = express();
        app.get('/hives', (req) => paginate(req.query, hives, {}));
        app.get('/users', () => prisma.user.paginate().withPages({ limit: 9 }));
        app.post('/sessions', (req) => lucia.createSession(req.body.id, {}));
      `,
    });
    assert.deepEqual(flows, ['GET /hives reads hives', 'GET /users reads User', 'POST /sessions writes Session']);
  });

  it('is no help where SQLAlchemy runs a text that is not known, and the trace says so', async () => {
    const engine = await indexed(box, {
      'requirements.txt': 'fastapi\nsqlalchemy\n',
      'models.py': MODELS,
      'app.py': python(`
        from fastapi import FastAPI
        from sqlalchemy import text

        app = FastAPI()

        @app.post("/reports")
        def run(report, db):
            db.execute(text(report.source))
      `),
    });
    assert.equal((await engine.run('trace', { target: 'POST /reports' })).complete, false);
  });
});
