import assert from 'node:assert/strict';
import { applyEdits } from '../review/reviewing';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { indexedAsWritten } from '../tools/spellings';

async function writesOf(engine) {
  const lines = [];
  for (const { id: target, pattern } of (await engine.run('routes', {})).items) {
    const { items } = await engine.run('trace', { target, access: 'write' });
    lines.push(`${pattern} ${[...new Set(items.map(({ steps }) => steps.at(-1).name))].join()}`);
  }
  return lines.sort((a, b) => a.localeCompare(b));
}

describe('a handler that several routes share', () => {
  const box = useSandbox();

  const HIVE = {
    'package.json': manifest('express', 'mongoose'),
    'models.js': `
      const { model, Schema } = require('mongoose');

      exports.Ant = model('Ant', new Schema({}));
      exports.Bee = model('Bee', new Schema({}));
    `,
    'generic.js': `
      const { Router } = require('express');

      const caught = (handle) => (req, res, next) => handle(req, res).catch(next);

      exports.dropAll = (Model) => caught(async () => Model.deleteMany());
      exports.crud = (Model) => ({ drop: caught(async () => Model.deleteMany()) });
      exports.routerFor = (Model) => Router().delete('/', () => Model.deleteMany());
      exports.Controller = class {
        constructor(Model) {
          this.Model = Model;
        }

        drop = () => this.Model.deleteMany();
      };
    `,
    'bees.js': "exports.drop = require('./generic').dropAll(require('./models').Bee);",
    'app.js': `
      const app = require('express')();
      const { crud, routerFor, Controller } = require('./generic');
      const { Ant, Bee } = require('./models');

      app.delete('/class', new Controller(Ant).drop);
      app.delete('/export', require('./bees').drop);
      app.delete('/member', crud(Ant).drop);
      app.use('/router', routerFor(Bee));
    `,
  };

  it('writes the table that each was given, also after an edit', async () => {
    const engine = await indexedAsWritten(box, HIVE);
    assert.deepEqual(await writesOf(engine), ['/class ants', '/export bees', '/member ants', '/router bees']);
    applyEdits(engine.project.root, { 'app.js': ["'/member', crud(Ant)", "'/moved', crud(Bee)"] });
    applyEdits(engine.project.root, { 'generic.js': ['const caught', "console.log('loaded');\nconst caught"] });
    assert.deepEqual(await writesOf(engine), ['/class ants', '/export bees', '/moved bees', '/router bees']);
  });

  it('is the method of the controller that an adapter is given', async () => {
    const engine = await indexedAsWritten(box, {
      'package.json': manifest('express'),
      'app.ts': `
        import express from 'express';

        interface Controller {
          handle(input: unknown): unknown;
        }

        class Swarm implements Controller {
          handle() {}
          split() {}
        }

        const adapt = (controller: Controller) => (req, res) => res.json(controller.handle(req.body));
        const action = (controller, name) => (req) => controller[name](req);

        express().post('/swarm', adapt(new Swarm())).post('/split', action(new Swarm(), 'split'));
      `,
    });
    const { items } = await engine.run('routes', {});
    assert.deepEqual(
      items.map(({ handler }) => handler.split('#')[1]),
      ['Swarm.split', 'Swarm.handle'],
    );
  });

  it("writes the entity of each of Nest's controllers that inherits it", async () => {
    const engine = await indexedAsWritten(box, {
      'package.json': manifest('@nestjs/common', 'typeorm'),
      'hive.ts': `
        import { Controller, Delete } from '@nestjs/common';
        import { Entity, Repository } from 'typeorm';

        @Entity('ants') class Ant {}
        @Entity('bees') class Bee {}

        class Store<T> {
          constructor(private rows: Repository<T>) {}

          drop() {
            return this.rows.delete({});
          }
        }

        abstract class Crud<T> {
          constructor(private store: Store<T>) {}

          @Delete()
          drop() {
            return this.store.drop();
          }
        }

        @Controller('ants') export class Ants extends Crud<Ant> {}
        @Controller('bees') export class Bees extends Crud<Bee> {}
      `,
    });
    assert.deepEqual(await writesOf(engine), ['/ants ants', '/bees bees']);
  });

  it("writes the model of each of Django's views that inherits it, or that a factory made", async () => {
    const engine = await indexedAsWritten(box, {
      'requirements.txt': 'django',
      'settings.py': 'ROOT_URLCONF = "hive.urls"',
      'hive/models.py': `
        from django.db import models

        class Ant(models.Model): ...
        class Bee(models.Model): ...
      `,
      'hive/urls.py': `
        from django.urls import path
        from django.views import View
        from .models import Ant, Bee

        class Drop(View):
            def post(self, request):
                self.model.objects.all().delete()

        class DropAnts(Drop):
            model = Ant

        def adder(model):
            def add(request):
                model.objects.create()
            return add

        urlpatterns = [path("drop", DropAnts.as_view()), path("add", adder(Bee))]
      `,
    });
    assert.deepEqual(await writesOf(engine), ['/add hive_bee', '/drop hive_ant']);
  });
});

describe('an object that is kept for a request', () => {
  const box = useSandbox();

  it('is known by the type of its storage, or of its injection', async () => {
    const engine = await indexedAsWritten(box, {
      'requirements.txt': 'fastapi',
      'schema.sql': 'CREATE TABLE bees (id int);',
      'app.py': `
        from contextvars import ContextVar
        from dishka import FromDishka
        from fastapi import FastAPI

        class Hive:
            def clear(self):
                connection.execute("DELETE FROM bees")

        app = FastAPI()
        current: ContextVar[Hive] = ContextVar("hive")

        @app.post("/stored")
        def stored():
            current.get().clear()

        @app.post("/injected")
        def injected(hive: FromDishka[Hive]):
            hive.clear()
      `,
    });
    assert.deepEqual(await writesOf(engine), ['/injected bees', '/stored bees']);
  });
});

describe("Mongoose's writes through another model", () => {
  const box = useSandbox();

  it("go to a populated document's collection, and to an aggregation's output", async () => {
    const engine = await indexedAsWritten(box, {
      'package.json': manifest('express', 'mongoose'),
      'app.js': `
        const app = require('express')();
        const { model, Schema } = require('mongoose');

        model('Hive', new Schema({}));
        const Bee = model('Bee', new Schema({ home: { type: Schema.Types.ObjectId, ref: 'Hive' } }));

        app.post('/populated', async () => (await Bee.findOne().populate('home')).home.save());
        app.post('/summed', () => Bee.aggregate([{ $merge: { into: 'hives' } }]));
      `,
    });
    assert.deepEqual(await writesOf(engine), ['/populated hives', '/summed hives']);
  });
});
