import assert from 'node:assert/strict';
import { reviewable } from '../review/reviewing';
import { dedented } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

async function routesOf({ engine }) {
  const { items } = await engine.run('routes', {});
  return items.map(({ name, guards }) => [name, ...guards].join(' '));
}

const fastapi = (setUp) => ({
  'requirements.txt': 'fastapi',
  'app.py':
    dedented(`
      from fastapi import APIRouter, FastAPI
      from fastapi.responses import JSONResponse
      from starlette.middleware.base import BaseHTTPMiddleware

      app = FastAPI()
      beds = APIRouter()

      @beds.get("/beds")
      def list_beds(): ...

      app.include_router(beds)
    `) + `\n${dedented(setUp)}`,
});

describe("FastAPI's middleware", () => {
  const box = useSandbox();

  it('guards every route as a function', async () => {
    const app = await reviewable(
      box,
      fastapi(`
        @app.middleware("http")
        async def signed_in(request, call_next):
            if not request.headers.get("authorization"):
                return JSONResponse({}, status_code=401)
            return await call_next(request)
      `),
    );
    assert.deepEqual(await routesOf(app), ['GET /beds signed_in']);
  });

  it('guards the paths that a class picks, and is missed when it goes', async () => {
    const app = await reviewable(
      box,
      fastapi(`
        class Gate(BaseHTTPMiddleware):
            async def dispatch(self, request, call_next):
                if request.url.path != "/health" and not request.headers.get("authorization"):
                    return JSONResponse({}, status_code=401)
                return await call_next(request)

        app.add_middleware(Gate)
      `),
    );
    assert.deepEqual(await routesOf(app), ['GET /beds Gate']);
    assert.deepEqual(await app.findings({ 'app.py': ['app.add_middleware(Gate)', ''] }), [
      'error lost-guard GET /beds @ app.py',
    ]);
  });

  it("does not hand an application's dependencies to one that is mounted on it", async () => {
    const app = await reviewable(box, {
      'requirements.txt': 'fastapi',
      'app.py': `
        from fastapi import Depends, FastAPI, HTTPException

        def gardener(token: str):
            if not token:
                raise HTTPException(401)

        app = FastAPI(dependencies=[Depends(gardener)])
        shop = FastAPI()

        @shop.get("/seeds")
        def seeds(): ...

        app.mount("/shop", shop)
      `,
    });
    assert.deepEqual(await routesOf(app), ['GET /shop/seeds']);
  });
});

describe('the guards of views', () => {
  const box = useSandbox();

  it("include a blueprint's hook for the whole of Flask, and a wrapper around a class", async () => {
    const app = await reviewable(box, {
      'requirements.txt': 'flask\nflask-login',
      'app.py': `
        from flask import Blueprint, Flask, redirect, session, url_for
        from flask.views import MethodView
        from flask_login import fresh_login_required

        app = Flask(__name__)
        auth = Blueprint("auth", __name__)

        @auth.before_app_request
        def signed_in():
            if "user" not in session:
                return redirect(url_for("auth.login"))

        @auth.get("/login")
        def login(): ...

        class Beds(MethodView):
            def post(self): ...

        app.add_url_rule("/beds", view_func=fresh_login_required(Beds.as_view("beds")))
        app.register_blueprint(auth)
      `,
    });
    assert.deepEqual(await routesOf(app), ['POST /beds signed_in fresh_login_required', 'GET /login']);
  });

  it('leave a list open whose only permission is about an object', async () => {
    const app = await reviewable(box, {
      'requirements.txt': 'django\ndjangorestframework',
      'settings.py': 'ROOT_URLCONF = "urls"',
      'urls.py': `
        from django.urls import path
        from rest_framework.permissions import BasePermission
        from rest_framework.viewsets import ModelViewSet

        class IsOwner(BasePermission):
            def has_object_permission(self, request, view, bed):
                return bed.owner == request.user

        class Beds(ModelViewSet):
            permission_classes = [IsOwner]

        urlpatterns = [
            path("beds", Beds.as_view({"get": "list"})),
            path("beds/<pk>", Beds.as_view({"get": "retrieve"})),
        ]
      `,
    });
    assert.deepEqual(await routesOf(app), ['GET /beds', 'GET /beds/{pk} IsOwner']);
  });

  it("give way to the permissions that Django's as_view is given", async () => {
    const app = await reviewable(box, {
      'requirements.txt': 'django\ndjangorestframework',
      'settings.py': 'ROOT_URLCONF = "urls"',
      'urls.py': `
        from django.urls import path
        from rest_framework.permissions import AllowAny, IsAuthenticated
        from rest_framework.views import APIView

        class Beds(APIView):
            permission_classes = [IsAuthenticated]

            def get(self, request): ...

        urlpatterns = [
            path("beds", Beds.as_view()),
            path("public/beds", Beds.as_view(permission_classes=[AllowAny])),
        ]
      `,
    });
    assert.deepEqual(await routesOf(app), ['ANY /beds IsAuthenticated', 'ANY /public/beds']);
  });
});
