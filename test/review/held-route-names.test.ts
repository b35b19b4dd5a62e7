import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const DJANGO = {
  'requirements.txt': 'django\n',
  'shop/__init__.py': '',
  'shop/settings.py': "ROOT_URLCONF = 'shop.root'\nLOGIN_URL = 'shop:enter'\nKILN_URL = 'enter'\n",
  'shop/root.py': `
    from django.urls import include, path

    urlpatterns = [path('shop/', include('shop.urls'))]
  `,
  'shop/urls.py': `
    from django.urls import path

    from . import views

    app_name = 'shop'
    urlpatterns = [
        path('', views.shelf, name='shelf'),
        path('door/', views.door, name='enter'),
    ]
  `,
  'shop/views.py': `
    from .models import Pot

    def door(request): ...

    def shelf(request):
        return Pot.objects.fired()
  `,
  'shop/models.py': `
    from django.db import models

    class PotQuerySet(models.QuerySet):
        def fired(self):
            return self.filter(cone__gt=0)

    class PotManager(models.Manager.from_queryset(PotQuerySet)):
        pass

    class Pot(models.Model):
        cone = models.IntegerField()
        objects = PotManager()
  `,
};

describe("a route's name that a setting holds", () => {
  const box = useSandbox();

  it('must follow a rename in Django', async () => {
    const { findings } = await reviewable(box, DJANGO);
    assert.deepEqual(await findings({ 'shop/urls.py': ['enter', 'login'] }), [
      'error broken-reference shop:enter @ shop/settings.py',
    ]);
    assert.deepEqual(
      await findings({ 'shop/urls.py': ['enter', 'login'], 'shop/settings.py': ['shop:enter', 'shop:login'] }),
      [],
    );
  });

  it('must follow one in Flask', async () => {
    const { findings } = await reviewable(box, {
      'requirements.txt': 'flask\nflask-login\n',
      'app.py': `
        from flask import Blueprint, Flask
        from flask_login import LoginManager

        login = LoginManager()
        login.login_view = 'doors.enter'
        doors = Blueprint('doors', __name__)

        @doors.route('/door')
        def enter():
            return ''

        app = Flask(__name__)
        app.register_blueprint(doors)
      `,
    });
    assert.deepEqual(await findings({ 'app.py': ['def enter', 'def sign_in'] }), [
      'error broken-reference doors.enter @ app.py',
    ]);
  });
});

describe("a route's name in FastAPI", () => {
  const box = useSandbox();

  it('is that of its function, unless it is given one', async () => {
    const { findings } = await reviewable(box, {
      'requirements.txt': 'fastapi\njinja2\n',
      'main.py': `
        from fastapi import FastAPI, Request

        app = FastAPI()

        @app.get('/pots/{id}')
        def show_pot(id: int):
            return {}

        @app.get('/kilns', name='kilns')
        def list_kilns(request: Request):
            return request.url_for('show_pot', id=1)
      `,
      'templates/menu.html': `<a href="{{ url_for('kilns') }}">Kilns</a>\n`,
    });
    assert.deepEqual(await findings({ 'main.py': ['def show_pot', 'def read_pot'] }), [
      'error broken-request GET /pots/{id} @ main.py',
    ]);
    assert.deepEqual(await findings({ 'main.py': ["name='kilns'", "name='ovens'"] }), [
      'error broken-request GET /kilns @ templates/menu.html',
    ]);
    assert.deepEqual(await findings({ 'main.py': ['def list_kilns', 'def all_kilns'] }), []);
  });
});

describe('a manager that extends one made from a query set', () => {
  const box = useSandbox();

  it("has that query set's methods", async () => {
    const { engine, findings } = await reviewable(box, DJANGO);
    const { items } = await engine.run('callers', { target: 'PotQuerySet.fired' });
    assert.deepEqual(
      items.map(({ path, certainty }) => `${path} ${certainty}`),
      ['shop/views.py static'],
    );
    const traced = await engine.run('trace', { target: 'ANY /shop' });
    assert.ok(traced.items.some(({ steps }) => steps.at(-1).name === 'shop_pot'));
    assert.deepEqual(await findings({ 'shop/models.py': ['fired', 'baked'] }), [
      'error broken-reference fired @ shop/views.py',
    ]);
  });
});
