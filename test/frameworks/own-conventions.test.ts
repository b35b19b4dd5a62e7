import assert from 'node:assert/strict';
import { applyEdits } from '../review/reviewing';
import { indexed, manifest, python } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

const DJANGO = {
  'requirements.txt': 'django\ndjangorestframework\n',
  'manage.py': python(`
        import os

        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "library.settings.live")
  `),
  'library/__init__.py': '',
  'library/settings/__init__.py': '',
  'library/settings/live.py': 'from library.settings.base import *\n',
  'library/settings/base.py': python(`
        ROOT_URLCONF = "library.urls"
        URL_PREFIX = "desk/"
        REST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"]}
  `),
};

describe("a project's own way to set up routes", () => {
  const box = useSandbox();

  const guardsIn = async (engine) => {
    const { items } = await engine.run('entries', {});
    return Object.fromEntries(items.map(({ name, guards }) => [name, guards]));
  };
  const blindSpotsOfUnguarded = async (engine) => {
    const { blindSpots } = await engine.run('entries', { unguarded: true });
    return blindSpots.map(({ name }) => name);
  };

  it('finds the view below a decorator that adds a rule', async () => {
    const engine = await indexed(box, {
      'requirements.txt': 'flask\n',
      'api.py': python(`
        from flask import Flask

        app = Flask(__name__)

        def command(path):
            def register(view):
                app.add_url_rule(path + ".json", view_func=view, methods=["POST"])
                return view

            return register
      `),
      'loans.py': python(`
        from api import command

        @command("/lend")
        def lend():
            return {}
      `),
    });
    const { items } = await engine.run('routes', {});
    assert.deepEqual(
      items.map(({ pattern, path, line, handler }) => [pattern, `${path}:${line}`, handler]),
      [['/lend.json', 'loans.py:4', 'root:loans.py#lend']],
    );
  });

  it("reads a prefix from Django's settings, and keeps up with them", async () => {
    const engine = await indexed(box, {
      ...DJANGO,
      'library/settings/test.py': 'URL_PREFIX = "trial/"\n',
      'library/urls.py': python(`
        from django.conf import settings
        from django.urls import re_path

        def shelves(request): ...

        urlpatterns = [re_path(r"^{}shelves/$".format(settings.URL_PREFIX), shelves)]
      `),
    });
    const names = async () => Object.keys(await guardsIn(engine));
    assert.deepEqual(await names(), ['ANY /desk/shelves']);
    applyEdits(engine.project.root, { 'library/settings/base.py': ['desk/', 'counter/'] });
    assert.deepEqual(await names(), ['ANY /counter/shelves']);
    applyEdits(engine.project.root, { 'manage.py': ['settings.live', 'settings.test'] });
    assert.deepEqual(await names(), ['ANY /trial/shelves']);
  });

  it('nests view sets, and does not spread the permissions of one action over all', async () => {
    const engine = await indexed(box, {
      ...DJANGO,
      'library/urls.py': python(`
        from rest_framework.permissions import IsAdminUser
        from rest_framework.viewsets import ViewSet
        from rest_framework_extensions.routers import ExtendedSimpleRouter

        try:
            from rest_framework.decorators import detail_route
        except ImportError:
            from rest_framework.decorators import action

            def detail_route(methods):
                return action(detail=True, methods=methods)

        class Books(ViewSet):
            def get_permissions(self):
                if self.action == "destroy":
                    self.permission_classes = [IsAdminUser]
                return super().get_permissions()

            @detail_route(methods=["get"])
            def cover(self, request): ...

        class Copies(ViewSet):
            def list(self, request): ...

        router = ExtendedSimpleRouter()
        router.register("books", Books).register("copies", Copies, "copy", parents_query_lookups=["book_id"])
        urlpatterns = router.urls
      `),
    });
    assert.deepEqual(await guardsIn(engine), {
      'GET /books/{parent_lookup_book_id}/copies': ['IsAuthenticated'],
      'GET /books/{pk}/cover': ['IsAuthenticated'],
    });
    assert.deepEqual(await blindSpotsOfUnguarded(engine), ['Books.get_permissions']);
  });

  it('leaves open the page to which a hook redirects', async () => {
    const engine = await indexed(box, {
      'requirements.txt': 'flask\n',
      'app.py': python(`
        from flask import Flask, redirect, request, session, url_for

        app = Flask(__name__)

        @app.before_request
        def members():
            if "user" not in session and request.endpoint != "login":
                return redirect(url_for("login"))

        @app.get("/login")
        def login(): ...

        @app.get("/loans")
        def loans(): ...
      `),
    });
    assert.deepEqual(await guardsIn(engine), { 'GET /loans': ['members'], 'GET /login': [] });
    assert.deepEqual(await blindSpotsOfUnguarded(engine), []);
  });

  it('counts a guard that a variable turns on only once that is configured', async () => {
    const files = {
      'package.json': manifest('express'),
      'app.js': `
        const app = require('express')();

        function needsKey(req, res, next) {
          if (!process.env.DESK_MODE) return next();
          if (!req.headers.key) return res.status(401).end();
          next();
        }

        app.get('/loans', needsKey, () => {});
      `,
    };
    const engine = await indexed(box, files);
    assert.deepEqual(await guardsIn(engine), { 'GET /loans': [] });
    applyEdits(engine.project.root, { 'ai-context.yaml': 'env:\n  DESK_MODE: closed\n' });
    assert.deepEqual(await guardsIn(engine), { 'GET /loans': ['needsKey'] });
  });

  it('tells a handler from the error handler after it, and from the function that sets it up', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('express'),
      'app.js': `
        const express = require('express');

        function members(req, res, next) {
          if (!req.user) return res.status(401).end();
          next();
        }
        function listLoans(req, res) {}
        function report(error, req, res, next) {}

        function setUp(app, guard) {
          app.get('/loans', guard, listLoans, report);
          app.get(/^\\/hours(?:$|\\/(.*))/, (req, res) => {});
          app.get('/fines', (req, res) => res.status(403).end());
        }

        setUp(express(), members);
      `,
    });
    const { items } = await engine.run('entries', {});
    const shown = items.map(({ name, handler, guards }) => [name, /#(\w+)$/.exec(handler)?.[1], guards]);
    assert.deepEqual(shown.slice(1), [
      ['GET /hours', undefined, []],
      ['GET /loans', 'listLoans', ['guard']],
    ]);
  });

  it('leads a view set to the model of the serializer that it picks', async () => {
    const engine = await indexed(box, {
      ...DJANGO,
      'library/models.py': python(`
        from django.db import models

        class Book(models.Model):
            title = models.TextField()
      `),
      'library/urls.py': python(`
        from rest_framework import routers, serializers, viewsets
        from .models import Book

        class BookSerializer(serializers.ModelSerializer):
            class Meta:
                model = Book

        class Books(viewsets.ModelViewSet):
            def get_serializer_class(self):
                return BookSerializer

        router = routers.SimpleRouter()
        router.register("books", Books)
        urlpatterns = router.urls
      `),
    });
    const { items } = await engine.run('trace', { target: 'POST /books' });
    assert.deepEqual(
      items.map(({ access, steps }) => [access, steps.at(-1).name]),
      [['write', 'library_book']],
    );
  });

  it('doubts an empty list of routes beside a folder of controllers', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('some-web-framework'),
      'src/controller/books.js': 'exports.indexAction = () => [];',
      'src/controller/loans.js': 'exports.indexAction = () => [];',
    });
    const { complete, blindSpots } = await engine.run('routes', {});
    assert.deepEqual([complete, blindSpots.map(({ name }) => name)], [false, ['src/controller/']]);
  });

  it('does not take a plugin for the handlers that are written in it', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('fastify'),
      'app.js': `
        const app = require('fastify')();

        app.register(require('./loans'), { prefix: '/loans' });
      `,
      'loans.js': `
        module.exports = async function loans(app) {
          async function renew() {}

          app.get('/', async () => []);
          app.put('/', renew);
          app.route({ method: 'POST', url: '/', handler: async () => ({}) });
        };
      `,
    });
    const { items } = await engine.run('routes', {});
    const lines = [];
    for (const { handler } of items) lines.push((await engine.index()).symbol(handler).line);
    assert.deepEqual(lines, [5, 7, 3]);
  });

  it('lists the servers of ws', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('ws'),
      'sockets.js': `
        import WebSocket, { WebSocketServer } from 'ws';

        const desk = new WebSocketServer({ port: 8080, path: '/desk', verifyClient: ({ req }) => Boolean(req.user) });
        desk.on('connection', () => {});

        const news = new WebSocket.Server({ port: 8081 });
        news.on('connection', () => {});
      `,
    });
    assert.deepEqual(await guardsIn(engine), { 'WS /*': [], 'WS /desk': ['verifyClient'] });
  });
});
