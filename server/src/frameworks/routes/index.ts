import type { Framework } from '../framework';
import { django } from './django';
import { djangoRest } from './django-rest';
import { express } from './express';
import { fastApiAndFlask } from './fastapi-flask';
import { fastify } from './fastify';
import { hono } from './hono';
import { nest } from './nest';
import { next } from './next';
import { trpc } from './trpc';

export const ROUTE_FRAMEWORKS: readonly Framework[] = [
  express,
  hono,
  fastify,
  nest,
  next,
  trpc,
  fastApiAndFlask,
  django,
  djangoRest,
];
