import type { Framework } from '../framework';
import { honoClient } from './client';
import { honoRoutes } from './routes';

export const hono: Framework[] = [honoRoutes, honoClient];
