import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const CLIENT = `
  export const plant = () => fetch('/beds', { method: 'POST', body: JSON.stringify({ light: 'shade' }) });
`;

const LIBRARIES = {
  zod: {
    check: 's.object({ light: s.string() }).parse(req.body)',
    refusing: ["s.enum(['sun'])", "s.literal('sun').optional()", 's.number()', "s.nativeEnum({ Sun: 'sun' })"],
    taking: [
      "s.enum(['sun', 'shade'])",
      "s.enum(['sun']).catch('sun')",
      's.coerce.boolean()',
      "s.enum(['sun', ...more()])",
    ],
  },
  joi: {
    check: 's.object({ light: s.string() }).validate(req.body)',
    refusing: ["s.string().valid('sun', 'dark')"],
    taking: ["s.string().valid('SHADE').insensitive()", "s.string().valid('sun').allow('shade')"],
  },
  yup: {
    check: 's.object({ light: s.string() }).validateSync(req.body)',
    refusing: ["s.string().oneOf(['sun'])"],
    taking: ["s.string().oneOf(['sun']).oneOf(['shade'])"],
  },
  valibot: {
    check: 's.parse(s.object({ light: s.string() }), req.body)',
    refusing: ["s.optional(s.picklist(['sun']))"],
    taking: ["s.fallback(s.picklist(['sun']), 'sun')"],
  },
};

describe('a value that a client sends', () => {
  const box = useSandbox();
  const WARNING = ['warning missing-input light @ client.js'];

  for (const [library, { check, refusing, taking }] of Object.entries(LIBRARIES))
    it(`is reported once a schema of ${library} refuses it`, async () => {
      const { findings } = await reviewable(box, {
        'package.json': manifest('express', library),
        'server.js': `
          const s = require('${library}');
          const app = require('express')();

          app.post('/beds', (req, res) => res.json(${check}));
        `,
        'client.js': CLIENT,
      });
      const heldTo = (field) => findings({ 'server.js': ['light: s.string()', `light: ${field}`] });
      for (const field of refusing) assert.deepEqual(await heldTo(field), WARNING, field);
      for (const field of taking) assert.deepEqual(await heldTo(field), [], field);
    });

  it("is reported once Pydantic's model refuses it", async () => {
    const { findings } = await reviewable(box, {
      'requirements.txt': 'fastapi',
      'main.py': `
        from enum import Enum
        from typing import Literal

        from fastapi import FastAPI
        from pydantic import BaseModel

        app = FastAPI()

        class Light(str, Enum):
            sun = "sun"
            shade = "shade"

        class Bed(BaseModel):
            light: Light

        @app.post("/beds")
        def plant(bed: Bed):
            return {}
      `,
      'client.js': CLIENT,
    });
    assert.deepEqual(await findings({ 'main.py': ['= "shade"', '= "dark"'] }), WARNING);
    assert.deepEqual(await findings({ 'main.py': ['light: Light', 'light: Literal["sun", "dark"] | None'] }), WARNING);
    assert.deepEqual(await findings({ 'main.py': ['light: Light', 'light: Literal["sun", "shade"]'] }), []);
    assert.deepEqual(await findings({ 'main.py': ['light: Light', 'light: Literal["sun"] | str'] }), []);
    assert.deepEqual(await findings({ 'client.js': ["'shade'", "'dusk'"] }), WARNING);
  });

  it('is reported once class-validator refuses it', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('@nestjs/common', 'class-validator'),
      'beds.ts': `
        import { Body, Controller, Post } from '@nestjs/common';
        import { IsEnum } from 'class-validator';

        enum Light {
          Sun = 'sun',
          Shade = 'shade',
        }

        class Bed {
          @IsEnum(Light)
          light: Light;
        }

        @Controller('beds')
        export class Beds {
          @Post()
          plant(@Body() bed: Bed) {}
        }
      `,
      'client.js': CLIENT,
    });
    assert.deepEqual(await findings({ 'beds.ts': ["'shade'", "'dark'"] }), WARNING);
    assert.deepEqual(await findings({ 'beds.ts': ["'sun'", "'noon'"] }), []);
  });

  it("is reported once a serializer's choices refuse it", async () => {
    const { findings } = await reviewable(box, {
      'requirements.txt': 'django\ndjangorestframework',
      'garden/settings.py': 'ROOT_URLCONF = "garden.urls"',
      'garden/urls.py': `
        from django.urls import path
        from rest_framework import serializers

        class Bed(serializers.Serializer):
            light = serializers.ChoiceField(choices=["sun", "shade"])

        def plant(request):
            Bed(data=request.data).is_valid()

        urlpatterns = [path("beds", plant)]
      `,
      'client.js': CLIENT,
    });
    const instead = (choice) => findings({ 'garden/urls.py': ['"shade"', choice] });
    assert.deepEqual(await instead('("dark", "shade")'), WARNING);
    assert.deepEqual(await instead('("shade", "Dark")'), []);
    assert.deepEqual(await instead('("Dim", ["shade"])'), []);
  });
});
