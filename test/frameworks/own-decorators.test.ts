import assert from 'node:assert/strict';
import { indexed, manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

describe("a project's own decorator", () => {
  const box = useSandbox();

  it('declares the column that it applies, by hand or through applyDecorators', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('typeorm', '@nestjs/common'),
      'hive.ts': `
        import { applyDecorators } from '@nestjs/common';
        import { Column, Entity, Index } from 'typeorm';

        const Email = () => applyDecorators(Index(), Column({ name: 'mail' }));

        function Field(options = {}) {
          return (target, key) => {
            if (options.stored) Column({ name: options.name })(target, key);
          };
        }

        @Entity()
        export class Hive {
          @Email() keeper: string;
          @Field({ stored: true, name: 'cost' }) price: number;
          @Field() label: string;
        }
      `,
    });
    const { items } = await engine.run('tables', {});
    assert.deepEqual(
      items[0].columns.map(({ name }) => name),
      ['mail', 'cost'],
    );
  });

  it('declares the route and the guard that it applies', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('@nestjs/common'),
      'hives.controller.ts': `
        import { Controller, Post, UseGuards } from '@nestjs/common';
        import { AuthGuard } from '@nestjs/passport';

        function Command(path: string): MethodDecorator {
          return (target, key, descriptor) => {
            Post(path)(target, key, descriptor);
            UseGuards(AuthGuard('jwt'))(target, key, descriptor);
          };
        }

        @Controller('hives')
        export class HivesController {
          @Command('split')
          split() {}
        }
      `,
    });
    const { items } = await engine.run('routes', {});
    assert.deepEqual(
      items.map(({ name, guards }) => [name, guards.length]),
      [['POST /hives/split', 1]],
    );
  });
});
