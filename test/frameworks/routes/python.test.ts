import assert from 'node:assert/strict';
import { routesOf } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe('routes in Python', () => {
  const box = useSandbox();

  it('FastAPI: settings, subclasses and mounts', async () => {
    const routes = await routesOf(box, {
      'main.py': `
from fastapi import APIRouter, FastAPI
class Settings:
    PREFIX: str = "/api"
class Guarded(APIRouter):
    def __init__(self, prefix="", **options):
        super().__init__(prefix="/admin" + prefix, **options)
users = Guarded(prefix="/users")
@users.get("/{name:path}")
def show(name): ...
inner = FastAPI()
inner.add_api_route("/ping", show, methods=["POST"])
def create():
    app = FastAPI()
    app.include_router(users, prefix=Settings().PREFIX)
    app.mount("/inner", inner)
    return app
app = create()
`,
    });
    assert.deepEqual(routes, ['GET /api/admin/users/{name*}', 'POST /inner/ping']);
  });

  it("Flask: a blueprint's prefix is replaced, and class views have their verbs", async () => {
    const routes = await routesOf(box, {
      'app.py': `
from flask import Blueprint, Flask
from flask.views import MethodView
from flask_restful import Api, Resource
app = Flask(__name__)
posts = Blueprint("posts", __name__, url_prefix="/old")
@posts.route("/<int:id>", methods=["GET", "PUT"])
def post(id): ...
class Tags(MethodView):
    def delete(self): ...
class Votes(Resource):
    def post(self): ...
app.register_blueprint(posts, url_prefix="/posts")
app.add_url_rule("/tags", view_func=Tags.as_view("tags"))
Api(app, prefix="/api").add_resource(Votes, "/votes")
`,
    });
    assert.deepEqual(routes, ['DELETE /tags', 'GET /posts/{id}', 'POST /api/votes', 'PUT /posts/{id}']);
  });

  it("Django: includes, regular expressions and the REST framework's routers", async () => {
    const routes = await routesOf(box, {
      'site/__init__.py': '',
      'site/settings.py': 'ROOT_URLCONF = "site.urls"',
      'site/urls.py': `
from django.urls import include, path, re_path
def year(request): ...
urlpatterns = [path("api/", include("site.api")), re_path(r"^archive/(?P<year>[0-9]{4})/$", year)]
`,
      'site/api.py': `
from rest_framework import routers, viewsets
from rest_framework.decorators import action
class Books(viewsets.ReadOnlyModelViewSet):
    lookup_field = "isbn"
    @action(detail=True, methods=["post"], url_path="lend-out")
    def lend(self, request): ...
router = routers.SimpleRouter()
router.register(r"books", Books)
urlpatterns = []
urlpatterns += router.urls
`,
    });
    assert.deepEqual(routes, [
      'ANY /archive/{year}',
      'GET /api/books',
      'GET /api/books/{isbn}',
      'POST /api/books/{isbn}/lend-out',
    ]);
  });
});
