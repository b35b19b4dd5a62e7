import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const CLIENT = `
  export const list = () => fetch('/beds/');
  export const water = () => fetch('/water/', { method: 'POST' });
`;

describe("a path's last slash", () => {
  const box = useSandbox();

  it('counts in Django, unless a redirect mends it', async () => {
    const { findings } = await reviewable(box, {
      'requirements.txt': 'django\ndjangorestframework',
      'garden/settings.py': 'ROOT_URLCONF = "garden.urls"',
      'garden/urls.py': `
        from django.urls import include, path, re_path
        from rest_framework.routers import SimpleRouter
        from rest_framework.viewsets import ReadOnlyModelViewSet

        class Beds(ReadOnlyModelViewSet):
            pass

        def water(request):
            pass

        router = SimpleRouter()
        router.register("beds", Beds)
        urlpatterns = [
            path("", include(router.urls)),
            path("water/", water),
        ]
      `,
      'client.js': CLIENT,
    });
    const urls = (old, now) => findings({ 'garden/urls.py': [old, now] });
    assert.deepEqual(await urls('SimpleRouter()', 'SimpleRouter(trailing_slash=False)'), [
      'error broken-request GET /beds @ client.js',
    ]);
    assert.deepEqual(await urls('"water/"', '"water"'), ['error broken-request ANY /water @ client.js']);
    assert.deepEqual(await urls('path("water/"', 're_path(r"^water/?$"'), []);
    assert.deepEqual(await urls('path("water/", water),', 'path("water", water),\n    path("water/", water),'), []);
    assert.deepEqual(await findings({ 'client.js': ['/water/', '/water'] }), [
      'warning broken-request ANY /water @ client.js',
    ]);
    assert.deepEqual(await findings({ 'client.js': ['/beds/', '/beds'] }), []);
  });

  it('counts in Flask where the route has none', async () => {
    const { findings } = await reviewable(box, {
      'requirements.txt': 'flask',
      'app.py': `
        from flask import Flask

        app = Flask(__name__)

        @app.post("/water/")
        def water():
            return ""
      `,
      'client.js': CLIENT,
    });
    assert.deepEqual(await findings({ 'app.py': ['"/water/"', '"/water"'] }), [
      'error broken-request POST /water @ client.js',
    ]);
    assert.deepEqual(await findings({ 'app.py': ['"/water/"', '"/water", strict_slashes=False'] }), []);
    assert.deepEqual(await findings({ 'client.js': ['/water/', '/water'] }), []);
  });
});
