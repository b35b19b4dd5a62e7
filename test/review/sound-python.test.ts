import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const MODELS = `
  from sqlalchemy import Column, Integer, String
  from sqlalchemy.orm import declarative_base

  Base = declarative_base()

  class Pot(Base):
      __tablename__ = 'pots'
      id = Column(Integer, primary_key=True)
      glaze = Column(String)
`;

describe('new code in Python that is sound', () => {
  const box = useSandbox();

  async function findingsOn(code: string) {
    const { findings } = await reviewable(box, {
      'requirements.txt': 'sqlalchemy\npydantic\n',
      'models.py': MODELS,
      'schemas.py': 'from pydantic import BaseModel\n\nclass Order(BaseModel):\n    count: int\n',
      'glazes/__init__.py': '',
      'glazes/mixing.pyx': 'cdef int parts = 3\n',
    });
    return findings({ 'studio.py': code });
  }

  it("may call what Pydantic's base has, and nothing else", async () => {
    const found = await findingsOn(`
      from schemas import Order

      def read(data):
          return Order.model_validate(data), Order.parse_obj(data), Order.from_cart(data)
    `);
    assert.deepEqual(found, ['warning broken-reference from_cart @ studio.py']);
  });

  it("may pick a column by name, and give SQLAlchemy's own options", async () => {
    const found = await findingsOn(`
      from sqlalchemy.orm import Session
      from models import Pot

      def listed(session: Session, field):
          column = getattr(Pot, field)
          return session.query(Pot).order_by(column.desc()).all()

      def reglaze(session: Session):
          session.query(Pot).filter(Pot.id > 1).update({Pot.glaze: 'ash'}, synchronize_session=False)
    `);
    assert.deepEqual(found, []);
  });

  it('may pass what a decorator of a module about caching takes', async () => {
    const found = await findingsOn(`
      import cache_tools

      @cache_tools.memoized(key='glazes')
      def glazes(studio):
          return []

      def fresh_glazes():
          return glazes('north', force=True)
    `);
    assert.deepEqual(found, []);
  });

  it('may leave an abstract method of a base that does not descend from ABC', async () => {
    const found = await findingsOn(`
      from abc import ABC, abstractmethod

      class Stored:
          @abstractmethod
          def load(self): ...

      class Ware(Stored, ABC):
          @abstractmethod
          def weigh(self): ...

      class Bowl(Ware):
          def weigh(self):
              return 1

      def make():
          return Bowl()
    `);
    assert.deepEqual(found, []);
  });

  it('may have abstract methods filled by a metaclass, and extend a list of what has some', async () => {
    const found = await findingsOn(`
      from abc import ABC, ABCMeta, abstractmethod

      class Ware(ABC):
          @abstractmethod
          def weigh(self): ...

      class Weighing(ABCMeta):
          def __new__(cls, name, bases, members):
              return super().__new__(cls, name, bases, {**members, 'weigh': lambda self: 1})

      class Bowl(Ware, metaclass=Weighing):
          pass

      class Shelf(list[Ware]):
          pass

      def make():
          return Shelf([Bowl()])
    `);
    assert.deepEqual(found, []);
  });

  it('may import a compiled module, try several imports, bind a name in a test, and order by a label', async () => {
    const found = await findingsOn(`
      from sqlalchemy.orm import Session
      from glazes import mixing
      from models import Pot

      try:
          from models import Base
          from models import Lid
      except ImportError:
          pass

      def weight_of(pot):
          return weigh() if (weigh := getattr(pot, 'weigh', None)) else mixing.parts

      def finishes(session: Session):
          return session.query(Pot.glaze.label('finish')).order_by('finish').all()
    `);
    assert.deepEqual(found, []);
  });
});

describe("a form of Django's that keeps a model's field", () => {
  const box = useSandbox();

  it('is no model', async () => {
    const { engine } = await reviewable(box, {
      'requirements.txt': 'django\n',
      'shop/forms.py': `
        from django import forms
        from django.db import models

        class PotForm(forms.Form):
            source = None

            def describe(self):
                field = models.CharField()
                self.source = field
      `,
    });
    assert.deepEqual((await engine.run('tables', {})).items, []);
  });
});

describe('a new migration', () => {
  const box = useSandbox();

  it("may follow a merge of Alembic's that imports nothing", async () => {
    const revision = (id: string, parents: string) => `revision = '${id}'\ndown_revision = ${parents}\n`;
    const working = (id: string, parents: string) => `from alembic import op\n\n${revision(id, parents)}`;
    const { findings } = await reviewable(box, {
      'requirements.txt': 'flask\nflask-migrate\n',
      'migrations/versions/a1.py': working('a1', 'None'),
      'migrations/versions/b1.py': working('b1', "'a1'"),
      'migrations/versions/b2.py': working('b2', "'a1'"),
      'migrations/versions/c1.py': revision('c1', "('b1', 'b2')"),
    });
    assert.deepEqual(await findings({ 'migrations/versions/d1.py': working('d1', "'c1'") }), []);
  });

  it("may follow one of Django's with a hyphen in its name", async () => {
    const following = (parents: string) => `
      from django.db import migrations

      class Migration(migrations.Migration):
          dependencies = [${parents}]
    `;
    const { findings } = await reviewable(box, {
      'requirements.txt': 'django\n',
      'shop/migrations/0001_initial.py': following(''),
      'shop/migrations/0002_pots.py': following("('shop', '0001_initial')"),
    });
    const added = {
      'shop/migrations/0003_add-lids.py': following("('shop', '0002_pots')"),
      'shop/migrations/0004_glazes.py': following("('shop', '0003_add-lids')"),
      'shop/migrations/0005_kilns.py': following("('shop', '0004_glazes')"),
    };
    assert.deepEqual(await findings(added), []);
  });
});

describe('a path that two branches of a setting name differently', () => {
  const box = useSandbox();

  it('keeps both names', async () => {
    const urls = (patterns: string) => `
      from django.conf import settings
      from django.urls import path, reverse

      def done(request):
          return reverse('reset_done')

      urlpatterns = []
      ${patterns}
    `;
    const { findings } = await reviewable(box, {
      'requirements.txt': 'django\n',
      'studio/__init__.py': '',
      'studio/settings.py': "ROOT_URLCONF = 'studio.urls'\n",
      'studio/urls.py': urls("urlpatterns += [path('done/', done, name='reset_done')]"),
    });
    const branches = `
      if settings.BY_CODE:
          urlpatterns += [path('done/', done, name='code_done')]
      else:
          urlpatterns += [path('done/', done, name='reset_done')]`;
    assert.deepEqual(await findings({ 'studio/urls.py': urls(branches) }), []);
  });
});
