import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const DJANGO = {
  'requirements.txt': 'django\ndjangorestframework\n',
  'garden/__init__.py': '',
  'garden/settings.py': 'ROOT_URLCONF = "garden.urls"',
  'garden/models.py': `
    from django.db import models

    class Note(models.Model):
        verb = models.TextField()
  `,
  'garden/views.py': `
    from django.contrib.auth.decorators import login_required
    from django.views.decorators.http import require_POST
    from rest_framework.decorators import api_view
    from rest_framework.generics import CreateAPIView
    from rest_framework.views import APIView
    from garden.models import Note

    class Water(APIView):
        def post(self, request, bed_id):
            return [Note(verb="watered")]

    class Sow(CreateAPIView):
        def post(self, request):
            return self.create(request)

    @api_view(["GET", "DELETE"])
    def weeds(request):
        pass

    @login_required
    def list_tools(request):
        pass

    def tools(request):
        return list_tools(request)
  `,
  'templates/shed.html': `<a href="{% url 'tools' %}">Tools</a>`,
  'garden/urls.py': `
    from django.urls import path
    from garden import views

    urlpatterns = [
        path("beds/<int:bed_id>/water", views.Water.as_view()),
        path("seeds", views.Sow.as_view()),
        path("weeds", views.weeds),
        path("tools", views.tools, name="tools"),
    ]
  `,
  'web/api.js': `
    export const water = (id) => fetch(\`/beds/\${id}/water\`, { method: 'POST' });
    export const sow = () => fetch('/seeds', { method: 'POST' });
    export const pull = () => fetch('/weeds', { method: 'DELETE' });
  `,
};

const NEXT = {
  'package.json': manifest('next'),
  'pages/api/beds.js': `
    export default function beds(req, res) {
      if (req.method === 'GET') {
        res.json([]);
      } else if (req.method === 'PUT') {
        res.end();
      }
    }
  `,
  'app/api/pots/route.js': 'export function GET() {}',
  'app/api/tubs/route.js': 'export function GET() {}',
  'client.js': `
    export const save = () => fetch('/api/beds', { method: 'PUT' });
    export const load = () => Promise.all([fetch('/api/pots'), fetch('/api/tubs')]);
  `,
};

describe('a review of routes for any method', () => {
  const box = useSandbox();

  it('follows what a view of Django serves and takes', async () => {
    const { findings } = await reviewable(box, DJANGO);
    const inViews = (...edit) => findings({ 'garden/views.py': edit });
    assert.deepEqual(await inViews('post(self, request, bed_id', 'put(self, request, bed_id'), [
      'error broken-request POST /beds/{bed_id}/water @ web/api.js',
    ]);
    assert.deepEqual(await inViews(', "DELETE"', ''), ['error broken-request DELETE /weeds @ web/api.js']);
    assert.deepEqual(await inViews('def post(self, request):\n        return self.create(request)', 'pass'), []);
    assert.deepEqual(await findings({ 'garden/urls.py': ['bed_id', 'pk'] }), [
      'error broken-reference Water.post @ garden/views.py',
    ]);
  });

  it('follows a link to a view, and a view to the one that it hands over to', async () => {
    const { findings } = await reviewable(box, DJANGO);
    assert.deepEqual(await findings({ 'garden/views.py': ['def tools', '@require_POST\ndef tools'] }), [
      'error broken-request GET /tools @ templates/shed.html',
    ]);
    assert.deepEqual(await findings({ 'garden/views.py': ['@login_required\n', ''] }), [
      'error lost-guard ANY /tools @ garden/urls.py',
    ]);
  });

  it('sees a dropped field in a row that is saved elsewhere', async () => {
    const { findings } = await reviewable(box, DJANGO);
    assert.deepEqual(await findings({ 'garden/models.py': ['verb', 'action'] }), [
      'error dropped-column garden_note.verb @ garden/views.py',
    ]);
  });

  it('doubts a branch that is gone, and tells two calls of one line apart', async () => {
    const { findings } = await reviewable(box, NEXT);
    assert.deepEqual(await findings({ 'pages/api/beds.js': ['PUT', 'PATCH'] }), [
      'warning broken-request PUT /api/beds @ client.js',
    ]);
    assert.deepEqual(await findings({ 'app/api/tubs': null }), ['error broken-request GET /api/tubs @ client.js']);
  });
});
