import assert from 'node:assert/strict';
import { indexed, manifest, routesOf } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe('routes in JavaScript', () => {
  const box = useSandbox();

  it('Express: nested routers, loops, chains, handler and middleware', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('express'),
      'app.js': `const app = require('express')();
        app.use(logger);
        [{ path: '/users', router: require('./users') }, { path: '/people', router: require('./users') }].forEach((it) => app.use('/v1' + it.path, it.router));
        app.get('env');
        app.get(/^\\/old\\/(\\d+)$/, () => {});`,
      'users.js': `const router = require('express').Router();
        const guarded = (handler) => (req, res) => handler(req, res);
        function show() {}
        router.route('/:id(\\\\d+)').get(auth('read'), guarded(show));
        module.exports = router;`,
      'users.test.js': "require('express')().get('/in-a-test', () => {});",
    });
    const { items } = await engine.run('routes', {});
    assert.deepEqual(
      items.map(({ pattern }) => pattern),
      ['/old/{param}', '/v1/people/{id}', '/v1/users/{id}'],
    );
    const { handler, middleware, path, line } = items[2];
    assert.deepEqual(
      { handler, middleware, path, line },
      { handler: 'root:users.js#show', middleware: ['logger', 'auth'], path: 'users.js', line: 4 },
    );
  });

  it('Express: factories, registering functions, controller classes and subclasses', async () => {
    const routes = await routesOf(box, {
      'package.json': manifest('express', 'tiny-router'),
      'app.ts': `import express, { Router, type Express } from 'express';
        import { Tiny } from 'tiny-router';
        function crud(name: string) { const router = Router(); router.get(\`/\${name}\`, () => {}); return router; }
        function health(app: Express, base: string) { app.get(base + '/health', () => {}); }
        class Tags { router = Router(); path = '/tags'; constructor() { this.setUp(); } setUp() { this.router.post(this.path, () => {}); } }
        class Server { app = express(); constructor(parts: { router: Router }[]) { for (const part of parts) this.app.use('/c', part.router); } }
        const app = express();
        app.use('/a', crud('books')).use('/b', crud('pens'));
        health(app, '/ops');
        new Server([new Tags()]);
        const tiny = new Tiny();
        tiny.put('/x', () => {});
        app.use('/tiny', tiny);
        new Tiny().get('/never-mounted', () => {});`,
    });
    assert.deepEqual(routes, ['GET /a/books', 'GET /b/pens', 'GET /ops/health', 'POST /c/tags', 'PUT /tiny/x']);
  });

  it('shows an unknown prefix, which doctor names and env: settles', async () => {
    const files = {
      'app.js':
        "const app = require('express')();\napp.get(`${process.env.BASE}/a`, () => {});\napp.get((process.env.ROOT || '/api') + '/b', () => {});",
    };
    assert.deepEqual(await routesOf(box, files), ['GET /api/b', 'GET /{?}/a']);
    const { checks } = await (await indexed(box, files)).run('doctor', {});
    assert.match(checks.find(({ id }) => id === 'routes')!.message, /Set BASE under env:/);
    assert.deepEqual(await routesOf(box, { 'ai-context.yaml': 'env: { BASE: /v2, ROOT: /r }' }), [
      'GET /r/b',
      'GET /v2/a',
    ]);
  });

  it('Koa: prefixes, nested routers and mounts', async () => {
    const routes = await routesOf(box, {
      'app.ts': `import Koa from 'koa'; import mount from 'koa-mount'; import Router from '@koa/router';
        class Base extends Router { constructor(name: string) { super({ prefix: '/' + name }); } }
        const users = new Base('users');
        users.get('user', '/:id', () => {}).del('/:id', () => {}).param('id', () => {});
        const api = new Koa();
        api.use(new Router().use('/v1', users.routes()).routes());
        new Koa().use(mount('/api', api));`,
    });
    assert.deepEqual(routes, ['DELETE /api/v1/users/{id}', 'GET /api/v1/users/{id}']);
  });

  it('Fastify: plugins, options, route objects and autoload', async () => {
    const routes = await routesOf(box, {
      'package.json': manifest('fastify'),
      'app.ts': `import Fastify from 'fastify'; import fp from 'fastify-plugin'; import autoload from '@fastify/autoload'; import { join } from 'node:path';
        const app = Fastify();
        app.register(async (inner, options) => { inner.route({ method: ['GET', 'PUT'], url: options.base + '/:id', handler() {} }); }, { prefix: '/v1', base: '/cars' });
        app.register(fp(async (same) => { same.get('/shared', () => {}); }), { prefix: '/ignored' });
        app.register(autoload, { dir: join(import.meta.dirname, 'routes'), options: { prefix: '/api' }, routeParams: true });`,
      'routes/users/_id/show.ts':
        "import type { FastifyInstance } from 'fastify';\nexport default async function (app: FastifyInstance) { app.get('/', { handler() {} }); }",
    });
    assert.deepEqual(routes, ['GET /api/users/{id}', 'GET /shared', 'GET /v1/cars/{id}', 'PUT /v1/cars/{id}']);
  });

  it('Fastify: every hook of a route object is middleware', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('fastify'),
      'app.js': `function auth() {} function unzip() {} function check() {} function load() {}
        require('fastify')().route({ method: 'POST', url: '/a', onRequest: auth, preParsing: unzip, preValidation: check, preHandler: [load], handler() {} });`,
    });
    const [route] = (await engine.run('routes', {})).items;
    assert.deepEqual(route?.middleware, ['auth', 'unzip', 'check', 'load']);
  });

  it('Hono: chains, basePath, factories and OpenAPI routes', async () => {
    const routes = await routesOf(box, {
      'package.json': manifest('hono'),
      'app.ts': `import { Hono } from 'hono'; import { OpenAPIHono, createRoute } from '@hono/zod-openapi';
        const books = () => new Hono().get('/:id{[0-9]+}', () => {}).delete(() => {});
        const notes = new OpenAPIHono().openapi(createRoute({ method: 'post', path: '/notes/{id}' }), () => {});
        new Hono().basePath('/api').route('/books', books()).route('/', notes).on(['PUT'], '/x', () => {});`,
    });
    assert.deepEqual(routes, ['DELETE /api/books/{id}', 'GET /api/books/{id}', 'POST /api/notes/{id}', 'PUT /api/x']);
  });

  it('NestJS: configured prefix, exclusions, versions, module prefixes and inherited routes', async () => {
    const routes = await routesOf(box, {
      'package.json': manifest('@nestjs/core'),
      'config.ts':
        "import { registerAs } from '@nestjs/config';\nexport default registerAs('app', () => ({ prefix: process.env.PREFIX ?? 'api' }));",
      'main.ts': `import { Controller, Get, Module, Post, Version, VersioningType, VERSION_NEUTRAL } from '@nestjs/common';
        import { NestFactory, RouterModule } from '@nestjs/core'; import { ConfigService } from '@nestjs/config';
        class Listing { @Get() list() {} }
        @Controller({ path: 'users', version: ['1', '2'] }) class Users extends Listing { @Version('3') @Post(':id') save() {} }
        @Controller({ version: VERSION_NEUTRAL }) class Health { @Get('health') check() {} }
        @Controller('keys') class Keys { @Get() all() {} }
        @Module({ controllers: [Keys] }) class Admin {}
        @Module({ controllers: [Users, Health], imports: [Admin, RouterModule.register([{ path: 'admin', module: Admin }])] }) class App {}
        async function start() {
          const app = await NestFactory.create(App);
          app.setGlobalPrefix(app.get(ConfigService).get('app.prefix'), { exclude: ['health'] });
          app.enableVersioning({ type: VersioningType.URI, defaultVersion: '1' });
        }`,
    });
    assert.deepEqual(routes, [
      'GET /api/v1/admin/keys',
      'GET /api/v1/users',
      'GET /api/v2/users',
      'GET /health',
      'POST /api/v3/users/{id}',
    ]);
  });

  it('Next.js: both routers and basePath; pages are no routes; tRPC below its handler', async () => {
    const routes = await routesOf(box, {
      'package.json': manifest('next', '@trpc/server'),
      'next.config.js': "module.exports = require('plugin')({ basePath: '/shop' });",
      'src/app/(store)/api/items/[id]/route.ts':
        'const handler = () => {};\nexport { handler as GET, handler as PUT };\nexport const dynamic = 1;',
      'src/app/_private/route.ts': 'export function GET() {}',
      'src/app/cart/page.tsx': 'export default function Cart() {}',
      'src/pages/api/rpc/[trpc].ts': `import { initTRPC } from '@trpc/server'; import { createNextApiHandler } from '@trpc/server/adapters/next';
        const { router, procedure } = initTRPC.create();
        export default createNextApiHandler({ router: router({ cart: router({ add: procedure.input(1).mutation(() => {}) }), plain: { ping: procedure.query(() => {}) } }) });`,
    });
    assert.deepEqual(routes, [
      'ANY /shop/api/rpc/{trpc}',
      'GET /shop/api/items/{id}',
      'GET /shop/api/rpc/plain.ping',
      'POST /shop/api/rpc/cart.add',
      'PUT /shop/api/items/{id}',
    ]);
  });
});
