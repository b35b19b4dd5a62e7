import type { Framework } from '../framework';
import { knexQueries } from './queries';
import { knexSchema } from './schema';

export const knex: Framework[] = [knexSchema, knexQueries];
