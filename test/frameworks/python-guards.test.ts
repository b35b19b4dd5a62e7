import assert from 'node:assert/strict';
import { entriesOf, python } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

describe('the guards of Python views', () => {
  const box = useSandbox();

  it("include the base class's checks, and leave out a verb that only answers 405", async () => {
    const entries = await entriesOf(box, {
      'requirements.txt': 'flask\n',
      'app.py': python(`
        from flask import Flask, abort, session
        from flask.views import MethodView

        class Base(MethodView):
            def get(self):
                if "member" not in session:
                    abort(403)

            def post(self):
                abort(405)

        class Loans(Base):
            def get(self):
                return super().get()

        Flask(__name__).add_url_rule("/loans", view_func=Loans.as_view("loans"))
      `),
    });
    assert.deepEqual(entries, ['GET /loans → Loans.get [own check]']);
  });

  it('include a hook that is registered by a call, but not a check of the host', async () => {
    const entries = await entriesOf(box, {
      'requirements.txt': 'flask\n',
      'app.py': python(`
        import os
        from flask import Flask, abort, request

        app = Flask(__name__)

        def prefixed(path):
            if prefix := os.environ.get("DESK_PREFIX"):
                return prefix + path
            return path

        def members():
            if not request.authorization:
                abort(401)

        @app.before_request
        def validate_host():
            if request.host != "desk":
                abort(403)

        app.before_request(members)

        @app.get(prefixed("/loans"))
        def loans():
            pass
      `),
    });
    assert.deepEqual(entries, ['GET /loans → loans [members]']);
  });

  it('include a dependency that is annotated with what it injects', async () => {
    const entries = await entriesOf(box, {
      'requirements.txt': 'fastapi\n',
      'app.py': python(`
        from fastapi import Depends, FastAPI, HTTPException

        class Member:
            pass

        def with_role(role):
            def check(token):
                raise HTTPException(403)

            return check

        Staff: Member = Depends(with_role("staff"))
        app = FastAPI(dependencies=[Staff])

        @app.get("/loans")
        def loans():
            pass
      `),
    });
    assert.deepEqual(entries, ['GET /loans → loans [with_role]']);
  });

  it('leave out the login middleware where the pattern exempts the view', async () => {
    const entries = await entriesOf(box, {
      'requirements.txt': 'django\n',
      'desk/settings.py': 'MIDDLEWARE = ["django.contrib.auth.middleware.LoginRequiredMiddleware"]\n',
      'desk/urls.py': python(`
        from django.contrib.auth.decorators import login_not_required
        from django.urls import path

        def hours(request):
            pass

        def loans(request):
            pass

        urlpatterns = [path("hours/", login_not_required(hours)), path("loans/", loans)]
      `),
    });
    assert.deepEqual(entries, ['ANY /hours → hours', 'ANY /loans → loans [LoginRequiredMiddleware]']);
  });
});
