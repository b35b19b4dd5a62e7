import { alembic } from './alembic';
import { angular } from './angular';
import { astro } from './astro';
import { bullmq } from './bullmq';
import { django } from './django';
import { drizzle } from './drizzle';
import { emitters } from './emitters';
import { environmentSchemas } from './environment-schemas';
import { express } from './express';
import { fastapi } from './fastapi';
import { fastify } from './fastify';
import { flask } from './flask';
import type { Framework } from './framework';
import { functionWrappers } from './function-wrappers';
import { graphql } from './graphql';
import { hono } from './hono';
import { httpClients } from './http-clients';
import { injection } from './injection';
import { jobQueues } from './job-queues';
import { kafka } from './kafka';
import { knex } from './knex';
import { kysely } from './kysely';
import { migrationCalls } from './migration-calls';
import { mongoose } from './mongoose';
import { nest } from './nest';
import { next } from './next';
import { ninja } from './ninja';
import { nuxt } from './nuxt';
import { prisma } from './prisma';
import { pythonTasks } from './python-tasks';
import { react } from './react';
import { remix } from './remix';
import { schedulers } from './schedulers';
import { sequelize } from './sequelize';
import { signals } from './signals';
import { sql } from './sql';
import { sqlalchemy } from './sqlalchemy';
import { sveltekit } from './sveltekit';
import { templateFunctions } from './template-functions';
import { trpc } from './trpc';
import { typeorm } from './typeorm';
import { uiRouters } from './ui-routers';

/** A folder gives one reader, or several where they are active under different packages. */
export const FRAMEWORKS: readonly Framework[] = [
  express,
  hono,
  fastify,
  nest,
  next,
  nuxt,
  sveltekit,
  astro,
  remix,
  trpc,
  fastapi,
  flask,
  ninja,
  sql,
  migrationCalls,
  knex,
  kysely,
  prisma,
  sequelize,
  mongoose,
  drizzle,
  typeorm,
  sqlalchemy,
  alembic,
  django,
  bullmq,
  jobQueues,
  schedulers,
  pythonTasks,
  signals,
  emitters,
  kafka,
  graphql,
  uiRouters,
  angular,
  templateFunctions,
  httpClients,
  environmentSchemas,
  functionWrappers,
  react,
  injection,
].flat();
