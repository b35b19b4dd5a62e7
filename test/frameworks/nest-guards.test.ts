import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { indexedAsWritten } from '../tools/spellings';

const GUARDS = {
  'package.json': manifest('@nestjs/common', '@nestjs/core'),
  'key.guard.ts': `
    export class KeyGuard {
      canActivate(context) {
        return Boolean(context.switchToHttp().getRequest().headers.key);
      }
    }
  `,
  'user.guard.ts': `
    export class UserGuard {
      constructor(private reflector) {}

      canActivate(context) {
        if (this.reflector.get('isPublic', context.getHandler())) return true;
        return Boolean(context.switchToHttp().getRequest().user);
      }
    }
  `,
};

async function guardsOfPublicRoute(box, { decorators = '', setUp = '', configure = '' }) {
  const engine = await indexedAsWritten(box, {
    ...GUARDS,
    'main.ts': `
      import { Controller, Get, Module, SetMetadata, UseGuards } from '@nestjs/common';
      import { NestFactory } from '@nestjs/core';
      import { KeyGuard } from './key.guard';
      import { UserGuard } from './user.guard';

      const Public = () => SetMetadata('isPublic', true);

      function signedIn(req, res, next) {
        if (!req.user) return res.sendStatus(401);
        next();
      }

      @Controller('beds')
      class Beds {
        @Public() ${decorators} @Get() list() {}
      }

      @Module({ controllers: [Beds] })
      class Garden {
        configure(consumer) {
          ${configure}
        }
      }

      const app = await NestFactory.create(Garden);
      ${setUp}
    `,
  });
  const { items } = await engine.run('routes', {});
  return items.map(({ guards }) => guards);
}

describe('a route of NestJS that is marked as public', () => {
  const box = useSandbox();

  it('keeps the guards that do not read the mark', async () => {
    const setUp = 'app.useGlobalGuards(new UserGuard(), new KeyGuard());';
    assert.deepEqual(await guardsOfPublicRoute(box, { setUp }), [['KeyGuard']]);
    assert.deepEqual(await guardsOfPublicRoute(box, { decorators: '@UseGuards(UserGuard, KeyGuard)' }), [['KeyGuard']]);
  });

  it("keeps the server's own middleware for its path", async () => {
    assert.deepEqual(await guardsOfPublicRoute(box, { setUp: "app.use('/beds', signedIn);" }), [['signedIn']]);
    assert.deepEqual(await guardsOfPublicRoute(box, { setUp: "app.use('/docs', signedIn);" }), [[]]);
  });

  it("has a module's middleware for a path only if that has no version", async () => {
    const configure = "consumer.apply(signedIn).forRoutes('beds');";
    assert.deepEqual(await guardsOfPublicRoute(box, { configure }), [['signedIn']]);
    const setUp = "app.enableVersioning({ defaultVersion: '1' });";
    assert.deepEqual(await guardsOfPublicRoute(box, { configure, setUp }), [[]]);
  });
});
