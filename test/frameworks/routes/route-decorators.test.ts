import assert from 'node:assert/strict';
import { useSandbox } from '../../tools/sandbox';
import { indexedAsWritten } from '../../tools/spellings';

const ADMIN_ONLY = `
    def admin_only(view):
        def checked(*args, **kwargs):
            if not request.user.is_admin:
                abort(403)
            return view(*args, **kwargs)
        return checked
`;

async function routesIn(box, files) {
  const engine = await indexedAsWritten(box, files);
  const { items } = await engine.run('routes', {});
  return items.map(({ name, handler, guards }) => [name, handler.replace(/.*#/, ''), ...guards].join(' '));
}

describe("a project's route decorator that registers a wrapper", () => {
  const box = useSandbox();

  it("declares no route itself where it is a router's subclass that calls its base", async () => {
    const routes = await routesIn(box, {
      'requirements.txt': 'fastapi',
      'app.py': `
    import fastapi

    class SlashRouter(fastapi.APIRouter):
        def api_route(self, path, **options):
            add_plain = super().api_route(path, **options)
            add_slashed = super().api_route(path + "/", **options)

            def decorate(view):
                add_slashed(view)
                return add_plain(view)
            return decorate

    router = SlashRouter()

    @router.get("/kilns")
    def kilns():
        return []

    app = fastapi.FastAPI()
    app.include_router(router)
    `,
    });
    assert.deepEqual(routes, ['GET /kilns kilns']);
  });

  it("gives Flask's routes to the views that it stands on", async () => {
    const routes = await routesIn(box, {
      'requirements.txt': 'flask',
      'app.py': `
    from flask import Flask, abort, request

    app = Flask(__name__)
${ADMIN_ONLY}
    def api(path, **options):
        def decorate(view):
            @app.route(path, **options)
            def wrapper(**kwargs):
                return view(**kwargs)
            return wrapper
        return decorate

    def listed(path):
        def decorate(view):
            def wrapper(**kwargs):
                return view(**kwargs)
            app.add_url_rule(path, view.__name__, wrapper)
            return view
        return decorate

    def as_json(path):
        return listed(path + ".json")

    @api("/beds", methods=["POST"])
    @admin_only
    def plant(): ...

    @as_json("/seeds")
    def seeds(): ...
  `,
    });
    assert.deepEqual(routes, ['POST /beds plant admin_only', 'GET /seeds.json seeds']);
  });

  it("takes FastAPI's dependencies from the view", async () => {
    const routes = await routesIn(box, {
      'requirements.txt': 'fastapi',
      'app.py': `
        import functools
        from fastapi import Depends, FastAPI, HTTPException

        app = FastAPI()

        def gardener(token: str):
            if not token:
                raise HTTPException(401)

        def timed_get(path):
            def decorate(view):
                @app.get(path)
                @functools.wraps(view)
                async def wrapper(**kwargs):
                    return await view(**kwargs)
                return wrapper
            return decorate

        @timed_get("/beds")
        async def beds(user=Depends(gardener)): ...
      `,
    });
    assert.deepEqual(routes, ['GET /beds beds gardener']);
  });
});
