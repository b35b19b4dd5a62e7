import assert from 'node:assert/strict';
import { flowsOf, indexed, manifest, python } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

const SCHEMA = { 'schema.sql': 'create table hives (id int);' };

describe('a write whose table is not known', () => {
  const box = useSandbox();
  const completeRoutes = async (files) => {
    const engine = await indexed(box, { ...SCHEMA, ...files });
    const complete = [];
    for (const { id, name } of (await engine.run('entries', {})).items)
      if ((await engine.run('trace', { target: id })).complete) complete.push(name);
    return complete;
  };

  it('leaves no trace of a script complete', async () => {
    const routes = await completeRoutes({
      'package.json': manifest('express', 'mongoose', 'mongodb', 'sequelize', 'typeorm', '@prisma/client'),
      'app.ts': `
        import { PrismaClient } from '@prisma/client';
        import express from 'express';
        import { Collection } from 'mongodb';
        import mongoose from 'mongoose';
        import { ModelStatic } from 'sequelize';
        import { EntityManager } from 'typeorm';

        declare const collection: Collection;
        declare const model: ModelStatic<any>;
        declare const manager: EntityManager;
        const prisma = new PrismaClient();
        const app = express();

        app.post('/mongodb', (req) => collection.insertOne(req.body));
        app.post('/mongoose', (req) => mongoose.models[req.body.kind].deleteOne({}));
        app.post('/sequelize', (req) => model.create(req.body));
        app.post('/typeorm', (req) => manager.update(req.body.kind, 1, {}));
        app.post('/prisma', (req) => prisma.$executeRawUnsafe(req.body.sql));
        app.post('/ping', (req, res) => res.end());
      `,
    });
    assert.deepEqual(routes, ['POST /ping']);
  });

  it('leaves no trace of Python complete', async () => {
    const routes = await completeRoutes({
      'requirements.txt': 'django\nflask\nsqlalchemy',
      'app.py': python(`
        from django.db.models import QuerySet
        from flask import Flask
        from sqlalchemy import update

        app = Flask(__name__)

        @app.post("/django")
        def close_all(rows: QuerySet):
            rows.update(closed=True)

        @app.post("/sqlalchemy")
        def close(kind):
            return update(kind.table).values(closed=True)

        @app.post("/ping")
        def ping():
            return "pong"
      `),
    });
    assert.deepEqual(routes, ['POST /ping']);
  });

  it('is known where a subclass declares the model that an inherited method uses', async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('@nestjs/common', '@nestjs/mongoose', 'mongoose'),
      'src/hives.ts': `
        import { Controller, Module, Post } from '@nestjs/common';
        import { InjectModel, MongooseModule, Prop, Schema, SchemaFactory } from '@nestjs/mongoose';
        import { Document, Model } from 'mongoose';

        @Schema()
        class Hive {
          @Prop() closed: boolean;
        }

        abstract class Closable<T> {
          protected abstract model: Model<T>;

          close() {
            return this.model.updateOne({}, { closed: true });
          }
        }

        class Hives extends Closable<Hive> {
          @InjectModel('Hive') protected model: Model<Document & Hive>;
        }

        @Controller()
        class HivesController {
          constructor(private hives: Hives) {}

          @Post('closings')
          close() {
            return this.hives.close();
          }
        }

        @Module({
          imports: [MongooseModule.forFeature([{ name: 'Hive', schema: SchemaFactory.createForClass(Hive) }])],
          controllers: [HivesController],
        })
        export class HivesModule {}
      `,
    });
    assert.deepEqual(flows, ['POST /closings writes hives']);
  });

  it("is not suspected of a browser's database that nothing imports", async () => {
    const routes = await completeRoutes({
      'package.json': manifest('express', 'dexie'),
      'app.js': "require('express')().get('/ping', (req, res) => res.end());",
    });
    assert.deepEqual(routes, ['GET /ping']);
  });
});
