import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('routes that are not settled', () => {
  const box = useSandbox();

  async function spotsOf(files: Record<string, string>) {
    const { engine } = await questionsAbout(box, { 'package.json': manifest('express', 'grouping'), ...files });
    const { blindSpots } = await engine.run('routes', {});
    return blindSpots.map(({ name, count }) => `${name} ${count}`);
  }

  it('are one blind spot for a chain of calls', async () => {
    const routes = `
      import { group } from 'grouping';

      group
        .get('/api/pots', (ctx) => {})
        .post('/api/pots', (ctx) => {})
        .delete('/api/pots/:id', (ctx) => {});
    `;
    assert.deepEqual(await spotsOf({ 'routes.ts': routes }), ['group.get 3']);
  });

  it("are said where a function makes Django's patterns and no list takes them", async () => {
    const urls = `
      from django.urls import path

      def shelf(request): ...

      def listed():
          return [path("pots/", shelf)]

      def for_plugins():
          return [path("tubs/", shelf), path("lids/", shelf)]

      urlpatterns = listed()
    `;
    const files = { 'requirements.txt': 'django', 'shop/settings.py': 'ROOT_URLCONF = "shop.urls"' };
    assert.deepEqual(await spotsOf({ ...files, 'shop/urls.py': urls }), ['path 1']);
  });

  it('do not pass for calls on an unknown router where two have one name', async () => {
    const unmounted = "require('express').Router().get('/', (req, res) => res.end());";
    assert.deepEqual(await spotsOf({ 'pots.js': unmounted, 'tubs.js': unmounted }), ['GET /{?} 1']);
  });

  it('are said where what is mounted is not known, unless a caller settles it', async () => {
    const app = `
      const express = require('express');
      const app = express();

      exports.start = (plugins) => {
        app.use('/pots', plugins.rateLimiter);
        app.use('/pots', plugins.pots.endpoints);
      };

      function mount(path, router) {
        app.use(path, router);
      }
      mount('/tubs', express.Router().get('/', (req, res) => res.end()));
    `;
    assert.deepEqual(await spotsOf({ 'app.js': app }), ['plugins.pots.endpoints 1']);
  });

  it('are suspected where there are many controllers and a single route', async () => {
    const controllers = [0, 1, 2, 3, 4, 5].map((it) => [`controllers/shelf${it}.js`, 'exports.list = () => [];']);
    const app = "require('express')().get('/health', (req, res) => res.end());";
    assert.deepEqual(await spotsOf({ ...Object.fromEntries(controllers), 'app.js': app }), ['controllers/ 6']);
  });
});
