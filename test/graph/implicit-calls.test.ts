import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';
import { assertEachReaches } from '../tools/spellings';

const BASKET = {
  'basket.ts': `
    export class Basket {
      label = '';
      get weight() { return 3; }
    }
    export class Parcel {
      weight = 1;
    }
    export const loadBasket = async () => new Basket();
  `,
  'postage.ts': `
    import { Basket, loadBasket, Parcel } from './basket';

    export const byType = (basket: Basket) => basket.weight;
    export const byPattern = ({ weight }: Basket) => weight;
    export const byResult = async () => (await loadBasket()).weight;
    export const ofParcel = (parcel: Parcel) => parcel.weight;
    export const labelOf = (basket: Basket) => basket.label;
  `,
};

describe('code that runs without a call', () => {
  const box = useSandbox();

  it('is used by whoever reads a getter', async () => {
    const { callers } = await questionsAbout(box, BASKET);
    assert.deepEqual(await callers('Basket.weight'), ['postage.ts:3', 'postage.ts:4', 'postage.ts:5']);
  });

  it("leaves a plain field's readers to the blind spots", async () => {
    const { engine } = await questionsAbout(box, BASKET);
    const { blindSpots } = await engine.run('callers', { target: 'Basket.label' });
    assert.deepEqual(
      blindSpots.map(({ path, line }) => `${path}:${line}`),
      ['postage.ts:7'],
    );
  });

  it("is on a trace, for a script's setter, getter, proxy and disposer", () => {
    const files = {
      'package.json': manifest('pg'),
      'schema.sql': 'CREATE TABLE visits (id int);',
      'counter.ts': `
        import { Pool } from 'pg';

        const count = () => new Pool().query('INSERT INTO visits VALUES (1)');
        class Counter {
          get next() { return count(); }
          get limit() { return 1; }
          set limit(value) { count(); }
          bump() { return count(); }
          [Symbol.dispose]() { count(); }
        }
        const lazy = new Proxy({}, { get: (_, name) => Reflect.get(new Counter(), name) });
      `,
    };
    const statements = [
      'new Counter().next',
      'const counter = new Counter(); counter.limit = 2',
      'lazy.bump()',
      'using held = new Counter()',
    ];
    return assertEachReaches(box, files, 'counter.ts', statements, 'write visits');
  });

  it('is called on what a container provides for a parameter of no type', async () => {
    const { callers } = await questionsAbout(box, {
      'requirements.txt': 'fastapi\ndependency-injector',
      'app.py': `
        from dependency_injector import containers, providers
        from dependency_injector.wiring import Provide
        from fastapi import Depends

        class Till:
            def ring(self): ...

        class Shop(containers.DeclarativeContainer):
            till = providers.Factory(Till)

        def pay(till=Depends(Provide[Shop.till])):
            till.ring()
      `,
    });
    assert.deepEqual(await callers('Till.ring'), ['app.py:12']);
  });

  it("is on a trace, for Python's setter, item assignment and loop", () => {
    const files = {
      'requirements.txt': 'psycopg',
      'schema.sql': 'CREATE TABLE visits (id int);',
      'counter.py': `
        import psycopg

        def count():
            psycopg.connect().execute("INSERT INTO visits VALUES (1)")

        class Counter:
            @property
            def limit(self):
                return 1

            @limit.setter
            def limit(self, value):
                count()

            def __setitem__(self, key, value):
                count()

            def __iter__(self):
                yield count()
      `,
    };
    const statements = ['Counter().limit = 2', 'Counter()["today"] = 2', 'for visit in Counter(): pass'];
    return assertEachReaches(box, files, 'counter.py', statements, 'write visits');
  });
});
