import assert from 'node:assert/strict';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

const FILES = {
  'requirements.txt': 'django\ndjangorestframework\n',
  'studio/__init__.py': '',
  'studio/settings.py': "ROOT_URLCONF = 'studio.urls'\n",
  'studio/models.py': `
    from django.db import models

    class Kiln(models.Model):
        name = models.TextField()

    class Shelf(models.Model):
        kiln = models.ForeignKey(Kiln, on_delete=models.CASCADE)

    class Note(models.Model):
        text = models.TextField()
  `,
  'studio/views.py': `
    from rest_framework import mixins, serializers, viewsets

    from .models import Kiln, Note

    class KilnSerializer(serializers.ModelSerializer):
        class Meta:
            model = Kiln

        def create(self, data):
            Note.objects.create(text='A new kiln')
            return super().create(data)

    class Kilns(viewsets.ModelViewSet):
        serializer_class = KilnSerializer

        def list(self, request):
            return super().list(request)

        def create(self, request):
            return super().create(request)

        def update(self, request, pk):
            return mixins.UpdateModelMixin.update(self, request, pk)

        def destroy(self, request, pk):
            self.perform_destroy(self.get_object())
  `,
  'studio/urls.py': `
    from rest_framework.routers import SimpleRouter

    from . import views

    router = SimpleRouter()
    router.register('kilns', views.Kilns, basename='kiln')

    urlpatterns = router.urls
  `,
};

describe("an action that hands over to REST framework's own", () => {
  const box = useSandbox();

  it('writes what that one writes, with its hooks and cascades', async () => {
    const { tablesReached } = await questionsAbout(box, FILES);
    const written = async (route) => (await tablesReached(route)).filter((it) => it.startsWith('write'));
    assert.deepEqual(await written('POST /kilns'), ['write studio_kiln', 'write studio_note']);
    assert.deepEqual(await written('PUT /kilns/{pk}'), ['write studio_kiln']);
    assert.deepEqual(await written('DELETE /kilns/{pk}'), ['write studio_kiln', 'write studio_shelf']);
    assert.deepEqual(await written('GET /kilns'), []);
  });
});
