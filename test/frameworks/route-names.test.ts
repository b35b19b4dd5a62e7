import assert from 'node:assert/strict';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const FILES = {
  'requirements.txt': 'django\ndjangorestframework\n',
  'studio/__init__.py': '',
  'studio/settings.py': "ROOT_URLCONF = 'studio.urls'\n",
  'studio/models.py': `
    from django.db import models

    class GlazeRecipe(models.Model):
        name = models.TextField()
  `,
  'studio/views.py': `
    from rest_framework import viewsets
    from rest_framework.decorators import action

    from .models import GlazeRecipe

    class Recipes(viewsets.ReadOnlyModelViewSet):
        queryset = GlazeRecipe.objects.order_by('name')

    class Kilns(viewsets.ViewSet):
        def list(self, request):
            pass

        @action(detail=True, methods=['post'])
        def start_firing(self, request, pk):
            pass

        @start_firing.mapping.delete
        def stop_firing(self, request, pk):
            pass

        @action(detail=False, url_name='cold')
        def idle(self, request):
            pass
  `,
  'studio/urls.py': `
    from rest_framework.routers import SimpleRouter

    from . import views

    router = SimpleRouter()
    router.register('recipes', views.Recipes)
    router.register('kilns', views.Kilns, basename='kiln')

    app_name = 'studio'
    urlpatterns = router.urls
  `,
  'studio/templates/home.html': `
    <a href="{% url 'studio:glazerecipe-detail' pk=1 %}">Celadon</a>
    {% url 'kiln-list' as kilns %}
    <a {% if is_member %}href="{% url 'kiln-cold' %}"{% endif %}>Free kilns</a>
  `,
  'studio/test_kilns.py': `
    from django.urls import reverse

    def test_firing(client):
        client.post(reverse('kiln-start-firing', args=[1]))
        client.delete(reverse('kiln-start-firing', args=[1]))
  `,
};

describe("the names of REST framework's routes", () => {
  const box = useSandbox();

  it('come from the basename, or else from the model of the query set', async () => {
    const { callers } = await questionsAbout(box, FILES);
    assert.deepEqual(await callers('GET /recipes/{pk}'), ['studio/templates/home.html:1']);
    assert.deepEqual(await callers('POST /kilns/{pk}/start_firing'), ['studio/test_kilns.py:4']);
    assert.deepEqual(await callers('DELETE /kilns/{pk}/start_firing'), ['studio/test_kilns.py:5']);
  });

  it('are read where reverse is imported from one of two places', async () => {
    const { callers } = await questionsAbout(box, {
      ...FILES,
      'studio/mail.py': `
        try:
            from django.urls import reverse
        except ImportError:
            from django.core.urlresolvers import reverse

        def link():
            return reverse('kiln-cold')
      `,
    });
    assert.ok((await callers('GET /kilns/idle')).includes('studio/mail.py:7'));
  });

  it('are read where a template keeps the URL, or writes the attribute under a condition', async () => {
    const { callers } = await questionsAbout(box, FILES);
    assert.deepEqual(await callers('GET /kilns'), ['studio/templates/home.html:2']);
    assert.deepEqual(await callers('GET /kilns/idle'), ['studio/templates/home.html:3']);
  });
});
