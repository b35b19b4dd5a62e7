import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Edits, reviewable } from './reviewing';

const FILES = {
  'requirements.txt': 'django\nfastapi\n',
  'package.json': manifest('express', 'bullmq', '@prisma/client', '@sveltejs/kit'),
  'prisma/schema.prisma': `
    model Shelf {
      id   Int   @id
      jars Jar[]
    }

    model Jar {
      id      Int   @id
      shelfId Int
      shelf   Shelf @relation(fields: [shelfId], references: [id])
    }
  `,
  'src/routes/shop/+page.server.ts': 'export const load = () => ({ pots: [], title: "Shop" });',
  'src/routes/shop/+page.svelte': '<script>let { data } = $props();</script>\n<p>{data.pots.length}</p>',
  'src/app.js': `
    import { PrismaClient } from '@prisma/client';
    import { Queue, Worker } from 'bullmq';
    import express from 'express';

    const [app, db, shipping] = [express(), new PrismaClient(), new Queue('ship')];
    new Worker('ship', async (job) => console.log(job.data.jarId));
    app.get('/jars/:id', async (req, res) => {
      await shipping.add('now', { jarId: req.params.id });
      res.json(await db.jar.findMany({ include: { shelf: true } }));
    });
    app.listen(3000);
  `,
  'web/search.js': "export const search = () => fetch('/search?words=blue');",
  'api.py': `
    from fastapi import FastAPI, Query

    app = FastAPI()

    @app.get("/kilns/{kiln_id}")
    def kiln(kiln_id: int): ...

    @app.get("/search")
    def search(words: str): ...
  `,
  'shop/pages.py': 'class Page:\n    template_name = "shop/pot.html"\n',
  'shop/templates/shop/pot.html': '<h1>Pot</h1>',
  'shop/settings.py': 'ROOT_URLCONF = "shop.urls"\nMAX_POTS = 3\n',
  'shop/urls.py': `
    from django.conf import settings
    from django.urls import path

    def pot(request, pot_id):
        return settings.MAX_POTS

    urlpatterns = [path("pots/<int:pot_id>", pot)]
  `,
};

const BREAKS: [Edits, string][] = [
  [{ 'src/app.js': ['/:id', '/:key'] }, 'error broken-reference id @ src/app.js'],
  [{ 'api.py': ['{kiln_id}', '{id}'] }, 'error broken-reference kiln @ api.py'],
  [{ 'shop/urls.py': ['request, pot_id', 'request, pk'] }, 'error broken-reference pot @ shop/urls.py'],
  [{ 'shop/settings.py': ['MAX_POTS', 'POT_LIMIT'] }, 'error broken-reference MAX_POTS @ shop/urls.py'],
  [{ 'prisma/schema.prisma': ['shelf   Shelf', 'place   Shelf'] }, 'error broken-reference Jar.shelf @ src/app.js'],
  [{ 'src/routes/shop/+page.server.ts': ['pots', 'items'] }, 'error removed-field pots @ src/routes/shop/+page.svelte'],
  [{ 'src/app.js': ['{ jarId:', '{ jar:'] }, 'warning missing-input jarId @ src/app.js'],
  [{ 'api.py': ['words: str', 'words: str, language: str'] }, 'warning missing-input language @ web/search.js'],
  [{ 'api.py': ['words: str', 'text: str = ""'] }, 'warning missing-input text @ web/search.js'],
  [{ 'shop/pages.py': ['pot.html', 'pots.html'] }, 'warning broken-reference shop/pots.html @ shop/pages.py'],
];
const HARMLESS: Edits[] = [
  { 'src/app.js': ['/:id', '/:key', 'params.id', 'params.key', 'jarId', 'jar'] },
  { 'shop/urls.py': ['pot_id', 'pk', 'MAX_POTS', 'POT_LIMIT'], 'shop/settings.py': ['MAX_POTS', 'POT_LIMIT'] },
  { 'shop/urls.py': ['request, pot_id', 'request, **parameters'] },
  { 'src/routes/shop/+page.server.ts': ['title', 'heading'] },
  { 'api.py': ['words: str', 'words: str, language: str = "en"'] },
  { 'api.py': ['words: str', 'text: str = ""'], 'web/search.js': ['words', 'text'] },
  { 'api.py': ['words: str', 'text: str = Query("", alias="words")'] },
  { 'shop/pages.py': ['shop/pot.html', 'vendor/pot.html'] },
];

describe('a name that two sides agree on', () => {
  const box = useSandbox();

  it('is missed when one side changes it', async () => {
    const app = await reviewable(box, FILES);
    for (const [edits, finding] of BREAKS) assert.deepEqual(await app.findings(edits), [finding]);
  });

  it('may change on both sides, or where nobody asks for it', async () => {
    const app = await reviewable(box, FILES);
    for (const edits of HARMLESS) assert.deepEqual(await app.findings(edits), [], JSON.stringify(edits));
  });
});
