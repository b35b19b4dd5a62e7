import { alembic, alembicRevisions } from './alembic';
import { angular } from './angular';
import { astro } from './astro';
import { bullmq } from './bullmq';
import { bun } from './bun';
import { bundlers } from './bundlers';
import { calledBack } from './called-back';
import { cloudflare } from './cloudflare';
import { collectionHelpers } from './collection-helpers';
import { computedCalls } from './computed-calls';
import { django } from './django';
import { drizzle } from './drizzle';
import { electron } from './electron';
import { emitters } from './emitters';
import { environment } from './environment';
import { environmentSchemas } from './environment-schemas';
import { express } from './express';
import { fastapi } from './fastapi';
import { fastify } from './fastify';
import { flask } from './flask';
import type { Framework } from './framework';
import { folderLoaders } from './folder-loaders';
import { functionWrappers } from './function-wrappers';
import { globalElements } from './global-elements';
import { graphql } from './graphql';
import { hono } from './hono';
import { httpClients } from './http-clients';
import { injection } from './injection';
import { jobQueues } from './job-queues';
import { kafka } from './kafka';
import { knex } from './knex';
import { kysely } from './kysely';
import { migrationCalls } from './migration-calls';
import { libraryWrites } from './library-writes';
import { modelHelpers } from './library-writes/model-helpers';
import { mongodb } from './mongodb';
import { pymongo } from './mongodb/python';
import { mongoose } from './mongoose';
import { namedRoutes } from './named-routes';
import { namedRows } from './named-rows';
import { nest } from './nest';
import { next } from './next';
import { ninja } from './ninja';
import { nuxt } from './nuxt';
import { openapi } from './openapi';
import { orpc } from './orpc';
import { pageScripts } from './page-scripts';
import { passport } from './passport';
import { prisma } from './prisma';
import { prismaCollections } from './prisma/collections';
import { pydantic } from './pydantic';
import { pytest } from './pytest';
import { pythonTasks } from './python-tasks';
import { pythonValues } from './python-values';
import { react } from './react';
import { remix } from './remix';
import { rtkQuery } from './rtk-query';
import { schedulers } from './schedulers';
import { sequelize } from './sequelize';
import { signals } from './signals';
import { sql } from './sql';
import { signIn } from './sign-in';
import { sqlalchemy } from './sqlalchemy';
import { stores } from './stores';
import { strayRoutes } from './stray-routes';
import { supabase } from './supabase';
import { edgeFunctions } from './supabase/functions';
import { sveltekit } from './sveltekit';
import { tanstackStart } from './tanstack-start';
import { templateFunctions } from './template-functions';
import { templateHelpers } from './template-functions/helpers';
import { templateRendering } from './template-functions/rendering';
import { testClients } from './test-clients';
import { tornado } from './tornado';
import { trpc } from './trpc';
import { tsRest } from './ts-rest';
import { typeorm } from './typeorm';
import { uiRouters } from './ui-routers';
import { unreadImports } from './unread';
import { vue } from './vue';
import { websockets } from './websockets';

/** A folder gives one reader, or several where they are active under different packages. */
export const FRAMEWORKS: readonly Framework[] = [
  express,
  passport,
  hono,
  fastify,
  nest,
  next,
  nuxt,
  sveltekit,
  astro,
  remix,
  tanstackStart,
  bun,
  trpc,
  websockets,
  fastapi,
  flask,
  ninja,
  tornado,
  sql,
  migrationCalls,
  knex,
  kysely,
  prisma,
  prismaCollections,
  signIn,
  sequelize,
  mongoose,
  drizzle,
  typeorm,
  sqlalchemy,
  alembic,
  alembicRevisions,
  django,
  namedRows,
  libraryWrites,
  modelHelpers,
  bullmq,
  jobQueues,
  schedulers,
  cloudflare,
  pythonTasks,
  pythonValues,
  signals,
  emitters,
  electron,
  kafka,
  graphql,
  uiRouters,
  angular,
  globalElements,
  templateHelpers,
  pageScripts,
  templateFunctions,
  templateRendering,
  openapi,
  httpClients,
  tsRest,
  orpc,
  supabase,
  edgeFunctions,
  mongodb,
  pymongo,
  rtkQuery,
  namedRoutes,
  testClients,
  pydantic,
  pytest,
  vue,
  stores,
  bundlers,
  folderLoaders,
  environment,
  environmentSchemas,
  functionWrappers,
  collectionHelpers,
  calledBack,
  react,
  injection,
  computedCalls,
  strayRoutes,
  unreadImports,
].flat();
