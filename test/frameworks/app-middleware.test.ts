import assert from 'node:assert/strict';
import { indexed, manifest, routesOf } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

const REFUSAL = "return new Response('', { status: 401 })";
const APPLICATIONS = {
  SvelteKit: (test) => ({
    'package.json': manifest('@sveltejs/kit'),
    'src/routes/books/+server.ts': 'export function GET() {}',
    'src/hooks.server.ts': `
      import { sequence } from '@sveltejs/kit/hooks';

      function members({ event, resolve }) {
        if (${test('event')}) ${REFUSAL};
        return resolve(event);
      }
      export const handle = sequence(members);
    `,
  }),
  Astro: (test) => ({
    'package.json': manifest('astro'),
    'src/pages/books.ts': 'export function GET() {}',
    'src/middleware.ts': `
      export function onRequest(context, next) {
        if (${test('context')}) ${REFUSAL};
        return next();
      }
    `,
  }),
  Nuxt: (test) => ({
    'package.json': manifest('nuxt'),
    'server/routes/books.get.ts': 'export default defineEventHandler(() => []);',
    'server/middleware/members.ts': `
      export default defineEventHandler((event) => {
        if (${test('event')}) throw createError({ statusCode: 401 });
      });
    `,
  }),
};

describe("a whole application's middleware", () => {
  const box = useSandbox();
  const unguarded = async (files) => (await indexed(box, files)).run('routes', { unguarded: true });

  for (const [name, files] of Object.entries(APPLICATIONS)) {
    it(`guards the routes of ${name}`, async () => {
      const { items, complete } = await unguarded(files((request) => `!${request}.locals.user`));
      assert.deepEqual([items, complete], [[], true]);
    });

    it(`is a blind spot in ${name} where it picks paths by a pattern`, async () => {
      const { items, blindSpots } = await unguarded(files((request) => `/admin|staff/.test(${request}.url.pathname)`));
      assert.equal(items.length, 1);
      assert.match(blindSpots[0].message, /picks the paths/);
    });
  }

  it("guards NestJS's resolvers too, but for the public ones", async () => {
    const engine = await indexed(box, {
      'package.json': manifest('@nestjs/common', '@nestjs/core', '@nestjs/graphql'),
      'src/app.ts': `
        import { Module, SetMetadata } from '@nestjs/common';
        import { APP_GUARD } from '@nestjs/core';
        import { Query, Resolver } from '@nestjs/graphql';

        class Members {}

        @Resolver()
        class Books {
          @Query()
          loans() {}

          @SetMetadata('isPublic', true)
          @Query()
          titles() {}
        }

        @Module({ providers: [Books, { provide: APP_GUARD, useClass: Members }] })
        export class App {}
      `,
    });
    const { items } = await engine.run('entries', { unguarded: true });
    assert.deepEqual(
      items.map(({ name }) => name),
      ['Query.titles'],
    );
  });

  it("guards NestJS's handlers of a ts-rest contract", async () => {
    const engine = await indexed(box, {
      'package.json': manifest('@nestjs/common', '@ts-rest/core', '@ts-rest/nest'),
      'src/books.ts': `
        import { Controller, UseGuards } from '@nestjs/common';
        import { initContract } from '@ts-rest/core';
        import { TsRestHandler } from '@ts-rest/nest';

        const contract = initContract().router({ lend: { method: 'POST', path: '/books/:id/loans' } });
        class Members {}

        @Controller()
        export class Books {
          @UseGuards(Members)
          @TsRestHandler(contract.lend)
          lend() {}
        }
      `,
    });
    const { items } = await engine.run('entries', {});
    assert.deepEqual(
      items.map(({ name, guards }) => [name, guards]),
      [['POST /books/{id}/loans', ['Members']]],
    );
  });

  it('may mount other applications lazily, one inside another', async () => {
    const part = (setUp) => `
      const makeApp = require('./make-app');
      module.exports = function () {
        const app = makeApp();
        ${setUp};
        return app;
      };
    `;
    const routes = await routesOf(box, {
      'package.json': manifest('express', 'express-lazy-router'),
      'make-app.js': `
        const express = require('express');
        const lazily = require('express-lazy-router').createLazyRouter();
        module.exports = () => {
          const app = express();
          app.lazyUse = (path, load) => app.use(path, lazily(() => load()));
          return app;
        };
      `,
      'main.js': part("app.lazyUse('/api', require('./api'))"),
      'api.js': part("app.lazyUse('/admin', require('./admin'))"),
      'admin.js': part("app.get('/users', (req, res) => res.end())"),
    });
    assert.deepEqual(routes, ['GET /api/admin/users']);
  });
});
