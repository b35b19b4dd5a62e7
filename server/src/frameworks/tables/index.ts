import type { Framework } from '../framework';
import { django } from './django';
import { drizzle } from './drizzle';
import { alembic } from './migrations/alembic';
import { knexSchema } from './migrations/knex-schema';
import { schemaCalls } from './migrations/schema-calls';
import { mongoose } from './mongoose';
import { prismaClient } from './prisma/client';
import { knexQueries, kysely } from './queries/builders';
import { sqlText } from './queries/sql-text';
import { sequelize } from './sequelize';
import { sqlalchemy } from './sqlalchemy';
import { typeorm } from './typeorm';

export const TABLE_FRAMEWORKS: Framework[] = [
  sqlText,
  schemaCalls,
  knexSchema,
  knexQueries,
  kysely,
  prismaClient,
  sequelize,
  mongoose,
  drizzle,
  typeorm,
  sqlalchemy,
  alembic,
  django,
];
