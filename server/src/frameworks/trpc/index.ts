import type { Framework } from '../framework';
import { trpcClient } from './client';
import { trpcOpenApi } from './openapi';
import { trpcRouters } from './routers';

export const trpc: Framework[] = [trpcRouters, trpcClient, trpcOpenApi];
