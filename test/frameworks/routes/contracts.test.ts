import assert from 'node:assert/strict';
import { manifest, routesOf } from '../../tools/indexed';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

describe('routes that a contract names', () => {
  const box = useSandbox();

  for (const path of ['openapi.yaml', 'swagger.yml', 'docs/openapi.yaml'])
    it(`OpenAPI: ${path} stands in for a server in Go`, async () => {
      const files = {
        'main.go': 'package main\n',
        [path]: 'openapi: 3.0.3\npaths:\n  /plants/{id}:\n    get: {}\n',
      };
      assert.deepEqual(await routesOf(box, files), ['GET /plants/{id}']);
    });

  it('ts-rest: nested contracts add up their prefixes', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('@ts-rest/core', '@ts-rest/express', 'express'),
      'app.ts': `
        import { initClient, initContract } from '@ts-rest/core';
        import { createExpressEndpoints, initServer } from '@ts-rest/express';
        import express from 'express';

        const c = initContract();
        const books = c.router({ show: { method: 'GET', path: '/:id' } }, { pathPrefix: '/books' });
        const contract = c.router({ books }, { pathPrefix: '/api' });

        createExpressEndpoints(contract, initServer().router(contract, { books: { show() {} } }), express());

        export const open = () => initClient(contract, { baseUrl: '' }).books.show();
      `,
    });
    assert.deepEqual(await ask.callers('GET /api/books/{id}'), ['app.ts:11']);
  });

  it('oRPC: procedures are served by their keys', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('@orpc/server', '@orpc/client'),
      'app.ts': `
        import { createORPCClient } from '@orpc/client';
        import { os } from '@orpc/server';
        import { RPCHandler } from '@orpc/server/fetch';

        const handler = new RPCHandler({ books: { list: os.handler(() => []) } });

        export const serve = (request) => handler.handle(request, { prefix: '/rpc' });
        export const list = (link) => createORPCClient(link).books.list();
      `,
    });
    assert.deepEqual(await ask.callers('POST /rpc/books/list'), ['app.ts:8']);
  });

  it("Django Ninja: an operation's own auth stands instead of its API's", async () => {
    const ask = await questionsAbout(box, {
      'requirements.txt': 'django\ndjango-ninja',
      'site/settings.py': '',
      'site/urls.py': `
        from django.urls import path
        from ninja import NinjaAPI
        from ninja.security import django_auth

        api = NinjaAPI(auth=django_auth)

        @api.api_operation(["PUT"], "/loans/{int:id}")
        def renew(request, id): ...

        @api.get("/hours", auth=None)
        def hours(request): ...

        urlpatterns = [path("v1/", api.urls)]
      `,
    });
    assert.deepEqual(await ask.entries(), ['GET /v1/hours', 'PUT /v1/loans/{id} +django_auth']);
  });

  const SPECIFICATION = JSON.stringify({
    swagger: '2.0',
    basePath: '/v2',
    paths: { '/books': { get: {}, parameters: [] } },
  });

  it('OpenAPI: a file stands in for a back end that is not linked', async () => {
    const ask = await questionsAbout(box, { 'docs/swagger.json': SPECIFICATION, 'Books.java': 'class Books {}' });
    assert.deepEqual(await ask.entries(), ['GET /v2/books']);
  });

  it("OpenAPI: without one, it may be a third party's", async () => {
    const ask = await questionsAbout(box, { 'docs/swagger.json': SPECIFICATION, 'books.ts': 'export {};' });
    assert.deepEqual(await ask.entries(), []);
  });

  it('GraphQL: documents in scripts and in files call root fields', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('graphql'),
      'resolvers.js': 'export default { Query: { books: () => [] }, Book: { books: () => [] } };',
      'shelf.graphql': `
        # query { books }
        query Other { shelf { books { id } } }
        query Shelf { all: books(title: "Dune") { id } }
      `,
      'list.js': 'export const LIST = gql`query { ... on Query { books { ...Cover } } } ${COVER}`;',
    });
    assert.deepEqual(await ask.entries(), ['Query.books']);
    assert.deepEqual(await ask.callers('graphql:Query.books'), ['list.js:1', 'shelf.graphql:3']);
  });

  it("GraphQL: Graphene's fields are spelled in camel case", async () => {
    const ask = await questionsAbout(box, {
      'requirements.txt': 'graphene',
      'schema.py': `
        import graphene

        class LendBook(graphene.Mutation):
            def mutate(root, info): ...

        class Query(graphene.ObjectType):
            open_loans = graphene.Int()

            def resolve_open_loans(root, info): ...

        class Mutation(graphene.ObjectType):
            lend_book = LendBook.Field()
      `,
    });
    const { items } = await ask.engine.run('entries', {});
    assert.deepEqual(
      items.map(({ name, handler }) => `${name} ${handler.split('#')[1]}`),
      ['Mutation.lendBook LendBook.mutate', 'Query.openLoans Query.resolve_open_loans'],
    );
  });
});
