import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const GARDEN = {
  'package.json': manifest('@nestjs/common', '@nestjs/bull', '@prisma/client', '@angular/common', 'rxjs'),
  'schema.prisma': `
    model Bed {
      id     Int     @id
      isWild Boolean
      plants Plant[]
    }

    model Plant {
      id    Int @id
      bed   Bed @relation(fields: [bedId], references: [id])
      bedId Int
    }
  `,
  'api/worker.ts': `
    import { Process, Processor } from '@nestjs/bull';

    @Processor('garden')
    export class Worker {
      @Process({ name: 'water-plants' })
      water() {}
    }
  `,
  'api/plants.ts': `
    import { InjectQueue } from '@nestjs/bull';
    import { Controller, ForbiddenException, Get, UseGuards } from '@nestjs/common';
    import { PrismaClient } from '@prisma/client';
    import type { Queue } from 'bull';
    import { holds, rights } from './rights';

    export class RightGuard {
      canActivate({ user, asked }) {
        if (!holds(user.rights, asked)) throw new ForbiddenException();
        return true;
      }
    }

    @Controller('plants')
    export class Plants {
      constructor(private db: PrismaClient, @InjectQueue('garden') private queue: Queue) {}

      @Get()
      @UseGuards(RightGuard)
      async list(user) {
        if (!holds(user.rights, rights.water)) throw new ForbiddenException();
        await this.queue.add('water-plants', {});
        const where = {};
        where.bed = { isWild: false };
        return { plants: await this.db.plant.findMany({ where }) };
      }
    }
  `,
  'api/rights.ts': `
    export const rights = { water: 'water' };
    export const holds = (held, right) => held.includes(right);
  `,
  'web/page.ts': `
    import { HttpClient } from '@angular/common/http';
    import { forkJoin } from 'rxjs';

    export class Page {
      constructor(private http: HttpClient) {}

      load() {
        forkJoin({ garden: this.http.get('/plants') }).subscribe(({ garden }) => garden.plants);
      }
    }
  `,
};

describe('a review of NestJS under Angular', () => {
  const box = useSandbox();
  let garden: Reviewable;
  beforeEach(async () => (garden = await reviewable(box, GARDEN)));

  it('tells two uses of one check apart by the right that they ask for', async () => {
    const check = 'if (!holds(user.rights, rights.water)) throw new ForbiddenException();';
    assert.deepEqual(await garden.findings({ 'api/plants.ts': [check, ''] }), [
      'error lost-guard GET /plants @ api/plants.ts',
    ]);
  });

  it('follows replies that are joined', async () => {
    assert.deepEqual(await garden.findings({ 'api/plants.ts': ['{ plants:', '{ items:'] }), [
      'error removed-field plants @ web/page.ts',
    ]);
  });

  it('reads a clause that is put together in steps', async () => {
    assert.deepEqual(await garden.findings({ 'schema.prisma': ['isWild', 'isFallow'] }), [
      'error dropped-column Bed.isWild @ api/plants.ts',
    ]);
  });

  it('warns of a job whose name its queue no longer handles', async () => {
    assert.deepEqual(await garden.findings({ 'api/worker.ts': ['water-plants', 'soak-plants'] }), [
      'warning orphan-job job:garden @ api/plants.ts',
    ]);
  });
});
