import assert from 'node:assert/strict';
import { reviewable } from '../review/reviewing';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const DJANGO = {
  'requirements.txt': 'django\n',
  'studio/__init__.py': '',
  'studio/settings.py': "ROOT_URLCONF = 'studio.urls'\n",
  'studio/views.py': `
    from django.core.exceptions import PermissionDenied
    from django.http import HttpResponse, HttpResponseForbidden
    from django.views import View

    class Ledger(View):
        def get(self, request):
            if not request.user.is_staff:
                return HttpResponseForbidden()
            return HttpResponse('ledger')

    class Kilns(View):
        def get(self, request):
            return HttpResponse('kilns')

        def post(self, request):
            if not request.user.is_superuser:
                raise PermissionDenied()
            return HttpResponse('fired')
  `,
  'studio/urls.py': `
    from django.urls import path

    from . import views

    urlpatterns = [
        path('ledger/', views.Ledger.as_view()),
        path('kilns/', views.Kilns.as_view()),
    ]
  `,
};

describe("checks in the methods of Django's class views", () => {
  const box = useSandbox();

  it('guard the route where each method makes one', async () => {
    const { entries } = await questionsAbout(box, DJANGO);
    assert.deepEqual(await entries(), ['ANY /kilns', 'ANY /ledger +own check']);
  });

  it('are held to by a review, also beside a method that is open', async () => {
    const { findings } = await reviewable(box, DJANGO);
    const check = '        if not request.user.is_superuser:\n            raise PermissionDenied()\n';
    assert.deepEqual(await findings({ 'studio/views.py': [check, ''] }), [
      'error lost-guard ANY /kilns @ studio/urls.py',
    ]);
  });
});

describe('Flask', () => {
  const box = useSandbox();

  it('is guarded by a decorator that goes on only for the owner of a token', async () => {
    const { entries } = await questionsAbout(box, {
      'requirements.txt': 'flask\nflask-restful\n',
      'app.py': `
        from flask import Flask, request
        from flask_restful import Api, Resource

        app = Flask(__name__)
        api = Api(app)

        def with_potter(func):
            def wrapper(*args):
                potter = Potter.verify_auth_token(request.form.get('token'))
                if not potter:
                    return 'False'
                return func(*args)
            return wrapper

        @api.resource('/kilns')
        class Kilns(Resource):
            def get(self):
                return []

            @with_potter
            def post(self):
                return {}
      `,
    });
    assert.deepEqual(await entries(), ['GET /kilns', 'POST /kilns +with_potter']);
  });
});
