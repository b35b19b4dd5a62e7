import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const CLIENT = "export const area = async () => (await (await fetch('/api/bed')).json()).area;";

const EXPRESS = {
  'package.json': manifest('express'),
  'app.js': `
    const app = require('express')();

    function keeper(req, res, next) {
      if (!req.user.isAdmin) return res.sendStatus(403);
      next();
    }

    app.get('/api/bed', keeper, (req, res) => {
      res.json({ area: 1 });
    });
  `,
  'web.js': CLIENT,
};

const NEST = {
  'package.json': manifest('@nestjs/common', '@nestjs/event-emitter', 'class-transformer'),
  'beds.ts': `
    import { Controller, Get } from '@nestjs/common';
    import { EventEmitter2, OnEvent } from '@nestjs/event-emitter';
    import { Expose } from 'class-transformer';

    class Copied {
      constructor(partial) {
        Object.assign(this, partial);
      }
    }

    class Renamed {
      @Expose({ name: 'area' }) size: number;
    }

    @Controller('api')
    export class Beds {
      constructor(private events: EventEmitter2) {}

      @Get('bed')
      bed() {
        this.events.emit('bed.seen');
        return { area: 1 };
      }

      @OnEvent('bed.seen') count() {}
    }
  `,
  'web.ts': CLIENT,
};

const DJANGO = {
  'requirements.txt': 'django',
  'garden/__init__.py': '',
  'garden/models.py': `
    from django.db import models
    from django_extensions.db.models import TitleDescriptionModel

    class Bed(models.Model):
        title = models.TextField()
        area = models.IntegerField()

    class Crop(models.Model):
        bed = models.ForeignKey(Bed, related_name="crops")
  `,
  'garden/queries.py': `
    from garden.models import Bed

    def sow():
        Bed.objects.get(title="North").crops.create()
  `,
};

describe('a review of code that is written anew', () => {
  const box = useSandbox();

  it('lets a request leave out an optional segment', async () => {
    const { findings } = await reviewable(box, EXPRESS);
    assert.deepEqual(await findings({ 'app.js': ['/api/bed', '/api/:version?/bed'] }), [
      'warning removed-entry GET /api/bed @ app.js',
    ]);
  });

  it('does not take another way to reply for an empty reply', async () => {
    const { findings } = await reviewable(box, EXPRESS);
    const replying = (call) => findings({ 'app.js': ['res.json({ area: 1 })', call] });
    assert.deepEqual(await replying('res.end(JSON.stringify({ area: 1 }))'), []);
    assert.deepEqual(await replying('res.ok({ area: 1 })'), []);
    assert.deepEqual(await replying('res.sendStatus(204)'), ['error removed-field area @ web.js']);
  });

  it('doubts a guard that still spells a refusal', async () => {
    const { findings } = await reviewable(box, EXPRESS);
    const check = 'if (!req.user.isAdmin) return res.sendStatus(403);';
    assert.deepEqual(await findings({ 'app.js': [check, "require('http-assert')(req.user.isAdmin, 403);"] }), [
      'warning lost-guard GET /api/bed @ app.js',
    ]);
  });

  it('knows classes that copy or rename their fields', async () => {
    const { findings } = await reviewable(box, NEST);
    assert.deepEqual(await findings({ 'beds.ts': ['{ area: 1 }', 'new Copied({ area: 1 })'] }), []);
    assert.deepEqual(await findings({ 'beds.ts': ['{ area: 1 }', 'new Renamed()'] }), []);
  });

  it('lets a wildcard or a call listen', async () => {
    const { findings } = await reviewable(box, NEST);
    const listening = (code) => findings({ 'beds.ts': ["@OnEvent('bed.seen') count() {}", code] });
    assert.deepEqual(await listening("@OnEvent('bed.*') count() {}"), []);
    assert.deepEqual(await listening("start() { this.events.on('bed.seen', () => {}); }"), []);
    assert.deepEqual(await listening("@OnEvent('shed.*') count() {}"), ['error orphan-job event:bed.seen @ beds.ts']);
  });

  it("knows Django's other ways to name a relation", async () => {
    const { findings } = await reviewable(box, DJANGO);
    const naming = (code) => findings({ 'garden/models.py': [', related_name="crops")', code] });
    assert.deepEqual(await naming(', related_name="%(class)ss")'), []);
    assert.deepEqual(await naming(')\n\n    class Meta:\n        default_related_name = "crops"'), []);
    assert.deepEqual(await naming(')'), ['error broken-reference garden_bed.crops @ garden/queries.py']);
  });

  it('finds a relation that a template still reads', async () => {
    const { findings } = await reviewable(box, {
      ...DJANGO,
      'garden/queries.py': '',
      'garden/templates/bed.html': '{% for crop in bed.crops.all %}{% endfor %}',
      'garden/templates/detail.html': '{{ object.crops.count }}',
      'garden/templates/season.html': '{{ season.crops }}',
    });
    const naming = (code) => findings({ 'garden/models.py': ['related_name="crops"', code] });
    assert.deepEqual(await naming('related_name="plants"'), [
      'warning broken-reference garden_bed.crops @ garden/templates/bed.html, garden/templates/detail.html',
    ]);
    assert.deepEqual(await naming('related_name="%(class)ss"'), []);
  });

  it("doubts a column that a library's base may bring", async () => {
    const { findings } = await reviewable(box, DJANGO);
    const declaring = (code) =>
      findings({ 'garden/models.py': ['(models.Model):\n    title = models.TextField()', code] });
    assert.deepEqual(await declaring('(TitleDescriptionModel):'), [
      'warning dropped-column garden_bed.title @ garden/queries.py',
    ]);
    assert.deepEqual(await declaring('(models.Model):'), ['error dropped-column garden_bed.title @ garden/queries.py']);
  });
});
