import { alembic } from './alembic';
import { bullmq } from './bullmq';
import { django } from './django';
import { drizzle } from './drizzle';
import { environmentSchemas } from './environment-schemas';
import { express } from './express';
import { fastapi } from './fastapi';
import { fastify } from './fastify';
import { flask } from './flask';
import type { Framework } from './framework';
import { functionWrappers } from './function-wrappers';
import { hono } from './hono';
import { httpClients } from './http-clients';
import { injection } from './injection';
import { knex } from './knex';
import { kysely } from './kysely';
import { migrationCalls } from './migration-calls';
import { mongoose } from './mongoose';
import { nest } from './nest';
import { next } from './next';
import { nuxt } from './nuxt';
import { prisma } from './prisma';
import { react } from './react';
import { sequelize } from './sequelize';
import { sql } from './sql';
import { sqlalchemy } from './sqlalchemy';
import { sveltekit } from './sveltekit';
import { trpc } from './trpc';
import { typeorm } from './typeorm';

/** A folder gives one reader, or several where they are active under different packages. */
export const FRAMEWORKS: readonly Framework[] = [
  express,
  hono,
  fastify,
  nest,
  next,
  nuxt,
  sveltekit,
  trpc,
  fastapi,
  flask,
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
  httpClients,
  environmentSchemas,
  functionWrappers,
  react,
  injection,
].flat();
