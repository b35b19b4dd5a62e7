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

  it('is held against the type that it selects a field of, where other types have that field too', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('graphql'),
      'schema.graphql': `
        type Query { bed: Bed, shed: Shed, spot: Shed }
        type Bed { "Hours: a day" light: Int, spot: Plot }
        type Shed { light: Boolean, size: Int }
        type Plot { light: Float, size: Int }
        type Pond { light: String, size: Int }
      `,
      'resolvers.js': 'export const resolvers = { Query: { bed() {}, shed() {}, spot() {} } };',
      'web/bed.graphql': 'query { first: bed { ... @include(if: true) { sun: light } } }',
      'web/shed.graphql': 'query { shed { ...Lamp } }',
      'web/lamp.graphql': 'fragment Lamp on Shed { light }',
      'web/plot.graphql': 'query { bed { spot { light } } }',
    });
    const without = (field) => findings({ 'schema.graphql': [`light: ${field},`, ''] });
    assert.deepEqual(await without('Int'), ['error removed-field light @ web/bed.graphql']);
    assert.deepEqual(await without('Boolean'), ['error removed-field light @ web/lamp.graphql']);
    assert.deepEqual(await without('Float'), ['warning removed-field light @ web/plot.graphql']);
    assert.deepEqual(await without('String'), []);
  });

  it('may select a field that has moved to a base class', async () => {
    const { findings } = await reviewable(box, {
      ...DOCUMENT,
      'package.json': manifest('type-graphql'),
      'beds.ts': `
        import { Arg, Field, ObjectType, Query, Resolver } from 'type-graphql';

        @ObjectType()
        class Place {
          @Field() size: number;
        }

        @ObjectType()
        class Shed extends Place {
          @Field() light: boolean;
        }

        @ObjectType()
        class Bed extends Place {
          @Field() light: string;
          @Field() plantCount: number;
        }

        @Resolver()
        export class Beds {
          @Query(() => Bed)
          bed(@Arg('id') id: string) {}
        }
      `,
    });
    const removal = ['@Field() light: string;', ''];
    assert.deepEqual(await findings({ 'beds.ts': removal }), ['error removed-field light @ web/bed.graphql']);
    assert.deepEqual(await findings({ 'beds.ts': [...removal, 'size: number', 'light: string'] }), []);
  });
});
