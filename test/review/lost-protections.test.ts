import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a loss that no caller notices', () => {
  const box = useSandbox();

  it('is that of a read-only owner, or of a hidden secret', async () => {
    const { findings } = await reviewable(box, {
      'serializers.py': `
        from rest_framework import serializers

        class BedSerializer(serializers.ModelSerializer):
            class Meta:
                fields = ["id", "owner"]
                read_only_fields = ["id", "owner"]
      `,
      'user.js': `
        export const user = new Schema({
          password: { type: String, select: false },
        });
      `,
    });
    const READ_ONLY = 'read_only_fields = ["id", "owner"]';
    assert.deepEqual(await findings({ 'serializers.py': [READ_ONLY, 'read_only_fields = ["id"]'] }), [
      'warning lost-guard owner @ serializers.py',
    ]);
    assert.deepEqual(await findings({ 'serializers.py': [READ_ONLY, 'read_only_fields = ["owner"]'] }), []);
    assert.deepEqual(await findings({ 'serializers.py': [', "owner"', ''] }), []);
    assert.deepEqual(await findings({ 'serializers.py': [READ_ONLY, 'read_only_fields = fields'] }), []);
    assert.deepEqual(await findings({ 'user.js': [', select: false', ''] }), ['warning lost-guard password @ user.js']);
  });

  it("is that of an owner's filter in an action that a builder makes", async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('next', '@prisma/client', 'next-safe-action'),
      'schema.prisma': 'model Bed {\n  id Int @id\n  ownerId Int\n}\n',
      'actions.ts': `
        'use server';
        import { PrismaClient } from '@prisma/client';
        import { createSafeActionClient } from 'next-safe-action';

        export const clear = createSafeActionClient().action(async ({ ctx, id }) => {
          await new PrismaClient().bed.delete({ where: { id, ownerId: ctx.userId } });
        });
      `,
    });
    assert.deepEqual(await findings({ 'actions.ts': [', ownerId: ctx.userId', ''] }), [
      'warning lost-guard action:clear @ actions.ts',
    ]);
  });

  it('is that of the call which starts a worker', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('bullmq'),
      'worker.js': `
        import { Worker } from 'bullmq';
        export function startWatering() {
          return new Worker('water', async () => {});
        }
      `,
      'main.js': `
        import { Queue } from 'bullmq';
        import { startWatering } from './worker';
        startWatering();
        new Queue('water').add('now', {});
      `,
    });
    assert.deepEqual(await findings({ 'main.js': ['startWatering();\n', ''] }), [
      'warning orphan-job job:water @ main.js',
    ]);
  });

  it("is that of what a template shows, or of a link's name under a namespace", async () => {
    const { findings } = await reviewable(box, {
      'requirements.txt': 'django\n',
      'garden/__init__.py': '',
      'garden/settings.py': 'ROOT_URLCONF = "garden.urls"',
      'garden/views.py': `
        from django import forms
        from django.shortcuts import render

        class BedForm(forms.ModelForm):
            class Meta:
                fields = ["name", "light"]

        class Row:
            def __init__(self):
                self.css_classes = "wide"

        def edit(request):
            return render(request, "edit.html", {"form": BedForm(), "row": Row()})
      `,
      'garden/urls.py': `
        from django.urls import include, path
        from garden import views

        own = [path("edit", views.edit, name="beds.edit")]
        urlpatterns = [path("", include((own, "garden")))]
      `,
      'garden/templates/edit.html': `
        <form action="{% url 'garden:beds.edit' %}" class="{{ row.css_classes }}">{{ form.light }}</form>
      `,
    });
    const PAGE = 'garden/templates/edit.html';
    assert.deepEqual(await findings({ 'garden/views.py': [', "light"', ''] }), [
      `warning broken-reference light @ ${PAGE}`,
    ]);
    assert.deepEqual(await findings({ 'garden/views.py': ['css_classes', 'classes'] }), [
      `warning broken-reference css_classes @ ${PAGE}`,
    ]);
    assert.deepEqual(await findings({ 'garden/urls.py': ['beds.edit', 'beds.change'] }), [
      `error broken-request ANY /edit @ ${PAGE}`,
    ]);
  });

  it("is that of the test of a guard's verdict", async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('next'),
      'lib.js': `
        export function parseRequest(request) {
          return { error: request.user ? undefined : () => Response.json({}, { status: 401 }) };
        }
      `,
      'app/beds/route.js': `
        import { parseRequest } from '../../lib';
        export function GET(request) {
          const { error } = parseRequest(request);
          if (error) return error();
          return Response.json([]);
        }
      `,
    });
    assert.deepEqual(await findings({ 'app/beds/route.js': ['  if (error) return error();\n', ''] }), [
      'error lost-guard GET /beds @ app/beds/route.js',
    ]);
  });

  it("is that of the right to write, in a service's check or in a dependency's scopes", async () => {
    const { findings } = await reviewable(box, {
      'beds.js': `
        export function dig(ability) {
          ForbiddenError.from(ability).throwUnlessCan('create', 'beds');
        }
      `,
      'requirements.txt': 'fastapi\n',
      'main.py': `
        from fastapi import Depends, FastAPI, HTTPException

        app = FastAPI()

        class Check:
            def __call__(self, request):
                raise HTTPException(403)

        def needs(scopes) -> Check:
            return made_for(scopes)

        can_read = needs(["beds:read"])
        can_write = needs(["beds:write"])

        @app.post("/beds")
        def dig(caller=Depends(can_write)):
            pass
      `,
    });
    assert.deepEqual(await findings({ 'beds.js': ["'create'", "'read'"] }), ['warning lost-guard dig @ beds.js']);
    assert.deepEqual(await findings({ 'main.py': ['Depends(can_write', 'Depends(can_read'] }), [
      'warning lost-guard POST /beds @ main.py',
    ]);
  });

  it('is that of a variable which an inclusion tag gave its template', async () => {
    const { findings } = await reviewable(box, {
      'requirements.txt': 'django\n',
      'templatetags/cards.py': `
        from django import template

        register = template.Library()

        @register.inclusion_tag("card.html")
        def card(bed):
            return {"bed": bed}
      `,
      'templates/card.html': '{{ bed.name }}',
    });
    assert.deepEqual(await findings({ 'templatetags/cards.py': ['"bed":', '"row":'] }), [
      'warning broken-reference bed @ templates/card.html',
    ]);
  });

  it("is that of every use of the caller's id in a function that queries", async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('@prisma/client'),
      'schema.prisma': 'model Bed {\n  id Int @id\n}\n',
      'beds.js': `
        import { PrismaClient } from '@prisma/client';
        export function bedsOf(userId) {
          return new PrismaClient().bed.findMany({ where: visibleTo(userId) });
        }
      `,
    });
    assert.deepEqual(await findings({ 'beds.js': ['{ where: visibleTo(userId) }', ''] }), [
      'warning lost-guard bedsOf @ beds.js',
    ]);
  });
});
