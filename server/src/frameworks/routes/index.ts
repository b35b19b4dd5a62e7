import type { Framework } from '../framework';
import { django } from './django';
import { djangoRest } from './django-rest';
import { express } from './express';
import { fastApiAndFlask } from './fastapi-flask';
import { fastify } from './fastify';
import { fileScreens } from './file-screens';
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
  fileScreens,
  trpc,
  fastApiAndFlask,
  django,
  djangoRest,
];
