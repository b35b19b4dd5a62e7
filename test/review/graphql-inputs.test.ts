import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe("a change to GraphQL's inputs", () => {
  const box = useSandbox();
  const DOCUMENTS = {
    'documents.ts': `
      import { gql } from '@apollo/client';

      export const ADD = gql\`mutation ($hive: NewHive!) { addHive(hive: $hive) }\`;
    `,
    'form.ts': `
      import { useMutation } from '@apollo/client';
      import { ADD } from './documents';

      export const useAdd = (name) => useMutation(ADD, { variables: { hive: { name, site: 'Orchard' } } });
    `,
  };

  it('is held against the literals of documents, and the code that fills their variables', async () => {
    const { findings } = await reviewable(box, {
      ...DOCUMENTS,
      'package.json': manifest('@apollo/server', '@apollo/client'),
      'schema.graphql': `
        enum Mood { CALM CROSS }
        input NewHive { name: String!, site: String, note: String }
        type Query { hives(mood: Mood): Int }
        type Mutation { addHive(hive: NewHive!): Int }
      `,
      'resolvers.ts': 'export const resolvers = { Query: { hives: () => 0 }, Mutation: { addHive: () => 1 } };',
      'cross.graphql': 'query { hives(mood: CROSS) }',
    });
    const inSchema = (...edit) => findings({ 'schema.graphql': edit });
    assert.deepEqual(await inSchema('CROSS', 'ANGRY'), ['warning missing-input CROSS @ cross.graphql']);
    assert.deepEqual(await inSchema('site:', 'place:'), ['warning missing-input site @ form.ts']);
    assert.deepEqual(await inSchema('note: String', 'note: String!'), ['warning missing-input note @ documents.ts']);
    assert.deepEqual(await inSchema('NewHive', 'HiveInput'), ['warning missing-input NewHive @ documents.ts']);
    assert.deepEqual(await inSchema('CALM', 'QUIET'), []);
    assert.deepEqual(await inSchema('site: String', 'site: String!'), []);
    assert.deepEqual(await inSchema('note: String', 'size: Int! = 1'), []);
  });

  it("is read off NestJS's classes", async () => {
    const { findings } = await reviewable(box, {
      ...DOCUMENTS,
      'package.json': manifest('@nestjs/graphql', '@apollo/client'),
      'hives.resolver.ts': `
        import { Args, Field, InputType, Mutation, Resolver } from '@nestjs/graphql';

        @InputType()
        class NewHive {
          @Field() name: string;
          @Field({ nullable: true }) site?: string;
        }

        @Resolver()
        export class HivesResolver {
          @Mutation(() => Boolean)
          addHive(@Args('hive') hive: NewHive) {}
        }
      `,
    });
    const inResolver = (...edit) => findings({ 'hives.resolver.ts': edit });
    assert.deepEqual(await inResolver('site?', 'place?'), ['warning missing-input site @ form.ts']);
    assert.deepEqual(await inResolver('name: string;', 'name: string; @Field() size: number;'), [
      'warning missing-input size @ documents.ts',
    ]);
  });
});
