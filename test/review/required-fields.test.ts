import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const LIBRARIES = {
  zod: {
    check: 's.object({ name: s.string() }).parse(req.body)',
    required: ['s.string().or(s.number())', 's.string().optional().nonoptional()'],
    optional: ['s.string().exactOptional()', 's.union([s.number(), s.string().optional()])'],
  },
  joi: {
    check: 's.object({ name: s.string() }).validate(req.body)',
    required: ['s.string().required()', 's.string().exist()'],
    optional: ['s.string().required().optional()', 's.array().items(s.string().required())'],
  },
  yup: {
    check: 's.object({ name: s.string() }).validateSync(req.body)',
    required: ['s.string().defined()'],
    optional: ['s.string().required().notRequired()', "s.string().required().default('pea')"],
  },
  valibot: {
    check: 's.parse(s.object({ name: s.string() }), req.body)',
    required: ['s.pipe(s.string(), s.email())'],
    optional: ['s.pipe(s.optional(s.string()), s.readonly())', "s.fallback(s.string(), 'pea')"],
  },
};

describe("a field that a route's schema gains", () => {
  const box = useSandbox();

  for (const [library, { check, required, optional }] of Object.entries(LIBRARIES))
    it(`is missing from a caller only if ${library} requires it`, async () => {
      const { findings } = await reviewable(box, {
        'package.json': manifest('express', library),
        'server.js': `
          const s = require('${library}');
          const app = require('express')();

          app.post('/beds', (req, res) => res.json(${check}));
        `,
        'client.js':
          "export const plant = () => fetch('/beds', { method: 'POST', body: JSON.stringify({ name: 'a' }) });",
      });
      const gaining = (field) => findings({ 'server.js': ['name: s.string()', `name: s.string(), crop: ${field}`] });
      for (const field of required)
        assert.match((await gaining(field)).join(), /^warning missing-input .*client\.js$/, field);
      for (const field of optional) assert.deepEqual(await gaining(field), [], field);
    });
});

describe("a change of Pydantic's models", () => {
  const box = useSandbox();
  const AREA = '    area: int = 1\n';
  const FILES = {
    'requirements.txt': 'fastapi',
    'main.py': `
      from typing import Annotated
      from fastapi import FastAPI
      from fastapi.responses import JSONResponse
      from pydantic import BaseModel, ConfigDict, Field

      app = FastAPI()
      Note = Annotated[str, Field(default="")]

      class Order(BaseModel):
          name: str

      class Bed(BaseModel):
          crop: str = ""
          area: int = 1

      @app.post("/beds", response_model=Bed)
      def plant(order: Order):
          return dig(order)
    `,
    'client.js': `
      export async function plant() {
        const reply = await fetch('/beds', { method: 'POST', body: JSON.stringify({ name: 'a' }) });
        return (await reply.json()).area;
      }
    `,
  };

  it('takes a field from the reply that is excluded, or not included', async () => {
    const { findings } = await reviewable(box, FILES);
    for (const edit of [
      ['area: int = 1', 'area: int = Field(1, exclude=True)'],
      ['response_model=Bed', 'response_model=Bed, response_model_include={"crop"}'],
    ])
      assert.deepEqual(await findings({ 'main.py': edit }), ['error removed-field area @ client.js']);
  });

  it('breaks nothing where the field gets past the model, or a new one needs no value', async () => {
    const { findings } = await reviewable(box, FILES);
    for (const edit of [
      [AREA, '    model_config = ConfigDict(extra="allow")\n'],
      [AREA, '', 'dig(order)', 'JSONResponse({"area": 1})'],
      ['    name: str\n', '    name: str\n    note: Note\n    _seen: bool\n'],
    ])
      assert.deepEqual(await findings({ 'main.py': edit }), [], edit.join());
  });
});

describe("a change of the REST framework's serializers", () => {
  const box = useSandbox();
  const FILES = {
    'requirements.txt': 'django\ndjangorestframework',
    'settings.py': 'ROOT_URLCONF = "urls"',
    'urls.py': `
      from django.urls import path
      from rest_framework import serializers
      from rest_framework.decorators import api_view
      from rest_framework.response import Response

      class Order(serializers.Serializer):
          name = serializers.CharField()

      class Bed(serializers.ModelSerializer):
          class Meta:
              fields = ["id", "area"]

      @api_view(["POST"])
      def plant(request):
          order = Order(data=request.data)
          return Response(Bed(dig(order)).data)

      urlpatterns = [path("beds", plant)]
    `,
    'client.js': `
      export async function plant() {
        const reply = await fetch('/beds', { method: 'POST', body: JSON.stringify({ name: 'a' }) });
        return (await reply.json()).area;
      }
    `,
  };

  it('hides a field that extra_kwargs makes write-only, and demands one that says it is required', async () => {
    const { findings } = await reviewable(box, FILES);
    const hidden = ['"area"]', '"area"]\n        extra_kwargs = {"area": {"write_only": True}}'];
    assert.deepEqual(await findings({ 'urls.py': hidden }), ['error removed-field area @ client.js']);
    const required = ['CharField()', 'CharField()\n    crop = serializers.CharField(required=True)'];
    assert.deepEqual(await findings({ 'urls.py': required }), ['warning missing-input crop @ client.js']);
  });
});
