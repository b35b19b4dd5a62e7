import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { type Edits, reviewable } from './reviewing';

type Case = [name: string, edits: Edits, ...findings: string[]];

const DJANGO = {
  'requirements.txt': 'django\ndjangorestframework',
  'site/settings.py': 'ROOT_URLCONF = "shed.urls"',
  'shed/__init__.py': '',
  'shed/models.py': `
    from django.db import models

    class Tool(models.Model):
        name = models.CharField()
        owner = models.CharField()

        def short_label(self):
            return self.name[:3]
  `,
  'shed/forms.py': `
    from django import forms

    class LoanForm(forms.Form):
        days = forms.IntegerField()
  `,
  'shed/views.py': `
    from django.contrib.auth.mixins import UserPassesTestMixin
    from django.shortcuts import render
    from django.views.generic import DetailView, ListView
    from rest_framework.permissions import IsAdminUser, IsAuthenticated
    from rest_framework.views import APIView
    from .forms import LoanForm
    from .models import Tool

    class Rack(ListView):
        model = Tool
        context_object_name = "tools"

        def get_queryset(self):
            return self.request.user.tools.all()

    class Card(UserPassesTestMixin, DetailView):
        model = Tool

        def test_func(self):
            return self.request.user.is_staff

    class Stock(APIView):
        permission_classes = [IsAuthenticated & IsAdminUser]

    def lend(request, pk):
        form = LoanForm(request.POST)
        context = {"period": form.cleaned_data["days"], "note": request.POST["note"]}
        return render(request, "shed/loan.html", context)
  `,
  'shed/urls.py': `
    from django.urls import path
    from . import views

    app_name = "shed"
    urlpatterns = [
        path("rack", views.Rack.as_view()),
        path("card/<int:pk>", views.Card.as_view()),
        path("stock", views.Stock.as_view()),
        path("lend/<int:pk>", views.lend, name="lend"),
    ]
  `,
  'shed/templatetags/labels.py': `
    from django import template

    register = template.Library()

    @register.filter
    def stencil(text):
        return text
  `,
  'shed/static/shed.css': 'a { color: green; }',
  'shed/templates/shed/base.html': '<link href="{% static \'shed.css\' %}">\n{% block main %}{% endblock %}',
  'shed/templates/shed/tool_list.html': `
    {% extends "shed/base.html" %}
    {% load labels %}
    {% block main %}
      {% for tool in tools %}
        <form method="post" action="{% url 'shed:lend' pk=tool.pk %}">
          <input name="note"> {{ tool.short_label|stencil }}
        </form>
      {% endfor %}
    {% endblock %}
  `,
  'shed/templates/shed/tool_detail.html': '{{ object }}',
  'shed/templates/shed/loan.html': 'For {{ period }} days',
};

const LIST = 'shed/templates/shed/tool_list.html';
const inViews = (...pairs: string[]): Edits => ({ 'shed/views.py': pairs });

const GUARDS: Case[] = [
  [
    'a test in whose place a query may stand',
    inViews(
      '(UserPassesTestMixin, ',
      '(',
      'test_func',
      'get_queryset',
      'self.request.user.is_staff',
      'Tool.objects.filter(owner=self.request.user)',
    ),
    'warning lost-guard ANY /card/{pk} @ shed/urls.py',
  ],
  [
    'a mixin behind its view',
    inViews('(UserPassesTestMixin, DetailView)', '(DetailView, UserPassesTestMixin)'),
    'error lost-guard ANY /card/{pk} @ shed/urls.py',
  ],
  [
    'a test that all pass',
    inViews('self.request.user.is_staff', 'True'),
    'error lost-guard ANY /card/{pk} @ shed/urls.py',
  ],
  ['permissions of which one will do', inViews(' & ', ' | '), 'error lost-guard ANY /stock @ shed/urls.py'],
  [
    "rows that are no longer the caller's",
    inViews('self.request.user.tools', 'Tool.objects'),
    'warning lost-guard ANY /rack @ shed/urls.py',
  ],
];
const TEMPLATES: Case[] = [
  [
    "a function's variable",
    inViews('"period"', '"span"'),
    'warning broken-reference period @ shed/templates/shed/loan.html',
  ],
  ["a class's variable", inViews('"tools"', '"rows"'), `warning broken-reference tools @ ${LIST}`],
  ["a model's method", { 'shed/models.py': ['short_label', 'tag'] }, `warning broken-reference short_label @ ${LIST}`],
  ['a filter', { 'shed/templatetags/labels.py': ['stencil', 'paint'] }, `error broken-reference stencil @ ${LIST}`],
  ['a block', { 'shed/templates/shed/base.html': ['main', 'body'] }, `warning broken-reference main @ ${LIST}`],
  [
    'a static file',
    { 'shed/static/shed.css': null },
    'warning broken-reference shed/static/shed.css @ shed/templates/shed/base.html',
  ],
  [
    'a default template',
    { 'shed/templates/shed/tool_detail.html': null },
    'error broken-reference shed/templates/shed/tool_detail.html @ shed/views.py',
  ],
];
const LINKS_AND_FORMS: Case[] = [
  ['a namespace', { 'shed/urls.py': ['"shed"', '"barn"'] }, `error broken-request ANY /lend/{pk} @ ${LIST}`],
  [
    "a parameter's name",
    { 'shed/urls.py': ['lend/<int:pk>', 'lend/<int:id>'], ...inViews('request, pk', 'request, id') },
    `error broken-reference pk @ ${LIST}`,
  ],
  [
    'a new parameter',
    { 'shed/urls.py': ['lend/<int:pk>', 'lend/<int:pk>/<who>'], ...inViews('request, pk', 'request, pk, who') },
    `error broken-reference who @ ${LIST}`,
    'warning removed-entry ANY /lend/{pk} @ shed/urls.py',
  ],
  ["a form's field", { 'shed/forms.py': ['days', 'weeks'] }, 'error broken-reference days @ shed/views.py'],
  ["an input's name", { [LIST]: ['name="note"', 'name="remark"'] }, `warning missing-input note @ ${LIST}`],
];

describe('a review of pages that Django renders', () => {
  const box = useSandbox();

  for (const [name, edits, ...findings] of [...GUARDS, ...TEMPLATES, ...LINKS_AND_FORMS])
    it(`finds the break by ${name}`, async () =>
      assert.deepEqual(await (await reviewable(box, DJANGO)).findings(edits), findings));

  it('finds nothing where both ends change', async () => {
    const app = await reviewable(box, DJANGO);
    const both = { ...inViews('"period"', '"span"'), 'shed/templates/shed/loan.html': ['period', 'span'] };
    assert.deepEqual(await app.findings(both), []);
    assert.deepEqual(await app.findings({ 'shed/urls.py': ['"shed"', '"barn"'], [LIST]: ['shed:', 'barn:'] }), []);
  });
});
