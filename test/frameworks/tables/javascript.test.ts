import assert from 'node:assert/strict';
import { collectionName } from '../../../server/src/frameworks/mongoose/collection-name';
import { tablesOf } from '../../tools/tables';

describe('tables of JavaScript ORMs', () => {
  it('Prisma: several files, a migration of the same table, wrappers and nested queries', async () => {
    const { columns, uses, tables } = await tablesOf({
      'prisma/a.prisma':
        'model Book {\n id Int @id @map("book_id")\n state State\n tags Tag[]\n notes Note[]\n @@map("books")\n}',
      'prisma/b.prisma': `enum State {\n NEW\n}\nmodel Tag {\n id Int @id\n books Book[]\n}
        model Note {\n bookId Int\n book Book @relation(fields: [bookId], references: [id])\n}`,
      'prisma/migrations/1/migration.sql': 'CREATE TABLE "books" (book_id int, state text);',
      '_templates/x.prisma': 'model Draft {\n id Int\n}',
      'a.ts': `import { PrismaClient } from '@prisma/client';
        import stripe from 'stripe';
        const client = new PrismaClient();
        function paged(model: string) { return client[model].findMany(); }
        export const tags = () => paged('tag');
        export const one = () => client.book.findFirst({ include: { notes: true } });
        export const add = () => client.$transaction((tx) => tx.book.create({ data: { notes: { create: {} }, tags: { connect: [] } } }));
        export const other = () => stripe.tag.create({});`,
    });
    assert.deepEqual(columns, {
      _BookToTag: 'A>books.book_id B>Tag.id',
      books: 'book_id state',
      Note: 'bookId>books.book_id',
      Tag: 'id',
    });
    assert.deepEqual(
      tables.find(({ name }) => name === 'books').sources.map(({ framework }) => framework),
      ['prisma', 'sql'],
    );
    assert.deepEqual(uses, [
      'add writes Note',
      'add writes _BookToTag',
      'add writes books',
      'one reads Note',
      'one reads books',
      'tags reads Tag',
    ]);
  });

  it('Sequelize: names, implicit columns and associations', async () => {
    const { columns, uses } = await tablesOf({
      'a.js': `const { Sequelize: Database, Model, DataTypes } = require('sequelize');
        const sequelize = new Database({ define: { underscored: true } });
        const Person = sequelize.define('Person', { firstName: DataTypes.TEXT, full: DataTypes.VIRTUAL }, { paranoid: true });
        class BlogPost extends Model {}
        BlogPost.init({ slug: { primaryKey: true, field: 'url' } }, { sequelize, timestamps: false });
        BlogPost.belongsTo(Person, { as: 'author' });
        Person.belongsToMany(BlogPost, { through: 'likes' });
        async function drop() { const post = await BlogPost.findOne({ include: [Person] }); await post.destroy(); }`,
    });
    assert.deepEqual(columns, {
      blog_posts: 'url author_id>people.id',
      likes: 'person_id>people.id blog_post_slug>blog_posts.url created_at updated_at',
      people: 'id first_name created_at updated_at deleted_at',
    });
    assert.deepEqual(uses, [
      'drop reads blog_posts',
      'drop reads people',
      'drop writes blog_posts',
      'drop writes likes?',
    ]);
  });

  it('sequelize-typescript: inherited columns, and a method of the base class', async () => {
    const { columns, uses } = await tablesOf({
      'base.ts': `import { Model, Column, PrimaryKey } from 'sequelize-typescript';
        export class Base extends Model { @PrimaryKey @Column key: string; store() { return this.save(); } }`,
      'a.ts': `import { Table, Column, ForeignKey } from 'sequelize-typescript';
        import { Base } from './base';
        @Table({ updatedAt: false }) class Team extends Base { @ForeignKey(() => Team) @Column parent: string; }
        function keep(team: Team) { team.store(); }`,
    });
    assert.deepEqual(columns, { Teams: 'key parent>Teams.key createdAt' });
    assert.deepEqual(uses, ['keep writes Teams']);
  });

  it('Mongoose: nested paths, options, and schema classes of Nest', async () => {
    const { columns, uses } = await tablesOf({
      'a.js': `const mongoose = require('mongoose');
        const schema = mongoose.Schema({ home: { city: String }, boss: { type: String, ref: 'Person' } }, { timestamps: { updatedAt: false } });
        schema.add({ age: Number });
        const Person = mongoose.model('Person', schema);
        function add() { return new Person().save(); }`,
      'b.ts': `import { Schema, Prop, SchemaFactory, MongooseModule, InjectModel } from '@nestjs/mongoose';
        @Schema() class Cat { @Prop() name: string; other: string; }
        MongooseModule.forFeature([{ name: Cat.name, schema: SchemaFactory.createForClass(Cat) }]);
        class Cats { constructor(@InjectModel(Cat.name) private model) {} all() { return this.model.find(); } }`,
    });
    assert.deepEqual(columns, { cats: '_id name', people: '_id home.city boss>people._id age createdAt' });
    assert.deepEqual(uses, ['Cats.all reads cats', 'add writes people']);
    assert.deepEqual(['Story', 'Status', 'Box', 'Log2', 'Address'].map(collectionName), [
      'stories',
      'status',
      'boxes',
      'log2',
      'addresses',
    ]);
  });

  it('Drizzle: casing from another file, creators, relations', async () => {
    const { columns, uses } = await tablesOf({
      'schema.ts': `import { pgTableCreator, text, foreignKey } from 'drizzle-orm/pg-core';
        import { relations } from 'drizzle-orm';
        const table = pgTableCreator((name) => \`app_\${name}\`);
        export const users = table('user', (t) => ({ userId: t.text().primaryKey(), mail: t.text('eMail') }));
        export const posts = table('post', { authorId: text().references(() => users.userId), by: text() },
          (t) => [foreignKey({ columns: [t.by], foreignColumns: [users.mail] })]);
        relations(users, ({ many }) => ({ written: many(posts) }));`,
      'db.ts': `import { drizzle } from 'drizzle-orm/node-postgres';
        import { posts } from './schema';
        const db = drizzle({ casing: 'snake_case' });
        const all = () => db.query.users.findMany({ with: { written: true } });
        const clear = () => db.transaction((tx) => tx.delete(posts));`,
    });
    assert.deepEqual(columns, { app_post: 'author_id>app_user.user_id by>app_user.eMail', app_user: 'user_id eMail' });
    assert.deepEqual(uses, ['all reads app_post', 'all reads app_user', 'clear writes app_post']);
  });

  it('TypeORM: join columns, join tables, embedded entities, repositories', async () => {
    const { columns, uses } = await tablesOf({
      'a.ts': `import { Entity, Column, PrimaryColumn, ManyToOne, ManyToMany, JoinTable, Repository, EntityManager } from 'typeorm';
        class Name { @Column() first: string; }
        class Base { @PrimaryColumn() id: number; }
        @Entity('roles') class Role extends Base {}
        @Entity() class TeamUser extends Base {
          @Column(() => Name) name: Name;
          @ManyToOne(() => Role) role: Role;
          @ManyToMany(() => Role) @JoinTable() pastRoles: Role[];
        }
        function all(users: Repository<TeamUser>) { return users.find({ relations: { role: true } }); }
        function clear(manager: EntityManager) { return manager.createQueryBuilder().delete().from(Role).execute(); }`,
    });
    assert.deepEqual(columns, {
      roles: 'id',
      team_user: 'id nameFirst roleId>roles.id',
      team_user_past_roles_roles: 'teamUserId>team_user.id rolesId>roles.id',
    });
    assert.deepEqual(uses, [
      'all reads roles',
      'all reads team_user',
      'clear writes roles',
      'clear writes team_user_past_roles_roles?',
    ]);
  });
});
