import assert from 'node:assert/strict';
import { entriesOf, manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

describe('a GraphQL schema that is built in code', () => {
  const box = useSandbox();

  it("has Pothos's fields, with their scopes", async () => {
    const entries = await entriesOf(box, {
      'package.json': manifest('@pothos/core'),
      'schema.ts': `
        import SchemaBuilder from '@pothos/core';

        const builder = new SchemaBuilder({});
        function hours() {}
        function lend(root, args) {}
        function waive(root, args) {}

        builder.queryType({ fields: (t) => ({ hours: t.string({ resolve: hours }) }) });
        builder.mutationFields((t) => ({
          lend: t.boolean({ authScopes: { member: true }, resolve: (root, args) => lend(root, args) }),
        }));
        builder.mutationField('waive', (t) => t.withAuth({ staff: true }).boolean({ resolve: waive }));
      `,
    });
    assert.deepEqual(entries, [
      'Mutation.lend → lend [authScopes]',
      'Mutation.waive → waive [withAuth]',
      'Query.hours → hours',
    ]);
  });

  it("has the fields of graphql-js's root types", async () => {
    const entries = await entriesOf(box, {
      'package.json': manifest('graphql'),
      'schema.js': `
        import { GraphQLObjectType } from 'graphql';

        function hours() {}
        export const book = new GraphQLObjectType({ name: 'Book', fields: { title: {} } });
        export const query = new GraphQLObjectType({ name: 'RootQueryType', fields: () => ({ hours: { resolve: hours } }) });
      `,
    });
    assert.deepEqual(entries, ['Query.hours → hours']);
  });

  it("has TypeGraphQL's middleware and directives as guards", async () => {
    const entries = await entriesOf(box, {
      'package.json': manifest('type-graphql'),
      'desk.ts': `
        import { Directive, Mutation, UseMiddleware } from 'type-graphql';

        const members = ({ context }, next) => {
          if (!context.user) throw new Error('Not authenticated');
          return next();
        };
        export class Desk {
          @Mutation() @UseMiddleware(members) lend() {}
          @Mutation() @Directive('@hasRole(role: "staff")') waive() {}
          @Mutation() @Directive('@deprecated') renew() {}
        }
      `,
    });
    assert.deepEqual(entries, [
      'Mutation.lend → Desk.lend [members]',
      'Mutation.renew → Desk.renew',
      'Mutation.waive → Desk.waive [@hasRole]',
    ]);
  });

  it('counts a plain error as a refusal only if it is about who calls', async () => {
    const entries = await entriesOf(box, {
      'package.json': manifest('graphql'),
      'resolvers.js': `
        function checkShelfAccess(shelf, user) {
          if (shelf.owner !== user.id) throw new Error(MESSAGES.shelf);
        }
        function checkQuota(user) {
          if (user.loans > 9) throw new Error('You must be patient');
        }
        function lend(root, args, { user }) {
          checkQuota(user);
        }
        function shelve(root, { shelf }, { user }) {
          checkShelfAccess(shelf, user);
        }
        function waive(root, args, { user }) {
          if (!user) throw new Error('You must be logged in to waive a fine');
        }
        export const resolvers = { Mutation: { lend, shelve, waive } };
      `,
    });
    assert.deepEqual(entries, [
      'Mutation.lend → lend',
      'Mutation.shelve → shelve [checkShelfAccess]',
      'Mutation.waive → waive [own check]',
    ]);
  });

  it('is guarded by what a resolver asks of its context', async () => {
    const entries = await entriesOf(box, {
      'package.json': manifest('graphql'),
      'resolvers.js': `
        function checkStaff(member) {
          if (!member?.staff) throw new Error('You must be a librarian to do that.');
        }

        function lend(root, args, { userInfo }) {
          if (!userInfo?.id) return { success: false };
        }

        function waive(root, args, { member }) {
          try {
            checkStaff(member);
          } catch {
            return false;
          }
          return clearFines(args.card);
        }

        function browse(root, args, { member }) {
          try {
            checkStaff(member);
          } catch {}
          return listShelves();
        }

        export const resolvers = { Mutation: { lend, waive, browse } };
      `,
    });
    assert.deepEqual(entries, [
      'Mutation.browse → browse',
      'Mutation.lend → lend [own check]',
      'Mutation.waive → waive [checkStaff]',
    ]);
  });
});
