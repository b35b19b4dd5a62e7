import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const testOf = (statement: string) => `
  from django.core.management import call_command
  from django.test import TestCase

  class Visit(TestCase):
      def test_it(self):
          ${statement}
`;
const FILES = {
  'requirements.txt': 'django',
  'settings.py': `
    ROOT_URLCONF = "shed.urls"
    ALARMS = ["bells.drum.Drum"]
    SORRY_PAGE = "closed.html"
  `,
  'shed/urls.py': `
    from django.urls import path
    from shed import views

    urlpatterns = [
        path("tools/", views.tools),
        path("shelves/", views.Shelves.as_view()),
        path("remind/", views.remind, name="remind"),
        path("old/", views.old),
        path("leave/", views.leave, name="leave"),
    ]
  `,
  'shed/views.py': `
    from django.shortcuts import redirect, render
    from django.template.loader import render_to_string
    from django.views.generic import TemplateView

    def tools(request):
        return render(request, "shed/tools.html")

    class Shelves(TemplateView):
        template_name = "shed/shelves.html"

    def remind(request):
        return render_to_string("mails/%s.html" % request.GET["kind"])

    def old(request):
        return redirect("remind")

    def leave(request): ...
  `,
  'shed/templatetags/words.py': `
    from django import template

    register = template.Library()

    @register.filter
    def shout(text): ...

    @register.filter
    def whisper(text): ...
  `,
  'shed/templates/base.html': '{{ title|shout }}\n<form method="post" action="{% url \'leave\' %}"></form>',
  'shed/templates/shed/tools.html': '{% extends "base.html" %}',
  'shed/templates/shed/shelves.html': '{% include "base.html" %}',
  'shed/templates/closed.html': '<p>Closed</p>',
  'shed/templates/mails/late.html': '{{ name|whisper }}',
  'shed/admin.py': `
    from django.contrib import admin

    class ToolAdmin(admin.ModelAdmin):
        def shine(self, tool): ...
  `,
  'shed/management/commands/sweep.py': `
    from django.core.management.base import BaseCommand

    class Command(BaseCommand):
        def handle(self): ...
  `,
  'shed/signals.py': `
    from django.db.models.signals import post_init
    from django.dispatch import receiver

    @receiver(post_init)
    def polish(sender, **kwargs): ...
  `,
  'bells/drum.py': `
    class Drum:
        def ring(self): ...
  `,
  'bells/tests/test_noise.py': testOf('pass'),
  'shed/tests/test_a.py': testOf('self.client.get("/tools/")'),
  'shed/tests/test_b.py': testOf('self.client.get("/shelves/")'),
  'shed/tests/test_c.py': testOf('self.client.get("/remind/")'),
  'shed/tests/test_d.py': testOf('self.client.get("/admin/shed/tool/")'),
  'shed/tests/test_e.py': testOf('call_command("sweep")'),
  'shed/tests/test_f.py': testOf('self.client.get("/old/", follow=True)'),
};
const PICKED = {
  shout: ['test_a.py', 'test_b.py'],
  whisper: ['test_c.py', 'test_f.py'],
  'ToolAdmin.shine': ['test_d.py'],
  'Command.handle': ['test_e.py'],
  'Drum.ring': ['test_noise.py'],
  // To show a form is not to send it.
  'shed/views.py#leave': [],
};

describe('what Django ties by name', () => {
  const box = useSandbox();

  it('leads to the tests that run it', async () => {
    const { engine } = await questionsAbout(box, FILES);
    const picked = {};
    for (const target of Object.keys(PICKED)) {
      const { items } = await engine.run('tests', { target });
      picked[target] = items.map(({ path }) => basename(path)).sort();
    }
    assert.deepEqual(picked, PICKED);
  });

  it('gives a template its users', async () => {
    const { engine } = await questionsAbout(box, FILES);
    const { items } = await engine.run('impact', { target: 'shed/templates/shed/tools.html' });
    assert.deepEqual([items[0].path, items[0].line], ['shed/views.py', 6]);
  });

  it('is a blind spot where no link is made', async () => {
    const { engine } = await questionsAbout(box, FILES);
    const spotOf = async (target) => (await engine.run('callers', { target })).blindSpots[0].message;
    assert.match(await spotOf('ToolAdmin.shine'), /^A library may call shine/);
    assert.match(await spotOf('shed/templates/closed.html'), /^closed.html is spelled here/);
    assert.match(await spotOf('Drum.ring'), /^Drum is spelled here/);
    const { blindSpots } = await engine.run('tests', { target: 'polish' });
    assert.match(blindSpots[0].message, /^A library may send post_init/);
  });
});
