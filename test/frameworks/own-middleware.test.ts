import assert from 'node:assert/strict';
import { dedented, questionsAbout } from '../tools/questions';
import { useSandbox, writeFiles } from '../tools/sandbox';

const FILES = {
  'schema.sql': 'CREATE TABLE pots (id int);',
  'app.js': `
    import express from 'express';
    import Fastify from 'fastify';
    import passport from 'passport';
    import { Strategy } from 'passport-local';

    const clear = (req, res, next) => db.query('DELETE FROM pots').then(next);
    const clearing = (shelf) => (req, res, next) => db.query('DELETE FROM pots').then(next);
    const audited = (handler) => (req, res) => db.query('DELETE FROM pots').then(() => handler(req, res));
    const respond = (req, res) => res.end();
    passport.use(new Strategy((name, password, done) => db.query('DELETE FROM pots').then(done)));

    const app = express();
    app.post('/named', clear, respond);
    app.post('/listed', [clear, respond]);
    app.post('/made', clearing('top'), respond);
    app.post('/inline', (req, res, next) => db.query('DELETE FROM pots').then(next), respond);
    app.post('/strategy', passport.authenticate('local'), respond);
    app.post('/plain', respond);
    app.post('/wrapped', audited(respond));
    app.use('/prefixed', clear);
    app.post('/prefixed', respond);
    app.param('shelf', clear);
    app.post('/on/:shelf', respond);
    Fastify().post('/hook', { onResponse: clear }, respond);
  `,
  'api.py': `
    from typing import Annotated
    from fastapi import Depends, FastAPI

    def clear():
        db.execute("DELETE FROM pots")

    Cleared = Annotated[None, Depends(clear)]
    app = FastAPI()

    @app.post("/alias")
    def aliased(cleared: Cleared): ...
  `,
};

describe("a route's own middleware", () => {
  const box = useSandbox();

  it('is on the way to a table, for that route alone', async () => {
    const { engine } = await questionsAbout(box, FILES);
    const { items } = await engine.run('trace', { target: 'table:pots' });
    const paths = items.map(({ steps }) => steps[0].name.replace('POST ', '')).sort();
    assert.deepEqual(paths, [
      '/alias',
      '/hook',
      '/inline',
      '/listed',
      '/made',
      '/named',
      '/on/{shelf}',
      '/prefixed',
      '/strategy',
      '/wrapped',
    ]);
  });

  it('is no part of the evidence for a claim on the route', async () => {
    const { engine } = await questionsAbout(box, FILES);
    const { id } = await engine.run('knowledge.add', { claim: 'It answers with nothing.', evidence: ['POST /named'] });
    writeFiles(box.path('shop'), {
      'app.js': dedented(FILES['app.js']).replace('const clear = (req, res, next) => ', '$&void '),
    });
    const { items } = await engine.run('knowledge.list', {});
    assert.equal(items.find((it) => it.id === id).status, 'ACTIVE');
  });
});
