import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

async function blindSpotsOf({ change, engine }: Reviewable, edits) {
  change(edits);
  const { blindSpots } = await engine.run('review', {});
  return blindSpots.map(({ name, path }) => `${name} @ ${path}`);
}

describe('what two files of an Express application agree on', () => {
  const box = useSandbox();
  const project = () =>
    reviewable(box, {
      'package.json': manifest('express', 'mongoose', 'multer', 'jsonwebtoken', 'axios'),
      'token.js': `
        const jwt = require('jsonwebtoken');

        exports.issue = (who) => jwt.sign({ gardenerId: who.id }, process.env.SIGNING_KEY);
      `,
      'server.js': `
        const app = require('express')();
        const mongoose = require('mongoose');
        const multer = require('multer');

        const Bed = mongoose.model('Bed', new mongoose.Schema({ name: String, soil: String }));

        app.get('/beds', async (req, res) => res.json(await Bed.find().select('name soil').lean()));
        app.post('/photos', multer().single('photo'), (req, res) => res.json({ by: req.user.gardenerId }));
      `,
      'client.js': `
        import axios from 'axios';

        export async function soils() {
          const { data } = await axios.get('/beds');
          return data.map((bed) => bed.soil);
        }

        export function upload(file) {
          const form = new FormData();
          form.append('photo', file);
          return axios.post('/photos', form);
        }
      `,
      'compose.yaml': `
        services:
          api:
            environment:
              SIGNING_KEY: \${KEY}
      `,
    });

  it("includes the fields that Mongoose's query selects", async () => {
    const { findings } = await project();
    assert.deepEqual(await findings({ 'server.js': ["'name soil'", "'name'"] }), [
      'error removed-field soil @ client.js',
    ]);
    assert.deepEqual(await findings({ 'server.js': ["'name soil'", "'-name'"] }), []);
    assert.deepEqual(await findings({ 'server.js': ["'name soil')", "'name').populate('soil')"] }), []);
  });

  it("includes an upload's field", async () => {
    const { findings } = await project();
    assert.deepEqual(await findings({ 'server.js': ["'photo'", "'image'"] }), [
      'warning missing-input image @ client.js',
    ]);
  });

  it("includes a variable's name", async () => {
    const { findings } = await project();
    const renaming = ['SIGNING_KEY', 'TOKEN_KEY'];
    assert.deepEqual(await findings({ 'token.js': renaming }), ['warning broken-reference SIGNING_KEY @ compose.yaml']);
    assert.deepEqual(await findings({ 'token.js': renaming, 'compose.yaml': renaming }), []);
  });

  it("includes a token's claims, as a blind spot", async () => {
    assert.deepEqual(await blindSpotsOf(await project(), { 'token.js': ['gardenerId', 'sub'] }), [
      'gardenerId @ server.js',
    ]);
  });
});

describe('what two files of a Django application agree on', () => {
  const box = useSandbox();
  const project = () =>
    reviewable(box, {
      'requirements.txt': 'django\ncelery',
      'garden/settings.py': `
        ROOT_URLCONF = "garden.urls"
        MIDDLEWARE = [
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
        ]
      `,
      'garden/tasks.py': `
        from celery import shared_task

        @shared_task(name="garden.water")
        def water(bed):
            pass
      `,
      'garden/urls.py': `
        from celery import current_app
        from django.shortcuts import render
        from django.urls import path

        def beds(request):
            current_app.send_task("garden.water", args=[1])
            return render(request, "beds.html", {"beds": request.user.beds.all()})

        urlpatterns = [path("beds/", beds)]
      `,
    });

  it('includes the arguments of a task that is sent by its name', async () => {
    const { findings } = await project();
    assert.deepEqual(await findings({ 'garden/tasks.py': ['(bed)', '(bed, litres)'] }), [
      'error broken-reference water @ garden/urls.py',
    ]);
    assert.deepEqual(await findings({ 'garden/tasks.py': ['(bed)', '(bed, litres=1)'] }), []);
  });

  it('includes whose rows a view shows', async () => {
    const { findings } = await project();
    assert.deepEqual(await findings({ 'garden/urls.py': ['request.user.beds', 'Bed.objects'] }), [
      'warning lost-guard ANY /beds @ garden/urls.py',
    ]);
  });

  it('includes the middleware, as a blind spot', async () => {
    const commentedOut = { 'garden/settings.py': ['"django.middleware', '# "django.middleware'] };
    assert.deepEqual(await blindSpotsOf(await project(), commentedOut), [
      'django.middleware.csrf.CsrfViewMiddleware @ garden/settings.py',
    ]);
  });
});
