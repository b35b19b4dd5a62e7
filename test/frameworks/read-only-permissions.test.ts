import assert from 'node:assert/strict';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe("REST framework's permission that lets anyone read", () => {
  const box = useSandbox();

  it('guards only the views that serve no GET, also as the default', async () => {
    const { entries } = await questionsAbout(box, {
      'requirements.txt': 'django\ndjangorestframework',
      'garden/settings.py': `
        ROOT_URLCONF = "garden.urls"
        REST_FRAMEWORK = {"DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"]}
      `,
      'garden/urls.py': `
        from django.urls import path
        from rest_framework.decorators import api_view
        from rest_framework.generics import CreateAPIView, ListCreateAPIView

        class Beds(ListCreateAPIView):
            pass

        class Seeds(CreateAPIView):
            pass

        @api_view(["GET", "POST"])
        def ponds(request):
            pass

        @api_view(["POST"])
        def water(request):
            pass

        urlpatterns = [
            path("beds/", Beds.as_view()),
            path("seeds/", Seeds.as_view()),
            path("ponds/", ponds),
            path("water/", water),
        ]
      `,
    });
    assert.deepEqual(await entries('route'), [
      'ANY /beds',
      'ANY /ponds',
      'ANY /seeds +IsAuthenticatedOrReadOnly',
      'ANY /water +IsAuthenticatedOrReadOnly',
    ]);
  });
});
