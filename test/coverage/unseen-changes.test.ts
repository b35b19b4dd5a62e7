import assert from 'node:assert/strict';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const MODELS = `
  from sqlalchemy import Column, Integer, String, create_engine
  from sqlalchemy.orm import Session, declarative_base

  Base = declarative_base()
  session = Session(create_engine('sqlite://'))

  class Pot(Base):
      __tablename__ = 'pots'
      id = Column(Integer, primary_key=True)
      glaze = Column(String)
`;

describe('a route of FastAPI that changes rows', () => {
  const box = useSandbox();

  const application = (main: string) =>
    questionsAbout(box, { 'requirements.txt': 'fastapi\nsqlalchemy\n', 'models.py': MODELS, 'main.py': main });

  it('is not called complete where it commits, and no change is seen', async () => {
    const { engine } = await application(`
      from fastapi import FastAPI, Request
      from models import Pot, session

      app = FastAPI()

      @app.post('/unseen')
      def unseen(request: Request):
          request.state.shelf.first.glaze = 'ash'
          session.commit()

      @app.post('/seen')
      def seen():
          session.add(Pot(glaze='ash'))
          session.commit()
    `);
    const spotsOf = async (target: string) =>
      (await engine.run('trace', { target })).blindSpots.map(({ name, line }) => `${name} ${line}`);
    assert.deepEqual(await spotsOf('POST /unseen'), ['session.commit 9']);
    assert.deepEqual(await spotsOf('POST /seen'), []);
  });

  it('is followed through an untyped dependency that comes from a pool, or from nowhere that is known', async () => {
    const { tablesReached } = await application(`
      from weakref import WeakValueDictionary
      from fastapi import Depends, FastAPI
      from models import Pot, session

      app = FastAPI()
      POOL = WeakValueDictionary()

      class Studio:
          def throw_pot(self):
              session.add(Pot())

      def pooled_studio():
          studio = POOL.get('main')
          if not studio:
              studio = Studio()
          return studio

      def handed_studio(registry):
          return registry.studio

      @app.post('/pooled')
      def pooled(studio=Depends(pooled_studio)):
          studio.throw_pot()

      @app.post('/handed')
      def handed(studio=Depends(handed_studio)):
          studio.throw_pot()
    `);
    assert.deepEqual(await tablesReached('POST /pooled'), ['write pots']);
    assert.deepEqual(await tablesReached('POST /handed'), ['write pots']);
  });
});
