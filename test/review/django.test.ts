import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const FILES = {
  'requirements.txt': 'django\ndjangorestframework\ncelery',
  'site/settings.py': `
    ROOT_URLCONF = "shed.urls"
    MIDDLEWARE = ["shed.middleware.Lantern"]
    CELERY_BEAT_SCHEDULE = {"sweep": {"task": "shed.tasks.sweep", "schedule": 60}}
  `,
  'shed/__init__.py': '',
  'shed/middleware.py': 'class Lantern: ...',
  'shed/models.py': `
    from django.db import models

    class Shelf(models.Model):
        room = models.CharField()

    class Tool(models.Model):
        colour = models.CharField()
        maker = models.CharField()
        uses = models.IntegerField()
        spare = models.CharField()
        shelf = models.ForeignKey(Shelf, models.PROTECT)

        def sharpen(self):
            self.save()

        def clean(self): ...
  `,
  'shed/admin.py': `
    from django.contrib import admin
    from shed.models import Tool

    @admin.register(Tool)
    class ToolAdmin(admin.ModelAdmin):
        list_display = ["maker", "spare"]

        def spare(self, tool): ...
  `,
  'shed/serializers.py': `
    from rest_framework import serializers
    from shed.models import Tool

    class ToolSerializer(serializers.ModelSerializer):
        class Meta:
            model = Tool
            fields = ["id", "colour"]
  `,
  'shed/tasks.py': `
    from celery import shared_task

    @shared_task
    def sweep(): ...

    @shared_task(bind=True)
    def oil(self, tool_id): ...
  `,
  'shed/views.py': `
    from django.db.models import F
    from django.shortcuts import redirect, render
    from rest_framework import viewsets
    from rest_framework.permissions import AllowAny, IsAuthenticated
    from shed.models import Tool
    from shed.serializers import ToolSerializer
    from shed.tasks import oil

    class Tools(viewsets.ModelViewSet):
        queryset = Tool.objects.all()
        serializer_class = ToolSerializer
        permission_classes = [IsAuthenticated]
        http_method_names = ["get"]

    def use(request):
        tool = Tool.objects.get(shelf__room="north")
        tool.sharpen()
        tool.clean()
        Tool.objects.update(id=F("uses"))
        oil.delay(tool.pk)
        return redirect("overview")

    def overview(request):
        return render(request, "shed/overview.html")
  `,
  'shed/urls.py': `
    from django.urls import path
    from shed import views

    urlpatterns = [
        path("", views.overview, name="overview"),
        path("use/", views.use),
        path("api/tools/<pk>/", views.Tools.as_view({"get": "retrieve"})),
    ]
  `,
  'shed/templates/shed/overview.html': '<h1>Tools</h1>',
  'shed/management/commands/count.py': 'class Command: ...',
  'shed/nightly.py': `
    from django.core.management import call_command

    call_command("count")
  `,
  'web/tool.js': `
    export async function colourOf(id) {
      const reply = await fetch(\`/api/tools/\${id}/\`);
      return (await reply.json()).colour;
    }
  `,
};
const withoutField = (line) => ({ 'shed/models.py': [`    ${line}\n`, line.startsWith('room') ? '    pass\n' : ''] });

const CHANGES = {
  "a route's name that a view redirects to": [
    { 'shed/urls.py': ['name="overview"', 'name="home"'] },
    'broken-request ANY / @ shed/views.py',
  ],
  "a model's own method": [{ 'shed/models.py': ['sharpen', 'hone'] }, 'broken-reference sharpen @ shed/views.py'],
  'a class that the settings name': [
    { 'shed/middleware.py': ['Lantern', 'Lamp'] },
    'broken-reference Lantern @ site/settings.py',
  ],
  'a command': [{ 'shed/management/commands/count.py': null }, 'broken-reference count @ shed/nightly.py'],
  'a template': [
    { 'shed/templates/shed/overview.html': null },
    'broken-reference shed/templates/shed/overview.html @ shed/views.py',
  ],
  "a task's parameters": [{ 'shed/tasks.py': ['tool_id', 'tool_id, amount'] }, 'broken-reference oil @ shed/views.py'],
  "a serializer's column": [
    withoutField('colour = models.CharField()'),
    'dropped-column shed_tool.colour @ shed/serializers.py',
  ],
  "an admin's column": [withoutField('maker = models.CharField()'), 'dropped-column shed_tool.maker @ shed/admin.py'],
  "an expression's column": [
    withoutField('uses = models.IntegerField()'),
    'dropped-column shed_tool.uses @ shed/views.py',
  ],
  "a lookup's column": [withoutField('room = models.CharField()'), 'dropped-column shed_shelf.room @ shed/views.py'],
  "a serializer's field": [{ 'shed/serializers.py': [', "colour"', ''] }, 'removed-field colour @ web/tool.js'],
  'a permission, for AllowAny': [
    { 'shed/views.py': ['[IsAuthenticated]', '[AllowAny]'] },
    'lost-guard GET /api/tools/{pk} @ shed/urls.py',
  ],
};

describe('the review of a Django project', () => {
  const box = useSandbox();
  let app: Reviewable;
  beforeEach(async () => (app = await reviewable(box, FILES)));
  const errorsOf = async (edits) => (await app.findings(edits)).filter((it) => it.startsWith('error'));

  for (const [name, [edits, finding]] of Object.entries(CHANGES))
    it(`notices the loss of ${name}`, async () =>
      assert.deepEqual(await errorsOf(edits), [`error ${finding as string}`]));

  it('notices a schedule whose task is gone', async () =>
    assert.ok(
      (await errorsOf({ 'shed/tasks.py': ['sweep', 'tidy'] })).includes(
        'error orphan-job job:shed.tasks.sweep @ site/settings.py',
      ),
    ));

  it('leaves alone an override that is dropped, and a column whose name an admin has for a method', async () => {
    assert.deepEqual(await errorsOf({ 'shed/models.py': ['    def clean(self): ...', ''] }), []);
    assert.deepEqual(await errorsOf(withoutField('spare = models.CharField()')), []);
  });
});
