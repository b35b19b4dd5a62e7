import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('@nestjs/core', '@nestjs/common', '@prisma/client', 'axios', '@apollo/server'),
  'schema.prisma': `
    model Bed {
      id Int @id
      soil String
      width Int
      seeds Seed[]
    }

    model Seed {
      id Int @id
      kind String
      bed Bed @relation(fields: [id], references: [id])
    }
  `,
  'api/main.ts': `
    import { Module } from '@nestjs/common';
    import { NestFactory } from '@nestjs/core';
    import { Beds } from './beds';

    @Module({ controllers: [Beds] })
    class App {}

    NestFactory.create(App);
  `,
  'api/beds.ts': `
    import { Body, Controller, Get, Post } from '@nestjs/common';
    import { PrismaClient } from '@prisma/client';
    import { IsString } from 'class-validator';

    const prisma = new PrismaClient();

    class NewBed {
      @IsString() name: string;
    }

    @Controller('beds')
    export class Beds {
      @Get('widths')
      widths() {
        return prisma.bed.findMany({ select: { id: true, width: true } });
      }

      @Get(':id')
      async one() {
        const bed = await prisma.bed.findFirst({ include: { seeds: { where: { kind: 'pea' } } } });
        return bed.soil;
      }

      @Post()
      dig(@Body() bed: NewBed) {}
    }
  `,
  'api/schema.ts': `
    export const typeDefs = \`#graphql
      type Query { gardener: Gardener }
      type Gardener { hat: String }
    \`;
    export const resolvers = { Query: { gardener: () => ({}) } };
  `,
  'web/beds.ts': `
    import axios from 'axios';

    export const widths = async () => (await axios.get('/beds/widths')).data.map((bed) => bed.width);
    export const one = (id) => axios.get(\`/beds/\${id}\`);
    export const dig = () => axios.post('/beds', { name: 'north' });
    export const GARDENER = gql\`query { gardener { hat } }\`;
  `,
};

describe('the review of a NestJS project', () => {
  const box = useSandbox();
  let app: Reviewable;
  beforeEach(async () => (app = await reviewable(box, FILES)));

  it("does not let a literal route stand in for a parameter's", async () =>
    assert.deepEqual(await app.findings({ 'api/beds.ts': ["':id'", "'by/:id'"] }), [
      'error broken-request GET /beds/{id} @ web/beds.ts',
    ]));

  it('notices a controller that is no longer registered', async () => {
    const found = await app.findings({ 'api/main.ts': ['[Beds]', '[]'] });
    assert.equal(found.filter((it) => it.startsWith('error broken-request')).length, 3);
  });

  it("notices a column that is read from a row, or named in a relation's filter", async () => {
    assert.deepEqual(await app.findings({ 'schema.prisma': ['  soil String\n', '', '  kind String\n', ''] }), [
      'error dropped-column Seed.kind @ api/beds.ts',
      'error dropped-column Bed.soil @ api/beds.ts',
    ]);
  });

  it('notices a field that a query or a schema no longer has', async () => {
    assert.deepEqual(await app.findings({ 'api/beds.ts': [', width: true', ''] }), [
      'error removed-field width @ web/beds.ts',
    ]);
    assert.deepEqual(await app.findings({ 'api/schema.ts': ['hat', 'cap'] }), [
      'error removed-field hat @ web/beds.ts',
    ]);
  });

  it('warns of a plain field that a body now needs', async () =>
    assert.deepEqual(
      await app.findings({ 'api/beds.ts': ['name: string;', 'name: string;\n  @IsString() sun: string;'] }),
      ['warning missing-input sun @ web/beds.ts'],
    ));
});
