import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { dedented, questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

/** Each way to tell generic code its table has a table and a route of its name. */
const WAYS = ['argument', 'factory', 'option', 'parent', 'field', 'getter', 'constructed', 'inline'];

const eachWay = (line) => WAYS.map(line).join('\n');
const quoted = (name) => `'${name}'`;
const SQL_SCHEMA = { 'schema.sql': eachWay((name) => `create table ${name} (id int);`) };
const PRISMA_SCHEMA = { 'schema.prisma': eachWay((name) => `model ${name} {\n  id Int @id\n}`) };

const MONGO = "import { MongoClient } from 'mongodb';\nconst db = new MongoClient('').db();";
const PRISMA = "import { PrismaClient } from '@prisma/client';\nconst db = new PrismaClient();";
const TYPEORM = `
  import { Column, DataSource, Entity } from 'typeorm';
  const db = new DataSource({});
  ${eachWay((name) => `@Entity('${name}') class ${name}Row { @Column() id: number; }`)}
`;

const JAVASCRIPT = {
  'Knex, by name': {
    from: 'knex',
    setup: "import knex from 'knex';\nconst db = knex({});",
    insert: (table) => `db(${table}).insert({})`,
    files: SQL_SCHEMA,
  },
  'Kysely, by name': {
    from: 'kysely',
    setup: "import { Kysely } from 'kysely';\nconst db = new Kysely({});",
    insert: (table) => `db.insertInto(${table}).values({}).execute()`,
    files: SQL_SCHEMA,
  },
  'SQL text': {
    from: 'pg',
    setup: "import { Pool } from 'pg';\nconst db = new Pool();",
    insert: (table) => `db.query(\`INSERT INTO \${${table}} (id) VALUES (1)\`)`,
    files: SQL_SCHEMA,
  },
  'Supabase, by name': {
    from: '@supabase/supabase-js',
    setup: "import { createClient } from '@supabase/supabase-js';\nconst db = createClient('', '');",
    insert: (table) => `db.from(${table}).insert({})`,
    files: SQL_SCHEMA,
  },
  'MongoDB, by name': { from: 'mongodb', setup: MONGO, insert: (table) => `db.collection(${table}).insertOne({})` },
  'MongoDB, by collection': {
    from: 'mongodb',
    setup: MONGO,
    given: (name) => `db.collection('${name}')`,
    insert: (table) => `${table}.insertOne({})`,
  },
  'Prisma, by name': {
    from: '@prisma/client',
    setup: PRISMA,
    insert: (table) => `db[${table}].create({})`,
    files: PRISMA_SCHEMA,
  },
  'Prisma, by delegate': {
    from: '@prisma/client',
    setup: PRISMA,
    given: (name) => `db.${name}`,
    insert: (table) => `${table}.create({})`,
    files: PRISMA_SCHEMA,
  },
  Drizzle: {
    from: 'drizzle-orm',
    setup: `
      import { drizzle } from 'drizzle-orm/node-postgres';
      import { integer, pgTable } from 'drizzle-orm/pg-core';
      const db = drizzle('');
      ${eachWay((name) => `const ${name}Rows = pgTable('${name}', { id: integer() });`)}
    `,
    given: (name) => `${name}Rows`,
    insert: (table) => `db.insert(${table}).values({})`,
  },
  Mongoose: {
    from: 'mongoose',
    setup: `
      import { model, Schema } from 'mongoose';
      ${eachWay((name) => `const ${name}Rows = model('${name}', new Schema({}), '${name}');`)}
    `,
    given: (name) => `${name}Rows`,
    insert: (table) => `${table}.create({})`,
  },
  Sequelize: {
    from: 'sequelize',
    setup: `
      import { Sequelize } from 'sequelize';
      const db = new Sequelize('');
      ${eachWay((name) => `const ${name}Rows = db.define('${name}', {}, { tableName: '${name}' });`)}
    `,
    given: (name) => `${name}Rows`,
    insert: (table) => `${table}.create({})`,
  },
  'TypeORM, by entity': {
    from: 'typeorm',
    setup: TYPEORM,
    given: (name) => `${name}Row`,
    insert: (table) => `db.getRepository(${table}).insert({})`,
  },
  'TypeORM, by repository': {
    from: 'typeorm',
    setup: TYPEORM,
    given: (name) => `db.getRepository(${name}Row)`,
    insert: (table) => `${table}.insert({})`,
  },
};

const inJavascript = ({ from, setup, given = quoted, insert, files = {} }) => ({
  ...files,
  'package.json': manifest('express', from),
  'app.ts': `
    import express from 'express';
    ${setup}

    const add = (table) => ${insert('table')};
    const crud = (table) => ({ add: () => ${insert('table')} });
    const crudWith = ({ table }) => ({ add: () => ${insert('table')} });
    const createOne = (table) => async () => ${insert('table')};

    class Store {
      constructor(protected table) {}
      add() {
        return ${insert('this.table')};
      }
    }
    class ByParent extends Store {
      constructor() {
        super(${given('parent')});
      }
    }
    class ByField extends Store {
      table = ${given('field')};
    }
    class ByGetter extends Store {
      get table() {
        return ${given('getter')};
      }
    }

    const byFactory = crud(${given('factory')});
    const byOption = crudWith({ table: ${given('option')} });
    const constructed = new Store(${given('constructed')});
    const Inline = ${given('inline')};

    const app = express();
    app.post('/argument', () => add(${given('argument')}));
    app.post('/factory', () => byFactory.add());
    app.post('/option', () => byOption.add());
    app.post('/parent', () => new ByParent().add());
    app.post('/field', () => new ByField().add());
    app.post('/getter', () => new ByGetter().add());
    app.post('/constructed', () => constructed.add());
    app.post('/inline', createOne(Inline));
    app.post('/unknown', (request) => add(request.query.table));
  `,
});

const PYMONGO = 'from pymongo import MongoClient\ndb = MongoClient().shop';

const PYTHON = {
  'SQL text': {
    from: 'psycopg',
    setup: 'import psycopg\ndb = psycopg.connect("")',
    insert: (table) => `db.execute(f"INSERT INTO {${table}} (id) VALUES (1)")`,
    files: SQL_SCHEMA,
  },
  "SQLAlchemy's tables": {
    from: 'sqlalchemy',
    setup: `from sqlalchemy import MetaData, Table\n${eachWay((name) => `${name}_rows = Table("${name}", MetaData())`)}`,
    given: (name) => `${name}_rows`,
    insert: (table) => `${table}.insert().values(id=1)`,
  },
  "Django's query sets": {
    from: 'django',
    setup: `from django.db import models\n${eachWay((name) => `class ${name}_row(models.Model):\n    class Meta:\n        db_table = "${name}"`)}`,
    given: (name) => `${name}_row.objects.all()`,
    insert: (table) => `${table}.update(id=1)`,
  },
  'PyMongo, by name': { from: 'pymongo', setup: PYMONGO, insert: (table) => `db[${table}].insert_one({})` },
  'PyMongo, by collection': {
    from: 'pymongo',
    setup: PYMONGO,
    given: (name) => `db.${name}`,
    insert: (table) => `${table}.insert_one({})`,
  },
};

const inPython = ({ from, setup, given = quoted, insert, files = {} }) => ({
  ...files,
  'requirements.txt': `fastapi\n${from}`,
  'models.py':
    `${setup}\n` +
    dedented(`
    from functools import partial
    from fastapi import FastAPI

    def add(table):
        return ${insert('table')}

    def adder(table):
        return lambda: ${insert('table')}

    class Store:
        def __init__(self, table=None):
            self.table = table

        def add(self):
            return ${insert('self.table')}

    class ByParent(Store):
        def __init__(self):
            super().__init__(${given('parent')})

    class ByField(Store):
        table = ${given('field')}

    class ByGetter(Store):
        @property
        def table(self):
            return ${given('getter')}

    by_factory = adder(${given('factory')})
    by_partial = partial(add, ${given('inline')})
    constructed = Store(${given('constructed')})

    app = FastAPI()
    ${Object.entries({
      argument: `add(${given('argument')})`,
      factory: 'by_factory()',
      option: `add(table=${given('option')})`,
      parent: 'ByParent().add()',
      field: 'ByField().add()',
      getter: 'ByGetter().add()',
      constructed: 'constructed.add()',
      inline: 'by_partial()',
    })
      .map(([name, body]) => `\n    @app.post("/${name}")\n    def ${name}_view():\n        ${body}\n`)
      .join('')}
  `),
});

describe('generic code that is told its table', () => {
  const box = useSandbox();

  async function assertEachWay(files) {
    const { engine } = await questionsAbout(box, files);
    for (const name of WAYS) {
      const { items } = await engine.run('trace', { target: `POST /${name}`, access: 'write' });
      assert.deepEqual(
        items.map(({ steps }) => steps.at(-1).name),
        [name],
      );
    }
    return engine;
  }

  for (const [name, library] of Object.entries(JAVASCRIPT))
    it(`writes that table with ${name}, and says when it is not told`, async () => {
      const engine = await assertEachWay(inJavascript(library));
      const isComplete = async (path) => (await engine.run('trace', { target: `POST ${path}` })).complete;
      assert.deepEqual([await isComplete('/factory'), await isComplete('/unknown')], [true, false]);
    });

  for (const [name, library] of Object.entries(PYTHON))
    it(`writes that table in Python with ${name}`, () => assertEachWay(inPython(library)));
});

describe("a generic service that is handed a TypeORM repository of the project's", () => {
  const box = useSandbox();

  it("writes that repository's table", async () => {
    const { engine } = await questionsAbout(box, {
      'package.json': manifest('typeorm'),
      'beds.ts': `
        import { Entity, PrimaryColumn, Repository } from 'typeorm';

        @Entity('beds')
        class Bed {
          @PrimaryColumn() id: number;
        }

        class AuditedRepository<T> extends Repository<T> {}
        class BedRepository extends AuditedRepository<Bed> {}

        class CrudService<T> {
          constructor(readonly repository: AuditedRepository<T>) {}

          create(fields: any) {
            return this.repository.save(fields);
          }
        }

        class BedService extends CrudService<Bed> {
          constructor(readonly repository: BedRepository) {
            super(repository);
          }
        }

        export function plant(beds: BedService) {
          return beds.create({});
        }
      `,
    });
    const { items } = await engine.run('trace', { target: 'plant', access: 'write' });
    assert.deepEqual(
      items.map(({ steps }) => steps.at(-1).name),
      ['beds'],
    );
  });
});
