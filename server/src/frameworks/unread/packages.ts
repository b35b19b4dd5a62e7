import { addToList } from '../../model/list-map';
import type { SurfaceKind } from '../../model/node-kinds';
import type { PackageInfo } from '../../model/project';

/** What a package would add to the map, if it were read. */
export type Hidden = SurfaceKind | 'request';

/** Well-known packages that no folder of `frameworks/` reads. Take one off the list when it gains its folder. */
const UNREAD: Partial<Record<Hidden, Record<PackageInfo['ecosystem'], string>>> = {
  route: {
    npm: `@hapi/hapi hapi restify-router @adonisjs/core elysia sails @feathersjs/feathers @loopback/rest loopback @tsed/common
      routing-controllers tsoa inversify-express-utils egg @midwayjs/core moleculer-web @strapi/strapi payload
      @keystone-6/core @medusajs/framework @redwoodjs/api @solidjs/start @builder.io/qwik-city
      thinkjs itty-router firebase-functions @azure/functions convex resourcejs express-restify-mongoose
      @nestjsx/crud @dataui/crud encore.dev honox hyper-express express-zod-api @zodios/express telefunc waku rwsdk
      @analogjs/router @marko/run @oak/oak blitz @effect/platform @grpc/grpc-js @connectrpc/connect-node adminjs`,
    python: `aiohttp.web sanic falcon bottle pyramid cherrypy litestar starlite blacksheep connexion robyn chalice
      django-tastypie flask-appbuilder pecan web.py azure-functions fastapi-crudrouter fastapi-users flask-restless
      django-ninja-extra flask-classful python-fasthtml django-bolt esmerald hug grpcio flask-admin sqladmin
      starlette-admin`,
  },
  screen: {
    npm: 'ember-source @solidjs/router @react-navigation/native expo-router wouter react-admin ra-core',
    python: 'streamlit dash',
  },
  graphql: { npm: 'nexus', python: 'ariadne' },
  job: {
    npm: `bee-queue kue node-resque bree faktory-worker @temporalio/worker sqs-consumer @upstash/qstash @upstash/workflow
      @hatchet-dev/typescript-sdk @restatedev/restate-sdk @dbos-inc/dbos-sdk sidequest`,
    python: 'procrastinate taskiq saq temporalio django-background-tasks django-crontab hatchet-sdk dbos docket',
  },
  event: {
    npm: 'nats mqtt @google-cloud/pubsub @azure/service-bus redux-saga',
    python: `pika aio-pika nats-py paho-mqtt google-cloud-pubsub faststream aiokafka kafka-python confluent-kafka`,
  },
  table: {
    npm: `@mikro-orm/core bookshelf objection waterline @adonisjs/lucid @typegoose/typegoose dynamoose electrodb
      @aws-sdk/lib-dynamodb @google-cloud/firestore firebase/firestore firebase-admin/firestore
      convex payload edgedb zapatos think-model redbean-node
      nedb @seald-io/nedb nedb-promises lowdb rethinkdb rethinkdbdash pouchdb nano couchbase prisma/contract-builder @zenstackhq/orm orchid-orm pocketbase appwrite node-appwrite
      surrealdb gel monk papr @instantdb/react @rocicorp/zero dexie ra-supabase ra-supabase-core @refinedev/supabase`,
    python: `peewee tortoise-orm pony ormar piccolo mongoengine beanie odmantic pynamodb sqlobject tinydb
      google-cloud-firestore dataset sqlite-utils aiosql pugsql pypika`,
  },
  request: {
    npm: 'needle alova @zodios/core @elysiajs/eden up-fetch @refinedev/core react-admin ra-core ember-data',
    python: 'uplink',
  },
};

const HIDDEN_BY_PACKAGE = new Map<string, Hidden[]>();
for (const [hidden, lists] of Object.entries(UNREAD))
  for (const [ecosystem, names] of Object.entries(lists))
    for (const name of names.split(/\s+/)) addToList(HIDDEN_BY_PACKAGE, `${ecosystem} ${name}`, hidden as Hidden);

/** What the package would add, whether it is spelled as a manifest or as an import has it. */
export function hiddenBy(name: string, ecosystem: PackageInfo['ecosystem']): Hidden[] {
  return HIDDEN_BY_PACKAGE.get(`${ecosystem} ${listedName(name)}`) ?? [];
}

/** `Flask_AppBuilder` is listed as `flask-appbuilder`. */
export function listedName(name: string): string {
  return name.toLowerCase().replaceAll('_', '-');
}
