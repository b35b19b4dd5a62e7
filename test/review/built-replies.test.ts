import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { dedented } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const CLIENT = `
  export async function glazes() {
    const pots = await (await fetch('/api/pots')).json();
    return pots.map((pot) => pot.glaze);
  }
`;
const BROKEN = ['error removed-field glaze @ web/client.js'];

/** The bodies of functions that give a list of pots. */
const IN_SCRIPTS = {
  'a transaction': `
    return db.transaction(async () => [{ glaze: 'ash' }]);
  `,
  "a library's promise": `
    return store.load().then((rows) => [{ glaze: rows.ash }]);
  `,
  flatMap: `
    return store.rows.flatMap((row) => (row.isFired ? [{ glaze: row.ash }] : []));
  `,
  'Array.from': `
    return Array.from(store.rows, (row) => ({ glaze: row.ash }));
  `,
  'a sum': `
    return [store.rows.reduce(store.add, { glaze: 0 })];
  `,
  omit: `
    return [omit({ glaze: 'ash', cost: 1 }, 'cost')];
  `,
  'an envelope': `
    class Reply {
      constructor(data) {
        this.data = data;
      }
    }
    return new Reply([{ glaze: 'ash' }]).data;
  `,
  "Knex's selection": `
    return db('pots').select('id', 'pots.ash as glaze').orderBy('id');
  `,
};
const IN_PYTHON = {
  'a key that is set': `
    pot = {"id": 1}
    pot["glaze"] = "ash"
    return [pot]
  `,
  'an update': `
    pot = {"id": 1}
    pot.update(glaze="ash")
    return [pot]
  `,
  'a union': `
    return [store.row | {"glaze": "ash"}]
  `,
  map: `
    def present(row):
        return {"glaze": row.ash}

    return list(map(present, store.rows))
  `,
  'a model that is dumped': `
    return [Pot.model_validate(store.row).model_dump()]
  `,
  "a response's content": `
    return JSONResponse(content=jsonable_encoder([Pot(**store.row)]))
  `,
  "Django's values": `
    return list(Shelf.objects.values("id").annotate(glaze=Max("ash")))
  `,
};

const indented = (body: string) => dedented(body).replaceAll(/^(?=.)/gm, '    ');

const expressApp = (body: string) => ({
  'package.json': manifest('express', 'knex', 'lodash'),
  'web/client.js': CLIENT,
  'app.js': dedented(`
    import express from 'express';
    import knex from 'knex';
    import { omit } from 'lodash';
    import store from 'store';

    const db = knex({});
    express().get('/api/pots', async (req, res) => res.json(await listPots()));

    async function listPots() {
    BODY}
  `).replace('BODY', indented(body)),
});

const fastApiApp = (body: string, options = '') => ({
  'requirements.txt': 'fastapi\ndjango\n',
  'web/client.js': CLIENT,
  'app.py': dedented(`
    from typing import Generic, TypeVar

    import store
    from django.db.models import Max, Model
    from fastapi import FastAPI
    from fastapi.encoders import jsonable_encoder
    from fastapi.responses import JSONResponse
    from pydantic import BaseModel

    app = FastAPI()
    T = TypeVar("T")

    class Shelf(Model):
        pass

    class Pot(BaseModel):
        glaze: str

    class Envelope(BaseModel, Generic[T]):
        data: T

    @app.get("/api/pots"${options})
    def list_pots():
    BODY
  `).replace('BODY', indented(body)),
});

describe('a reply that is put together', () => {
  const box = useSandbox();
  const afterRenaming = async (path: string, files) =>
    (await reviewable(box, files)).findings({ [path]: ['glaze', 'finish'] });

  for (const [name, body] of Object.entries(IN_SCRIPTS))
    it(`by ${name} has its fields`, async () =>
      assert.deepEqual(await afterRenaming('app.js', expressApp(body)), BROKEN));

  for (const [name, body] of Object.entries(IN_PYTHON))
    it(`by ${name} has its fields in Python`, async () =>
      assert.deepEqual(await afterRenaming('app.py', fastApiApp(body)), BROKEN));

  it('key by key keeps the fields that its literal had', async () => {
    const { findings } = await reviewable(box, fastApiApp('return [{"glaze": "ash"}]'));
    const rewriting = ['return [{"glaze": "ash"}]', 'pot = {}\n    pot["glaze"] = "ash"\n    return [pot]'];
    assert.deepEqual(await findings({ 'app.py': rewriting }), []);
  });

  it('by a generic model has the fields of its argument', async () => {
    const files = {
      ...fastApiApp('return store.reply', ', response_model=Envelope[list[Pot]]'),
      'web/client.js': CLIENT.replace('pots.map', 'pots.data.map'),
    };
    assert.deepEqual(await afterRenaming('app.py', files), BROKEN);
  });

  it('in a way that is not known gives no finding for a lost key, and no all-clear', async () => {
    const { engine, findings } = await reviewable(box, expressApp("return store.expand({ glaze: 'ash' });"));
    assert.deepEqual(await findings({ 'app.js': ['glaze', 'finish'] }), []);
    const { blindSpots } = await engine.run('review', {});
    assert.deepEqual(
      blindSpots.map(({ name, path }) => [name, path]),
      [['glaze', 'web/client.js']],
    );
  });
});
