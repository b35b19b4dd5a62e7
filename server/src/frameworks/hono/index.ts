import type { Framework } from '../framework';
import { honoClient } from './client';
import { honoContext } from './context';
import { honoRoutes } from './routes';

export const hono: Framework[] = [honoRoutes, honoClient, honoContext];
