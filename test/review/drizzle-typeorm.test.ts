import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const DRIZZLE = {
  'package.json': manifest('hono', '@hono/zod-openapi', 'drizzle-orm'),
  'schema.ts': `
    import { integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';

    export const beds = sqliteTable('beds', { id: integer(), soil: text(), ownerId: integer() });
  `,
  'app.ts': `
    import { createRoute, OpenAPIHono, z } from '@hono/zod-openapi';
    import { drizzle } from 'drizzle-orm/libsql';
    import { beds } from './schema';

    const db = drizzle({ schema: { beds } });
    const body = { content: { 'application/json': { schema: z.object({ size: z.number() }) } } };
    const dig = createRoute({ method: 'post', path: '/beds', request: { body } });

    async function owners(c) {
      return c.json(await db.query.beds.findMany({ columns: { id: true, ownerId: true } }));
    }

    export default new OpenAPIHono()
      .get('/beds', async (c) => c.json(await db.select().from(beds)))
      .get('/owners', owners)
      .openapi(dig, async (c) => c.json(await db.insert(beds).values({}).returning({ bedId: beds.id })));
  `,
  'client.ts': `
    import axios from 'axios';

    export const soils = async () => (await axios.get('/beds')).data.map((bed) => bed.soil);
    export const owners = async () => (await axios.get('/owners')).data.map((bed) => bed.ownerId);
    export const dig = async (size) => (await axios.post('/beds', { size })).data[0].bedId;
  `,
};

const TYPEORM = {
  'package.json': manifest('@nestjs/common', 'typeorm'),
  'migrations/1.sql': 'CREATE TABLE bed (id int, soil text, "shedId" int); CREATE TABLE shed (id int);',
  'entities.ts': `
    import { BaseEntity, Column, Entity, ManyToOne, PrimaryColumn } from 'typeorm';

    class Row extends BaseEntity {}

    @Entity()
    export class Shed extends Row {
      @PrimaryColumn() id: number;
    }

    @Entity()
    export class Bed extends Row {
      @PrimaryColumn() id: number;
      @Column() soil: string;
      @ManyToOne(() => Shed) shed: Shed;
    }
  `,
  'beds.ts': `
    import { Controller, Get, UseGuards } from '@nestjs/common';
    import type { Repository } from 'typeorm';
    import type { Bed } from './entities';
    import { Role, Roles, RolesGuard } from './roles';

    export const shedOf = (bed: Bed) => bed.shed;

    @Controller('beds')
    @UseGuards(RolesGuard)
    export class Beds {
      constructor(private beds: Repository<Bed>) {}

      @Get()
      @Roles(Role.admin)
      list() {
        return this.beds.find({ where: { soil: 'clay' } });
      }
    }
  `,
  'roles.ts': `
    import { SetMetadata } from '@nestjs/common';

    export enum Role { admin, guest }
    export const Roles = (...roles) => SetMetadata('roles', roles);
    export class RolesGuard {}
  `,
};

describe('a review of Drizzle and TypeORM', () => {
  const box = useSandbox();

  it("knows the rows of Drizzle's queries, and the body of a described route", async () => {
    const { findings } = await reviewable(box, DRIZZLE);
    assert.deepEqual(await findings({ 'schema.ts': ['soil', 'earth'] }), ['error removed-field soil @ client.ts']);
    assert.deepEqual(await findings({ 'app.ts': [', ownerId: true', ''] }), [
      'error removed-field ownerId @ client.ts',
    ]);
    assert.deepEqual(await findings({ 'app.ts': ['bedId', 'id'] }), ['error removed-field bedId @ client.ts']);
    assert.deepEqual(await findings({ 'app.ts': ['size: z.number()', 'size: z.number(), depth: z.number()'] }), [
      'warning missing-input depth @ client.ts',
    ]);
  });

  it('does not take rows that are no longer followed for lost fields', async () => {
    const { findings } = await reviewable(box, DRIZZLE);
    assert.deepEqual(await findings({ 'app.ts': ['db.select().from', 'db.select(columnsOf(beds)).from'] }), []);
    assert.deepEqual(await findings({ 'app.ts': ['.from(beds)', '.from(beds).all()'] }), []);
  });

  it("sees what leaves an entity with a library's base, and a list of roles grow", async () => {
    const { findings } = await reviewable(box, TYPEORM);
    const errors = async (edits) => (await findings(edits)).filter((it) => it.startsWith('error'));
    assert.deepEqual(await errors({ 'entities.ts': ['@Column() soil: string;', ''] }), [
      'error dropped-column bed.soil @ beds.ts',
    ]);
    assert.deepEqual(await errors({ 'entities.ts': ['shed: Shed', 'hut: Shed'] }), [
      'error broken-reference shed @ beds.ts',
    ]);
    assert.deepEqual(await errors({ 'beds.ts': ['Role.admin', 'Role.admin, Role.guest'] }), [
      'error lost-guard GET /beds @ beds.ts',
    ]);
  });
});

describe("a review of a column that Drizzle's relations name", () => {
  const box = useSandbox();

  it('misses it outside any query', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('drizzle-orm'),
      'schema.ts': DRIZZLE['schema.ts'],
      'relations.ts': `
        import { relations } from 'drizzle-orm';
        import { beds } from './schema';

        export const ofBeds = relations(beds, ({ one }) => ({
          owner: one(beds, { fields: [beds.ownerId], references: [beds.id] }),
        }));
      `,
    });
    assert.deepEqual(await findings({ 'schema.ts': [', ownerId: integer()', ''] }), [
      'error dropped-column beds.ownerId @ relations.ts',
    ]);
    assert.deepEqual(await findings({ 'schema.ts': [' soil: text(),', ''] }), []);
  });
});
