import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';
import { assertEachReaches, indexedAsWritten } from '../tools/spellings';

describe('code that is picked at run time', () => {
  const box = useSandbox();

  it('is every class that has the methods of a protocol', async () => {
    const engine = await indexedAsWritten(box, {
      'ports.py': `
        from typing import Protocol

        class Shelf(Protocol):
            def put(self, pot: dict[str, int]) -> None: ...

        def store(shelf: Shelf):
            shelf.put({})
      `,
      'shelves.py': `
        class WoodenShelf:
            def put(self, pot):
                pass

        class Cache:
            def put(self, key, value):
                pass
      `,
    });
    const callersOf = async (target: string) => (await engine.run('callers', { target })).items.map(({ name }) => name);
    assert.deepEqual(await callersOf('WoodenShelf.put'), ['store']);
    assert.deepEqual(await callersOf('Cache.put'), []);
  });

  it("is what Prisma's $extends adds to a model or to the client", async () => {
    const client = `
      import { Prisma, PrismaClient } from '@prisma/client';

      const base = new PrismaClient();
      const db = base.$extends({
        model: {
          $allModels: {
            purge() {
              return Prisma.getExtensionContext(this).deleteMany();
            },
          },
        },
        client: { reset: () => base.kiln.deleteMany() },
      });
    `;
    const files = {
      'package.json': manifest('@prisma/client'),
      'schema.prisma': 'model Kiln {\n  id Int @id\n}\n',
      'db.ts': client,
    };
    await assertEachReaches(box, files, 'db.ts', ['db.kiln.purge();', 'db.reset();'], 'write Kiln');
  });

  it("is a parameter's pipe, an aggregate's event handler and a factory's object in Nest", async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('@nestjs/common', '@nestjs/cqrs', 'typeorm'),
      'kilns.ts': `
        import { Controller, Inject, Param, Post } from '@nestjs/common';
        import { AggregateRoot, EventsHandler } from '@nestjs/cqrs';
        import { BaseEntity, Entity, PrimaryColumn } from 'typeorm';

        @Entity('logs')
        class Log extends BaseEntity {
          @PrimaryColumn() id: number;

          copy() {
            return Log.insert({});
          }
        }

        class Noting {
          transform() {
            return Log.insert({});
          }
        }

        class Fired {}

        class Kiln extends AggregateRoot {
          fire() {
            this.apply(new Fired());
          }
        }

        @EventsHandler(Fired)
        class OnFired {
          handle() {
            return Log.insert({});
          }
        }

        export const providers = [{ provide: 'NOTES', useFactory: () => new Noting() }];

        @Controller()
        export class Kilns {
          constructor(@Inject('NOTES') private notes) {}

          @Post('piped/:id')
          piped(@Param('id', Noting) id: string) {}

          @Post('fired')
          fired() {
            new Kiln().fire();
          }

          @Post('made')
          made() {
            this.notes.transform();
          }

          @Post('counted')
          async counted() {
            const [logs] = await Log.findAndCount();
            logs.forEach((log) => log.copy());
          }
        }
      `,
    });
    for (const path of ['piped/{id}', 'fired', 'made', 'counted'])
      assert.ok((await ask.tablesReached(`POST /${path}`)).includes('write logs'), path);
  });
});
