import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a slip in a reusable application of Django', () => {
  const box = useSandbox();
  const FILES = {
    'requirements.txt': 'django\ndjango-q\ndjangorestframework',
    'bees/__init__.py': '',
    'bees/models.py': `
      from django.db import models


      class Hive(models.Model):
          name = models.CharField(max_length=40)


      class Frame(models.Model):
          hive = models.ForeignKey(Hive, related_name="frames", on_delete=models.CASCADE)
    `,
    'bees/api.py': `
      from rest_framework import serializers
      from .models import Hive


      class HiveSerializer(serializers.ModelSerializer):
          load = serializers.IntegerField()

          class Meta:
              model = Hive
              fields = ("name",)
    `,
    'bees/tasks.py': `
      from django_q.tasks import AsyncTask


      def weigh(hive_id):
          pass


      def weigh_later(hive_id):
          AsyncTask(weigh, hive_id, q_options={"task_name": "weigh"}).run()
    `,
    'bees/views.py': `
      from django.http import HttpResponse
      from django.template import loader
      from .models import Hive
      from .tasks import weigh_later


      def hive(request, hive_id):
          found = Hive.objects.filter(pk=hive_id).first()
          weigh_later(hive_id)
          page = loader.get_template("bees/hive.html")
          return HttpResponse(page.render({"colony": found}, request))
    `,
    'bees/urls.py': `
      from django.urls import path
      from . import views

      urlpatterns = [path("hives/<int:hive_id>/", views.hive, name="hive")]
    `,
    'bees/templatetags/honey.py': `
      from django import template

      register = template.Library()


      @register.filter(name="grams")
      def in_grams(value, digits=0):
          return value


      @register.simple_tag(takes_context=True)
      def season(context, day):
          return day
    `,
    'bees/templates/bees/hive.html': `
      {% load honey %}
      <p>{{ colony.weight|grams:2 }}</p>
      {% season today as now %}
    `,
  };
  const PAGE = 'bees/templates/bees/hive.html';

  it('is found in a query, a serializer and a call', async () => {
    const { findings } = await reviewable(box, FILES);
    const inView = (...edit) => findings({ 'bees/views.py': edit });
    assert.deepEqual(await inView('pk=', 'label__iexact='), ['warning dropped-column bees_hive.label @ bees/views.py']);
    assert.deepEqual(await inView('pk=hive_id', 'name__iexact="a", frames__isnull=True'), []);
    for (const slip of ['Hive.objects.order_by("-age")', 'Hive(age=1)', 'Hive.age.field'])
      assert.deepEqual(await inView('weigh_later(hive_id)', slip), [
        'warning dropped-column bees_hive.age @ bees/views.py',
      ]);
    assert.deepEqual(await inView('later(hive_id)', 'later(hive=hive_id)'), [
      'warning broken-reference weigh_later @ bees/views.py',
    ]);
    assert.deepEqual(await findings({ 'bees/api.py': ['"name",', '"name", "load", "frames", "queen"'] }), [
      'warning dropped-column bees_hive.queen @ bees/api.py',
    ]);
    assert.deepEqual(await findings({ 'bees/tasks.py': ['def weigh(hive_id)', 'def weigh(hive_id, scale)'] }), [
      'error broken-reference weigh @ bees/tasks.py',
    ]);
  });

  it("is found in a path's parameter, and in what a loaded template is given", async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'bees/urls.py': ['hive_id', 'number'] }), [
      'error broken-reference hive @ bees/views.py',
    ]);
    assert.deepEqual(await findings({ 'bees/urls.py': ['hives/', 'boxes/'] }), [
      'warning removed-entry ANY /{?}/hives/{hive_id} @ bees/urls.py',
    ]);
    assert.deepEqual(await findings({ 'bees/views.py': ['"colony"', '"hive"'] }), [
      `warning broken-reference colony @ ${PAGE}`,
    ]);
  });

  it('is found in the filters and tags of a template', async () => {
    const { findings } = await reviewable(box, FILES);
    const inTags = (...edit) => findings({ 'bees/templatetags/honey.py': edit });
    assert.deepEqual(await inTags('"grams"', '"weight"'), [`error broken-reference grams @ ${PAGE}`]);
    assert.deepEqual(await inTags(', digits=0', ''), [`error broken-reference grams @ ${PAGE}`]);
    assert.deepEqual(await inTags('context, day', 'context, day, place'), [`error broken-reference season @ ${PAGE}`]);
    assert.deepEqual(await inTags('context, day', 'context, day, place=None'), []);
    assert.deepEqual(await inTags('value', 'content'), []);
    assert.deepEqual(await findings({ [PAGE]: ['{% load honey %}', ''] }), [
      `warning broken-reference grams @ ${PAGE}`,
      `warning broken-reference season @ ${PAGE}`,
    ]);
  });

  it('is found in a new link by name', async () => {
    const { findings } = await reviewable(box, FILES);
    const linking = (link) => findings({ [PAGE]: ['<p>', `<a href="${link}"></a><p>`] });
    assert.deepEqual(await linking("{% url 'hive' %}"), [`warning broken-reference hive_id @ ${PAGE}`]);
    assert.deepEqual(await linking("{% url 'hive' id=1 %}"), [`warning broken-reference hive_id @ ${PAGE}`]);
    assert.deepEqual(await linking("{% url 'hive' colony.pk %}"), []);
  });

  it('is found in what a context processor gives to all templates', async () => {
    const { findings } = await reviewable(box, {
      ...FILES,
      'bees/context_processors.py': `
        def calendar(request):
            return dict(today=None)
      `,
    });
    assert.deepEqual(await findings({ 'bees/context_processors.py': ['today', 'day'] }), [
      `warning broken-reference today @ ${PAGE}`,
    ]);
  });
});
