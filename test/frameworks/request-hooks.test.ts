import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

/** In each, `count` runs around the requests for `/shed/tools` alone. */
const APPLICATIONS = {
  "Express's middleware above a router": {
    'package.json': manifest('express'),
    'shed.js': "module.exports = require('express').Router().get('/tools', () => {});",
    'app.js': `
      const app = require('express')();

      function count() {}

      app.use('/shed', (req, res, next) => next(count()));
      app.use('/shed', require('./shed'));
      app.get('/beds', () => {});
    `,
  },
  "Fastify's hook": {
    'package.json': manifest('fastify'),
    'app.js': `
      const app = require('fastify')();

      function count() {}

      app.addHook('onResponse', count);
      app.get('/shed/tools', () => {});
    `,
  },
  "NestJS's global interceptor": {
    'package.json': manifest('@nestjs/common', '@nestjs/core'),
    'app.ts': `
      import { Controller, Get } from '@nestjs/common';
      import { APP_INTERCEPTOR } from '@nestjs/core';

      function count() {}

      class Counting {
        intercept() {
          count();
        }
      }

      @Controller('shed')
      class Shed {
        @Get('tools')
        tools() {}
      }

      export const providers = [{ provide: APP_INTERCEPTOR, useClass: Counting }];
    `,
  },
  "Next.js's middleware": {
    'package.json': manifest('next'),
    'app/shed/tools/route.ts': 'export function GET() {}',
    'middleware.ts': `
      function count() {}

      export function middleware() {
        count();
      }
    `,
  },
  "the dependency of FastAPI's router": {
    'requirements.txt': 'fastapi',
    'app.py': `
      from fastapi import APIRouter, Depends, FastAPI

      def count(): pass

      app = FastAPI()
      shed = APIRouter(dependencies=[Depends(count)])

      @shed.get("/shed/tools")
      def tools(): pass

      @app.get("/beds")
      def beds(): pass

      app.include_router(shed)
    `,
  },
  "the error handler of Flask's blueprint": {
    'requirements.txt': 'flask',
    'app.py': `
      from flask import Blueprint, Flask

      app = Flask(__name__)
      shed = Blueprint("shed", __name__, url_prefix="/shed")

      @shed.errorhandler(404)
      def count(error): pass

      @shed.get("/tools")
      def tools(): pass

      @app.get("/beds")
      def beds(): pass

      app.register_blueprint(shed)
    `,
  },
  "REST framework's permission": {
    'requirements.txt': 'django\ndjangorestframework',
    'garden/settings.py': 'ROOT_URLCONF = "garden.urls"',
    'garden/urls.py': `
      from django.urls import path
      from rest_framework import generics, permissions

      def count(): pass

      class IsGardener(permissions.BasePermission):
          def has_permission(self, request, view):
              return count()

      class Tools(generics.ListAPIView):
          permission_classes = [IsGardener]

      class Beds(generics.ListAPIView):
          pass

      urlpatterns = [path("shed/tools/", Tools.as_view()), path("beds/", Beds.as_view())]
    `,
  },
  'a serializer inside another': {
    'requirements.txt': 'django\ndjangorestframework',
    'garden/settings.py': 'ROOT_URLCONF = "garden.urls"',
    'garden/urls.py': `
      from django.urls import path
      from rest_framework import generics, serializers

      def count(): pass

      class Blade(serializers.Serializer):
          def get_nicks(self, blade):
              return count()

      class Tool(serializers.Serializer):
          blade = Blade()

      class Tools(generics.ListAPIView):
          serializer_class = Tool

      urlpatterns = [path("shed/tools/", Tools.as_view())]
    `,
  },
  "Django's middleware": {
    'requirements.txt': 'django',
    'garden/settings.py': `
      ROOT_URLCONF = "garden.urls"
      MIDDLEWARE = ["garden.counting.Counting"]
    `,
    'garden/counting.py': `
      def count(): pass

      class Counting:
          def process_response(self, request, response):
              count()
    `,
    'garden/urls.py': `
      from django.urls import path

      def tools(request): pass

      urlpatterns = [path("shed/tools/", tools)]
    `,
  },
};

describe('the impact of code that runs around requests', () => {
  const box = useSandbox();

  for (const [name, files] of Object.entries(APPLICATIONS))
    it(`reaches the routes behind ${name}`, async () => {
      const { engine } = await questionsAbout(box, files);
      const { entries } = await engine.run('impact', { target: 'count' });
      assert.deepEqual(
        entries.map((it) => it.name.replace(/^\w+ /, '')),
        ['/shed/tools'],
      );
    });

  it('is incomplete where it ends at what an unknown library registers', async () => {
    const { engine } = await questionsAbout(box, {
      'plugin.py': `
        from greenhouse import hooks

        def count(): pass

        @hooks.register("opening")
        def on_opening():
            count()
      `,
    });
    const { blindSpots } = await engine.run('impact', { target: 'count' });
    assert.match(blindSpots[0].message, /A library may call on_opening/);
  });

  it('is incomplete where it ends at a function that a setting names, or that a library was given', async () => {
    const { engine } = await questionsAbout(box, {
      'settings.py': 'ON_ERROR = "garden.errors.report"',
      'garden/errors.py': `
        def count(): pass

        def report():
            count()
      `,
      'plugins/dusk.js': `
        function lock() {}

        export default definePlugin((app) => app.hook('close', () => lock()));
      `,
      'sockets.js': `
        import { Server } from 'socket.io';

        function greet() {}

        const io = new Server();
        io.use((socket, next) => next(greet()));
      `,
    });
    const spotsOf = async (target) => (await engine.run('impact', { target })).blindSpots.map(({ path }) => path);
    assert.deepEqual(await spotsOf('count'), ['settings.py']);
    assert.deepEqual(await spotsOf('lock'), ['plugins/dusk.js']);
    assert.deepEqual(await spotsOf('greet'), ['sockets.js']);
  });
});
