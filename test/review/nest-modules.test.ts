import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('@nestjs/common', '@nestjs/core', '@nestjs/typeorm', 'typeorm'),
  'kilns.ts': `
    import { Controller, Injectable, Post, SetMetadata, UseGuards } from '@nestjs/common';
    import { InjectRepository } from '@nestjs/typeorm';

    const Roles = (...roles: string[]) => SetMetadata('roles', roles);

    export class Kiln {}

    @Injectable()
    export class PotterGuard {
      canActivate(context) {
        return context.switchToHttp().getRequest().user.isPotter;
      }
    }

    @Injectable()
    export class Heat {
      constructor(@InjectRepository(Kiln) private kilns) {}
    }

    @Controller()
    export class Kilns {
      constructor(private heat: Heat) {}

      @Post('fire')
      @UseGuards(PotterGuard)
      @Roles('master')
      fire() {}
    }
  `,
  'modules.ts': `
    import { Module } from '@nestjs/common';
    import { TypeOrmModule } from '@nestjs/typeorm';
    import { Heat, Kiln, Kilns } from './kilns';

    @Module({ imports: [TypeOrmModule.forFeature([Kiln])], providers: [Heat], exports: [Heat] })
    export class HeatModule {}

    @Module({ imports: [HeatModule], controllers: [Kilns] })
    export class AppModule {}
  `,
};

describe('a review of an application of NestJS', () => {
  const box = useSandbox();

  it('finds what a module can no longer inject', async () => {
    const app = await reviewable(box, FILES);
    const findingsOf = (...pairs: string[]) => app.findings({ 'modules.ts': pairs });
    assert.deepEqual(await findingsOf(', exports: [Heat]', ''), ['error broken-reference Heat @ kilns.ts']);
    assert.deepEqual(await findingsOf('imports: [HeatModule], ', ''), ['error broken-reference Heat @ kilns.ts']);
    assert.deepEqual(await findingsOf('([Kiln])', '([])'), ['error broken-reference Kiln @ kilns.ts']);
    assert.deepEqual(await findingsOf('providers: [Heat]', 'providers: [{ provide: Heat, useClass: Heat }]'), []);
  });

  it('finds a guard that lets more callers in', async () => {
    const app = await reviewable(box, FILES);
    const lost = ['error lost-guard POST /fire @ kilns.ts'];
    assert.deepEqual(await app.findings({ 'kilns.ts': ["'master'", "'master', 'pupil'"] }), lost);
    assert.deepEqual(
      await app.findings({ 'kilns.ts': ['context.switchToHttp().getRequest().user.isPotter', 'true'] }),
      lost,
    );
  });
});
