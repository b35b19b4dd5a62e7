import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const EXPRESS = {
  'package.json': manifest('express'),
  'server.js': `
    const app = require('express')();

    const allow = (right) => (req, res, next) => (req.user.rights.includes(right) ? next() : res.sendStatus(403));

    app.get('/api/kilns', (req, res) => res.json([]));
    app.post('/setup', allow('kiln:edit'), (req, res) => res.json({}));
    app.get('*', (req, res) => res.sendFile('index.html'));
  `,
  'web/kilns.js': `
    export const listKilns = () => fetch('/api/kilns');
    export const setUp = () => fetch('/setup', { method: 'POST' });
  `,
};

const DJANGO = {
  'requirements.txt': 'django\n',
  'studio/__init__.py': '',
  'studio/settings.py': "ROOT_URLCONF = 'studio.urls'\n",
  'studio/views.py': `
    from django.shortcuts import redirect

    def kilns(request):
        pass

    def home(request):
        return redirect('kiln_list')
  `,
  'studio/urls.py': `
    from django.urls import include, path

    from . import views

    urlpatterns = [
        path('', views.home, name='home'),
        path('kilns/', views.kilns, name='kiln_list'),
        path('accounts/', include('allauth.urls')),
    ]
  `,
  'studio/templates/base.html': `
    <a href="{% url 'home' %}">Home</a> <a href="{% url 'kiln_list' %}">Kilns</a>
  `,
};

describe('review: a call that is edited', () => {
  const box = useSandbox();

  it('is broken where it now reaches nothing, or only the page that answers every path', async () => {
    const { findings } = await reviewable(box, EXPRESS);
    assert.deepEqual(await findings({ 'web/kilns.js': ['/api/kilns', '/api/ovens'] }), [
      'error broken-request GET /api/ovens @ web/kilns.js',
    ]);
    assert.deepEqual(await findings({ 'web/kilns.js': ['/setup', '/setups'] }), [
      'error broken-request POST /setups @ web/kilns.js',
    ]);
  });

  it('is sound where its route follows, or it now goes to another host', async () => {
    const { findings } = await reviewable(box, EXPRESS);
    const moved = ['/api/kilns', '/api/ovens'];
    assert.deepEqual(await findings({ 'web/kilns.js': moved, 'server.js': moved }), [
      'warning removed-entry GET /api/kilns @ server.js',
    ]);
    assert.deepEqual(await findings({ 'web/kilns.js': ['/api/kilns', 'https://kilns.net/api/kilns'] }), []);
  });

  it('is broken where it names no route of Django, unless a library may have that name', async () => {
    const { findings } = await reviewable(box, DJANGO);
    assert.deepEqual(await findings({ 'studio/templates/base.html': ['kiln_list', 'kiln_index'] }), [
      'error broken-request kiln_index @ studio/templates/base.html',
    ]);
    assert.deepEqual(await findings({ 'studio/views.py': ['kiln_list', 'account_login'] }), [
      'warning broken-request account_login @ studio/views.py',
    ]);
  });
});

describe('review: the argument of a guard', () => {
  const box = useSandbox();

  it('is weaker where the right to write becomes the right to read', async () => {
    const { findings } = await reviewable(box, EXPRESS);
    assert.deepEqual(await findings({ 'server.js': ['kiln:edit', 'kiln:read'] }), [
      'error lost-guard POST /setup @ server.js',
    ]);
    assert.deepEqual(await findings({ 'server.js': ['kiln:edit', 'glaze:read'] }), [
      'warning lost-guard POST /setup @ server.js',
    ]);
  });

  it('is sound where middleware puts a leading parameter before it, and doubtful where it led to the root', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('next'),
      'app/[variant]/kilns/page.tsx': 'export default () => <main />;',
      'app/page.tsx': `
        import Link from 'next/link';

        export default () => <Link href="/">Go</Link>;
      `,
    });
    assert.deepEqual(await findings({ 'app/page.tsx': ['"/"', '"/kilns"'] }), []);
    assert.deepEqual(await findings({ 'app/page.tsx': ['"/"', '"/ovens"'] }), [
      'warning broken-request /ovens @ app/page.tsx',
    ]);
  });
});
