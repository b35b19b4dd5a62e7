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
    assert.deepEqual(await without('Float'), ['error removed-field light @ web/plot.graphql']);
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

  it('is held against the fields that Pothos builds, even beside a print of the schema', async () => {
    const { findings } = await reviewable(box, {
      ...DOCUMENT,
      'package.json': manifest('@pothos/core'),
      'printed.graphql': 'type Query { bed(id: ID!): Bed }\ntype Bed { light: String, plantCount: Int }',
      'builder.ts': `
        import SchemaBuilder from '@pothos/core';

        export const builder = new SchemaBuilder({});
        export const Shape = builder.objectRef('Bed');
      `,
      'beds.ts': `
        import { builder, Shape } from './builder';

        Shape.implement({
          fields: (t) => ({
            light: t.exposeString('light'),
          }),
        });

        builder.objectField(Shape, 'plantCount', (t) => t.int({ resolve: () => 0 }));

        builder.queryFields((t) => ({
          bed: t.field({ type: Shape, args: { id: t.arg.id({ required: true }) }, resolve: () => null }),
        }));
      `,
    });
    const edited = (...edit) => findings({ 'beds.ts': edit });
    assert.deepEqual(await edited('light: t', 'sun: t'), ['error removed-field light @ web/bed.graphql']);
    assert.deepEqual(await edited("'plantCount'", "'plants'"), ['error removed-field plantCount @ web/bed.graphql']);
    assert.deepEqual(await edited('{ id:', '{ site: t.arg.id({ required: true }), id:'), [
      'warning missing-input site @ web/bed.graphql',
    ]);
    assert.deepEqual(await edited('{ id:', '{ site: t.arg.id(), id:'), []);
    assert.deepEqual(await edited("light: t.exposeString('light')", '...columnsOf(t)'), []);
    const moved = { 'beds.ts': ["light: t.exposeString('light'),", ''], 'more.ts': "exposeAll('Bed', ['light']);" };
    assert.deepEqual(await findings(moved), ['warning removed-field light @ web/bed.graphql']);
  });

  it('is held against the classes of graphql-js', async () => {
    const { findings } = await reviewable(box, {
      ...DOCUMENT,
      'package.json': manifest('graphql'),
      'schema.js': `
        import { GraphQLID, GraphQLInt, GraphQLList, GraphQLNonNull, GraphQLObjectType } from 'graphql';

        const bed = new GraphQLObjectType({
          name: 'Bed',
          fields: () => ({ light: { type: GraphQLInt }, plantCount: { type: GraphQLInt } }),
        });

        export const query = new GraphQLObjectType({
          name: 'RootQueryType',
          fields: {
            bed: { type: new GraphQLList(bed), args: { id: { type: GraphQLID } }, resolve() {} },
          },
        });
      `,
    });
    const edited = (...edit) => findings({ 'schema.js': edit });
    assert.deepEqual(await edited('light:', 'sun:'), ['error removed-field light @ web/bed.graphql']);
    assert.deepEqual(await edited('{ id:', '{ site: { type: new GraphQLNonNull(GraphQLID) }, id:'), [
      'warning missing-input site @ web/bed.graphql',
    ]);
  });

  it("is held against Strawberry's classes", async () => {
    const { findings } = await reviewable(box, {
      ...DOCUMENT,
      'requirements.txt': 'strawberry-graphql',
      'schema.py': `
        import strawberry


        @strawberry.type
        class Bed:
            light: str

            @strawberry.field
            def plant_count(self) -> int:
                return 0


        @strawberry.type
        class Query:
            @strawberry.field
            def bed(self, info, id: strawberry.ID) -> list[Bed] | None:
                return None
      `,
    });
    const edited = (...edit) => findings({ 'schema.py': edit });
    assert.deepEqual(await edited('plant_count', 'plants'), ['error removed-field plantCount @ web/bed.graphql']);
    assert.deepEqual(await edited('light: str', 'sun: str'), ['error removed-field light @ web/bed.graphql']);
    assert.deepEqual(await edited('light: str', 'sun: str = strawberry.field(name="light")'), []);
    assert.deepEqual(await edited(' id:', ' key:'), ['warning missing-input id @ web/bed.graphql']);
  });

  it("is held against Graphene's classes, and the fields that they list of a model", async () => {
    const { findings } = await reviewable(box, {
      ...DOCUMENT,
      'requirements.txt': 'graphene-django',
      'schema.py': `
        import graphene
        from graphene_django import DjangoObjectType


        class BedType(DjangoObjectType):
            plant_count = graphene.Int()

            class Meta:
                fields = ("id", "light")


        class Query(graphene.ObjectType):
            bed = graphene.Field(BedType, id=graphene.ID(required=True))
      `,
    });
    const edited = (...edit) => findings({ 'schema.py': edit });
    assert.deepEqual(await edited('"light"', '"sun"'), ['error removed-field light @ web/bed.graphql']);
    assert.deepEqual(await edited('("id", "light")', '"__all__"'), []);
    assert.deepEqual(await edited('id=', 'site=graphene.ID(required=True), id='), [
      'warning missing-input site @ web/bed.graphql',
    ]);
  });

  it('is checked when it is edited itself, but for what the client answers', async () => {
    const { findings } = await reviewable(box, {
      ...DOCUMENT,
      'package.json': manifest('graphql'),
      'schema.graphql': 'type Query { bed(id: ID!): Bed }\ntype Bed { light: String, plantCount: Int }',
      'resolvers.js': 'export const resolvers = { Query: { bed() {} } };',
      'web/parts.graphql': 'fragment Parts on Bed { light }',
    });
    const edited = (...edit) => findings({ 'web/bed.graphql': edit });
    assert.deepEqual(await edited('light', 'shade'), ['warning removed-field shade @ web/bed.graphql']);
    assert.deepEqual(await edited('light', 'shade @client __typename'), []);
    assert.deepEqual(await findings({ 'schema.graphql': [': Bed }\ntype Bed', ': Plot }\ntype Plot'] }), [
      'error removed-field Bed @ web/parts.graphql',
    ]);
    assert.deepEqual(await findings({ 'schema.graphql': ['bed(', 'plot('] }), [
      'error removed-field bed @ web/bed.graphql',
    ]);
  });

  it('need not exist for a resolver to be found without its field', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('graphql'),
      'schema.graphql': 'type Query { beds: [String] }',
      'resolvers.js': 'export const resolvers = { Query: { beds() {} } };',
    });
    assert.deepEqual(await findings({ 'schema.graphql': ['beds', 'plots'] }), [
      'warning broken-reference Query.beds @ resolvers.js',
    ]);
  });
});
