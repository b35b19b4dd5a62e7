import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { dedented, questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const DATABASE = `
  from contextlib import contextmanager
  from sqlalchemy import Column, Integer
  from sqlalchemy.orm import declarative_base

  Base = declarative_base()

  class Pot(Base):
      __tablename__ = "pots"
      id = Column(Integer, primary_key=True)

  class Seed(Base):
      __tablename__ = "seeds"
      id = Column(Integer, primary_key=True)

  @contextmanager
  def lent(make):
      session = make()
      yield session
      session.commit()
`;

describe('the blind spots of a trace', () => {
  const box = useSandbox();
  const spotsOf = async (statements: string) => {
    const app = dedented(`
      from flask import Flask
      from sqlalchemy import delete
      from database import Pot, Seed, lent

      app = Flask(__name__)

      @app.post("/pots")
      def plant(session, other, upload, seed_repo, field):
    `);
    const body = statements.replaceAll(/^/gm, '    ');
    const files = { 'requirements.txt': 'flask\nsqlalchemy', 'database.py': DATABASE, 'app.py': `${app}${body}\n` };
    const { engine } = await questionsAbout(box, files);
    return (await engine.run('trace', { target: 'POST /pots' })).blindSpots.map(({ name }) => name);
  };

  for (const harmless of [
    'with lent(other): pass',
    'other.cursor().execute("PRAGMA foreign_keys = ON")',
    'other["colors"].update(upload)',
    'upload.save("/pictures/pot.png")',
    'print(getattr(Pot(), field))',
    'session.execute(delete(Seed).where(Seed.id == 1))',
  ])
    it(`leave out ${harmless}`, async () => assert.deepEqual(await spotsOf(`session.add(Pot())\n${harmless}`), []));

  for (const [statement, name] of [
    ['other.save()', 'save'],
    ['seed_repo.create(other)', 'create'],
    ['session.add(other)', 'session.add'],
  ])
    it(`hold ${statement} beside a known write`, async () =>
      assert.deepEqual(await spotsOf(`session.add(Pot())\n${statement}`), [name]));

  it('hold a skipped bundle of one long line, where its SQL names the table', async () => {
    const bundle = `${'run(a, b); '.repeat(200_000)}ask("select id from pots")`;
    const { engine } = await questionsAbout(box, { 'database.py': DATABASE, 'bundle.js': bundle });
    const { blindSpots } = await engine.run('trace', { target: 'table:pots' });
    assert.deepEqual(
      blindSpots.map(({ kind, path }) => [kind, path]),
      [['file', 'bundle.js']],
    );
  });

  it('hold a fainter sign where a route that changes something writes nothing', async () => {
    assert.deepEqual(await spotsOf('upload.save("/pictures/pot.png")'), ['save']);
  });
});

describe('a write behind a guessed call', () => {
  const box = useSandbox();

  it('is a blind spot where its row is of no known model', async () => {
    const { engine } = await questionsAbout(box, {
      'package.json': manifest('express'),
      'schema.sql': 'CREATE TABLE pots (id int);',
      'shed.js': 'module.exports = { smashOldPot(pot) { return pot.destroy(); } };',
      'app.js': `
        const app = require('express')();

        module.exports = (shed) => app.delete('/pot', (req) => shed.smashOldPot(req.pot));
      `,
    });
    const { blindSpots } = await engine.run('trace', { target: 'DELETE /pot' });
    assert.deepEqual(
      blindSpots.map(({ name }) => name),
      ['smashOldPot'],
    );
  });
});

describe('a value that is handed to whoever listens', () => {
  const box = useSandbox();

  it('is a blind spot of a trace', async () => {
    const { engine } = await questionsAbout(box, {
      'orders.ts': `
        import { Subject } from 'rxjs';

        const placed = new Subject();
        export const place = () => placed.next(1);
      `,
      'mail.py': `
        import queue

        outbox = queue.Queue()

        def post():
            outbox.put("hello")
      `,
    });
    const spotsOf = async (target) => (await engine.run('trace', { target })).blindSpots.map(({ name }) => name);
    assert.deepEqual([await spotsOf('place'), await spotsOf('post')], [['placed.next'], ['outbox.put']]);
  });
});
