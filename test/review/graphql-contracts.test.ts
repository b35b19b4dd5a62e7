import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a document of GraphQL', () => {
  const box = useSandbox();
  const DOCUMENT = {
    'web/bed.graphql': `
      query Bed($id: ID!) {
        bed(id: $id) {
          light
          plantCount
        }
      }
    `,
  };

  it('is held against the decorators of a resolver', async () => {
    const { findings } = await reviewable(box, {
      ...DOCUMENT,
      'package.json': manifest('@nestjs/graphql'),
      'beds.ts': `
        import { Args, Field, InputType, ObjectType, Query, ResolveField, Resolver } from '@nestjs/graphql';

        @ObjectType()
        export class Bed {
          @Field(() => String)
          light: string;
        }

        @InputType()
        export class NewBed {
          @Field()
          light: string;
        }

        @Resolver(() => Bed)
        export class Beds {
          @Query(() => Bed)
          bed(@Args('id') id: string) {}

          @ResolveField()
          plantCount() {}
        }
      `,
    });
    const edited = (...edit) => findings({ 'beds.ts': edit });
    assert.deepEqual(await edited('id: string)', "id: string, @Args('site') site: string)"), [
      'warning missing-input site @ web/bed.graphql',
    ]);
    assert.deepEqual(await edited('id: string)', "id: string, @Args('site', { nullable: true }) site: string)"), []);
    assert.deepEqual(await edited('plantCount()', 'plants()'), ['error removed-field plantCount @ web/bed.graphql']);
    assert.deepEqual(await edited('Field()\n  plantCount()', "Field('plantCount')\n  plants()"), []);
    assert.deepEqual(await edited('  @Field(() => String)\n', ''), ['error removed-field light @ web/bed.graphql']);
  });

  it("is held against the arguments in a schema's text", async () => {
    const { findings } = await reviewable(box, {
      ...DOCUMENT,
      'package.json': manifest('graphql'),
      'schema.graphql': 'type Query { bed(id: ID!): Bed }\ntype Bed { light: String, plantCount: Int }',
      'resolvers.js': 'export const resolvers = { Query: { bed() {} } };',
    });
    assert.deepEqual(await findings({ 'schema.graphql': ['id: ID!', 'key: ID'] }), [
      'warning missing-input id @ web/bed.graphql',
    ]);
    assert.deepEqual(await findings({ 'schema.graphql': ['id: ID!', 'id: ID!, first: Int! = 1'] }), []);
  });
});
