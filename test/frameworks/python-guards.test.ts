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
