import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a change to Django code that works through helpers', () => {
  const box = useSandbox();
  const urls = (view) => `
      from django.urls import path
      from . import views

      urlpatterns = [path("", views.${view}, name="index")]
    `;
  const FILES = {
    'requirements.txt': 'django\ncelery',
    'settings.py': 'ROOT_URLCONF = "urls"',
    'urls.py': `
      from django.urls import include, path

      urlpatterns = [
          path("bees/", include(("bees.urls", "bees"))),
          path("honey/", include(("honey.urls", "honey"))),
          path("wax/", include(("wax.urls", "wax"))),
      ]
    `,
    'bees/urls.py': urls('inspect'),
    'honey/urls.py': urls('jars'),
    'wax/urls.py': urls('candles'),
    'honey/views.py': `
      from django.shortcuts import redirect


      def jars(request):
          return redirect("bees:index")
    `,
    'wax/views.py': `
      def candles(request):
          pass
    `,
    'bees/models.py': `
      from django.db import models


      class HiveQuerySet(models.QuerySet):
          pass


      class Hive(models.Model):
          objects = HiveQuerySet.as_manager()

          def open_lid(self):
              pass
    `,
    'bees/forms.py': `
      from django import forms


      class VisitForm(forms.Form):
          note = forms.CharField()
          smoked = forms.BooleanField()

          def focus(self):
              self.fields["note"].widget.attrs["autofocus"] = True
    `,
    'bees/access.py': `
      from functools import wraps
      from django.core.exceptions import PermissionDenied
      from .models import Hive


      def keepers_only(work):
          @wraps(work)
          def checked(user, *args):
              if not user.is_staff:
                  raise PermissionDenied()
              return work(user, *args)

          return checked


      def visible_hive(pk, request=None, locked=False):
          if not request.user.is_authenticated:
              raise PermissionDenied()
          hives = Hive.objects
          if locked:
              hives = hives.select_for_update()
          return hives.get(pk=pk)
    `,
    'bees/tasks.py': `
      from celery import shared_task
      from .access import keepers_only


      @shared_task
      def weigh(pk):
          pass


      @keepers_only
      def log_visit(user, smoked):
          pass
    `,
    'bees/views.py': `
      from .access import visible_hive
      from .forms import VisitForm
      from .tasks import log_visit, weigh


      def inspect(request):
          hive = visible_hive(1, request=request)
          hive.open_lid()
          weigh.delay(1)
          keep(request.user, VisitForm(request.POST).cleaned_data)


      def keep(user, form_data):
          log_visit(user, form_data["smoked"])
    `,
  };

  it('is found through a manager in a variable, a namespace and handed data', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'bees/models.py': ['open_lid', 'lift_lid'] }), [
      'error broken-reference open_lid @ bees/views.py',
    ]);
    assert.deepEqual(await findings({ 'bees/urls.py': ['"index"', '"home"'] }), [
      'error broken-request ANY /bees @ honey/views.py',
    ]);
    assert.deepEqual(await findings({ 'bees/forms.py': ['smoked', 'calmed'] }), [
      'warning broken-reference smoked @ bees/views.py',
    ]);
  });

  it('is found in a check that is given the request by keyword', async () => {
    const { findings } = await reviewable(box, FILES);
    const withoutCheck = ['    hive = visible_hive(1, request=request)\n    hive.open_lid()\n', ''];
    assert.deepEqual(await findings({ 'bees/views.py': withoutCheck }), ['error lost-guard ANY /bees @ bees/urls.py']);
  });

  it('is found in and under decorators', async () => {
    const { findings } = await reviewable(box, FILES);
    const inTasks = (...edit) => findings({ 'bees/tasks.py': edit });
    assert.deepEqual(await inTasks('@shared_task\n', ''), ['error orphan-job job:bees.tasks.weigh @ bees/views.py']);
    assert.deepEqual(await inTasks('@keepers_only\n', ''), ['error lost-guard ANY /bees @ bees/urls.py']);
    assert.deepEqual(await inTasks('user, smoked', 'user, smoked, weather'), [
      'warning broken-reference log_visit @ bees/views.py',
    ]);
  });
});
