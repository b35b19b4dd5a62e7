import type { IndexedText } from '../changes/indexed-text';
import { isTestPath } from '../languages/file-kinds';
import { NODE_KINDS, type SurfaceKind } from '../model/node-kinds';
import type { PackageInfo } from '../model/project';
import { type BlindSpot, blindSpot } from './blind-spot';
import { controllersWithoutRoutes } from './controllers';
import { ROUTE_RULE, ruleAdvice } from './gap-spots';

/** What a package would add to the map, if it were read. */
export type Hidden = SurfaceKind | 'request';

/** Well-known packages that no folder of `frameworks/` reads. Take one off the list when it gains its folder. */
const UNREAD: Partial<Record<Hidden, Record<PackageInfo['ecosystem'], string>>> = {
  route: {
    npm: `@hapi/hapi hapi restify @adonisjs/core elysia sails @feathersjs/feathers @loopback/rest loopback @tsed/common
      routing-controllers tsoa inversify-express-utils egg @midwayjs/core moleculer-web @strapi/strapi payload
      @keystone-6/core @medusajs/framework @redwoodjs/api @solidjs/start @tanstack/react-start @builder.io/qwik-city
      thinkjs itty-router firebase-functions @azure/functions convex`,
    python: `tornado sanic falcon bottle pyramid cherrypy litestar starlite blacksheep connexion robyn chalice
      django-tastypie flask-appbuilder pecan web.py azure-functions`,
  },
  screen: { npm: 'ember-source @solidjs/router @react-navigation/native expo-router wouter', python: 'streamlit dash' },
  graphql: { npm: 'nexus', python: 'ariadne' },
  job: {
    npm: 'bee-queue kue node-resque bree faktory-worker @temporalio/worker sqs-consumer @upstash/qstash',
    python: 'procrastinate taskiq saq temporalio django-background-tasks',
  },
  event: {
    npm: 'nats mqtt @google-cloud/pubsub @azure/service-bus',
    python: 'pika aio-pika nats-py paho-mqtt google-cloud-pubsub faststream',
  },
  table: {
    npm: `@mikro-orm/core bookshelf objection waterline @adonisjs/lucid @typegoose/typegoose dynamoose electrodb
      @aws-sdk/lib-dynamodb @google-cloud/firestore convex payload edgedb zapatos think-model`,
    python: 'peewee tortoise-orm pony ormar piccolo mongoengine beanie odmantic pynamodb sqlobject prisma',
  },
  request: { npm: 'request request-promise needle wretch alova @zodios/core @elysiajs/eden', python: 'uplink' },
};

const REMEDY: Partial<Record<Hidden, string>> = {
  route: ROUTE_RULE,
  job: 'handles: { kind: job, name: $1, handler: $2 }',
  event: 'handles: { kind: event, name: $1, handler: $2 }',
  table: 'writes: $1',
  request: 'request: { path: $1 }',
};

/** The declared packages that hide any of these. One that the project's rules describe counts as read. */
export function unreadFrameworks({ project, index }: IndexedText, wanted?: readonly Hidden[]): BlindSpot[] {
  const taught = new Set(project.config.rules.map(({ call }) => call.split('#')[0]));
  const manifests = index.packages().filter(({ path }) => !isTestPath(path));
  const spots = new Map<string, BlindSpot>();
  const withUnreadRouter = new Set<string>();
  for (const hidden of wanted ?? (Object.keys(UNREAD) as Hidden[])) {
    for (const { repo, path, ecosystem, dependencies } of manifests) {
      const unread = UNREAD[hidden]?.[ecosystem].split(/\s+/) ?? [];
      for (const { name, line } of dependencies) {
        const isUnread = unread.includes(name.toLowerCase().replaceAll('_', '-')) && !taught.has(name);
        if (!isUnread) continue;
        if (hidden === 'route') withUnreadRouter.add(repo);
        if (!spots.has(`${repo} ${name}`))
          spots.set(`${repo} ${name}`, blindSpot('framework', name, { repo, path, line }, messageFor(name, hidden)));
      }
    }
  }
  const suspected = !wanted || wanted.includes('route') ? controllersWithoutRoutes(index) : [];
  return [...spots.values(), ...suspected.filter(({ repo }) => !withUnreadRouter.has(repo))];
}

function messageFor(name: string, hidden: Hidden): string {
  const missing = hidden === 'request' ? 'requests' : NODE_KINDS[hidden].title.toLowerCase();
  const rule = REMEDY[hidden];
  const remedy = rule ? ruleAdvice(`${name}#NAME`, rule) : 'Search the text for them.';
  return `${name} is not read, so its ${missing} are missing. ${remedy}`;
}
