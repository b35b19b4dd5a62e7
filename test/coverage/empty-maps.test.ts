import assert from 'node:assert/strict';
import { indexed, manifest, python, routesOf } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

describe('an empty answer', () => {
  const box = useSandbox();
  const spotsOf = async (files, command) =>
    (await (await indexed(box, files)).run(command, {})).blindSpots.map(({ name }) => name);

  it('names the database library of a project in which no table is found', async () => {
    const files = { 'package.json': manifest('pg'), 'main.js': 'export const started = true;' };
    assert.deepEqual(await spotsOf(files, 'tables'), ['pg']);
    assert.deepEqual(await spotsOf({ ...files, 'schema.sql': 'create table hives (id int);' }, 'tables'), []);
  });

  it('names the build output of a package that has no source', async () => {
    const files = {
      'package.json': manifest(),
      'bin/start.js': "require('../build/server');",
      'build/server.js': 'exports.started = true;',
    };
    assert.deepEqual(await spotsOf(files, 'entries'), ['build']);
    assert.deepEqual(await spotsOf({ ...files, 'src/server.js': 'export const started = true;' }, 'entries'), []);
  });

  it('is not given for a Django app that is called vendor', async () => {
    const routes = await routesOf(box, {
      'requirements.txt': 'django',
      'manage.py': '',
      'shop/settings.py': "ROOT_URLCONF = 'shop.urls'",
      'shop/urls.py': python(`
        from django.urls import include, path

        urlpatterns = [path('vendors/', include('vendor.urls'))]
      `),
      'vendor/urls.py': python(`
        from django.urls import path

        def stalls(request):
            pass

        urlpatterns = [path('stalls', stalls)]
      `),
    });
    assert.deepEqual(routes, ['ANY /vendors/stalls']);
  });
});
