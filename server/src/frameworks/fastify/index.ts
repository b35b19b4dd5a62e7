import type { Framework } from '../framework';
import { fastifyDecorations } from './decorations';
import { fastifyRoutes } from './routes';

export const fastify: Framework[] = [fastifyRoutes, fastifyDecorations];
