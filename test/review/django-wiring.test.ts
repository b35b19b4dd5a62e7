import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const NURSERY = {
  'requirements.txt': 'django\ndjangorestframework',
  'manage.py': 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")',
  'settings.py': `
    ROOT_URLCONF = "nursery.urls"
    INSTALLED_APPS = [
        "nursery",
    ]
    REST_FRAMEWORK = {"PAGE_SIZE": 20}
  `,
  'nursery/__init__.py': '',
  'nursery/models.py': `
    from django.db import models

    class Plant(models.Model):
        name = models.TextField()
        sown = models.DateField()

        class Meta:
            ordering = ["-sown"]
  `,
  'nursery/migrations/0001_initial.py': 'class Migration: ...',
  'nursery/migrations/0002_more.py': `
    class Migration:
        dependencies = [("nursery", "0001_initial")]
  `,
  'nursery/views.py': `
    from django import forms
    from django.db.models.functions import Length
    from rest_framework import generics, serializers
    from .models import Plant

    class PlantSerializer(serializers.ModelSerializer):
        label = serializers.SerializerMethodField()

        class Meta:
            model = Plant
            fields = ["label"]

        def get_label(self, plant): ...

    class Plants(generics.ListAPIView):
        queryset = Plant.objects.annotate(letters=Length("name")).order_by("letters")
        serializer_class = PlantSerializer

    class Question(forms.Form):
        text = forms.CharField()

    def ask(request):
        Question(request.POST).is_valid()
  `,
  'nursery/urls.py': `
    from django.urls import path
    from . import views

    urlpatterns = [path("plants/", views.Plants.as_view()), path("ask/", views.ask)]
  `,
  'nursery/templates/ask.html': '<form method="post" action="/ask/"><input name="text"></form>',
  'web/list.js': `
    export async function labels() {
      const plants = await (await fetch('/plants/')).json();
      return plants.map((plant) => plant.label);
    }
  `,
};

const PAGED = '"DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination", "PAGE_SIZE"';

const BREAKS = [
  [{ 'settings.py': ['    "nursery",\n', ''] }, 'warning broken-reference nursery @ nursery/views.py'],
  [
    { 'settings.py': ['"PAGE_SIZE"', PAGED] },
    'error removed-field map @ web/list.js',
    'error removed-field label @ web/list.js',
  ],
  [
    { 'nursery/views.py': ['get_label', 'get_title'] },
    'error broken-reference PlantSerializer.get_label @ nursery/views.py',
  ],
  [{ 'nursery/views.py': ['letters=', 'size='] }, 'warning broken-reference letters @ nursery/views.py'],
  [
    { 'nursery/views.py': ['    text =', '    email = forms.EmailField()\n    text ='] },
    'warning missing-input email @ nursery/templates/ask.html',
  ],
  [
    { 'nursery/models.py': ['    sown = models.DateField()\n', ''] },
    'error dropped-column nursery_plant.sown @ nursery/models.py',
  ],
  [
    { 'nursery/migrations/0001_initial.py': null },
    'error broken-reference nursery.0001_initial @ nursery/migrations/0002_more.py',
  ],
];

const SAFE_EDITS = [
  { 'settings.py': ['    "nursery",', '    "nursery.apps.NurseryConfig",'] },
  { 'nursery/views.py': ['def get_label', 'def titled', 'MethodField()', 'MethodField("titled")'] },
  { 'nursery/views.py': ['letters', 'size'] },
  { 'nursery/views.py': ['    text =', '    email = forms.EmailField(required=False)\n    text ='] },
  {
    'nursery/migrations/0001_initial.py': null,
    'nursery/migrations/0001_squashed.py': 'class Migration:\n    replaces = [("nursery", "0001_initial")]',
  },
];

describe('a review of what Django ties together by name', () => {
  const box = useSandbox();

  it('finds each tie that is cut', async () => {
    const app = await reviewable(box, NURSERY);
    for (const [edits, ...findings] of BREAKS) assert.deepEqual(await app.findings(edits), findings);
  });

  it('finds nothing where both ends change', async () => {
    const app = await reviewable(box, NURSERY);
    for (const edits of SAFE_EDITS) assert.deepEqual(await app.findings(edits), []);
  });

  it("finds a revision of Alembic's whose parent is gone", async () => {
    const app = await reviewable(box, {
      'requirements.txt': 'alembic',
      'versions/first.py': 'revision = "a1"\ndown_revision = None',
      'versions/second.py': 'revision = "b2"\ndown_revision = "a1"',
    });
    assert.deepEqual(await app.findings({ 'versions/first.py': null }), [
      'error broken-reference a1 @ versions/second.py',
    ]);
  });
});
