import assert from 'node:assert/strict';
import { indexed, manifest, routesOf } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe('what handles a route or shows a screen', () => {
  const box = useSandbox();

  it('a pages/api handler serves the methods that it tests for, if it refuses the rest', async () => {
    const routes = await routesOf(box, {
      'package.json': manifest('next', 'guard'),
      'pages/api/notes.ts': `export default function notes(req, res) { const { method } = req;
        switch (method) { case 'GET': res.json([]); break; case 'PUT': res.end(); break; default: res.status(405).end(); } }`,
      'pages/api/send.ts': `import guard from 'guard';
        export default guard((req, res) => { if (req.method !== 'POST') return res.status(405).end(); });`,
      'pages/api/open.ts': `export default (req, res) => { if (req.method === 'POST') res.end(); else res.json(1); };`,
    });
    assert.deepEqual(routes, ['ANY /api/open', 'GET /api/notes', 'POST /api/send', 'PUT /api/notes']);
  });

  it('pages of Nuxt and SvelteKit are screens', async () => {
    const page = (up) => `<script>import { price } from '${up}price'; price();</script>`;
    const engine = await indexed(box, {
      'price.js': 'export function price() {}',
      'shop/package.json': manifest('nuxt'),
      'shop/app/pages/index.vue': page('../../../'),
      'shop/app/pages/items/[id].vue': page('../../../../'),
      'kit/package.json': manifest('@sveltejs/kit'),
      'kit/src/routes/(help)/docs/[...rest]/+page.svelte': page('../../../../../../'),
      'kit/pages/other.vue': page('../../'),
    });
    const { screens } = await engine.run('impact', { target: 'price.js#price' });
    assert.deepEqual(screens.map(({ name }) => name).sort(), ['/', '/docs/{rest*}', '/items/{id}']);
  });

  it("Django's class views lead to their tables, and a GET to none of their writes", async () => {
    const engine = await indexed(box, {
      'requirements.txt': 'django\ndjangorestframework\n',
      'notes/settings.py': 'ROOT_URLCONF = "notes.urls"\n',
      'notes/models.py': 'from django.db import models\nclass Note(models.Model):\n    text = models.TextField()\n',
      'notes/urls.py': `from django.urls import path
from rest_framework import routers, serializers, views, viewsets
from .models import Note
class Shape(serializers.ModelSerializer):
    class Meta:
        model = Note
class Drafts(views.APIView):
    def get(self, request): return Note.objects.all()
    def post(self, request): Shape(data=request.data).save()
class Notes(viewsets.ModelViewSet):
    queryset = Note.objects.all()
router = routers.SimpleRouter()
router.register("notes", Notes)
urlpatterns = [path("drafts", Drafts.as_view())] + router.urls
`,
      'client.js': `export const list = () => fetch('/drafts');
export const add = () => fetch('/drafts', { method: 'POST' });`,
    });
    const { items } = await engine.run('trace', { target: 'table:notes_note' });
    const writes = items.filter(({ access }) => access === 'write');
    assert.deepEqual(
      writes
        .map(({ steps }) =>
          steps
            .slice(0, -1)
            .map(({ name }) => name)
            .join(' > '),
        )
        .sort(),
      [
        'DELETE /notes/{pk} > Notes',
        'PATCH /notes/{pk} > Notes',
        'POST /notes > Notes',
        'PUT /notes/{pk} > Notes',
        'add > ANY /drafts > post',
      ],
    );
    assert.ok(items.some(({ access, steps }) => access === 'read' && steps[0].name === 'GET /notes'));
  });

  it('Vue.axios sends requests, and an unknown part is not taken for the literal of a route without a method', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('express', 'vue'),
      'server.js': `const app = require('express')(); app.all('/notes/feed', () => {}); app.get('/notes/:id', () => {});`,
      'client.js': `import Vue from 'vue';
export const one = (id) => Vue.axios.get('notes/' + id);
export const drop = (id) => Vue.axios.delete('notes/' + id);`,
    });
    const { items } = await engine.run('requests', {});
    assert.deepEqual(
      items.map(({ method, routes }) => `${method} ${routes.length}`),
      ['GET 1', 'DELETE 0'],
    );
  });

  it("a call on Flask's current user counts as unresolved", async () => {
    const engine = await indexed(box, {
      'app.py':
        'from flask_login import current_user\nclass User:\n    def greet(self): pass\ndef home(): current_user.greet()\n',
    });
    assert.match(JSON.stringify((await engine.run('callers', { target: 'User.greet' })).unresolved), /"line":4/);
  });

  it("what Express's `use` is given is a route, if it answers and has no next step", async () => {
    const routes = await routesOf(box, {
      'package.json': manifest('express'),
      'app.js': `
        import express from 'express';

        const app = express();
        app.use('/health', (request, response) => response.send('well'));
        app.use('/notes', (request, response, next) => (request.user ? next() : response.sendStatus(401)));
        app.use('/api', (request, response) => response.status(404).json({}));
      `,
    });
    assert.deepEqual(routes, ['ANY /health']);
  });
});
