import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('the tests to run', () => {
  const box = useSandbox();
  const picker = async (files) => {
    const { engine } = await questionsAbout(box, files);
    return async (target) => (await engine.run('tests', { target })).items.map(({ path }) => path).sort();
  };

  it("include those with a table of paths, and all that pass an application's middleware", async () => {
    const testsOf = await picker({
      'package.json': manifest('hono', 'vitest'),
      'chores.ts': `
        export function water() {}
        export function weed() {}
        export function count() {}
        export function report() {}
      `,
      'app.ts': `
        import { Hono } from 'hono';
        import { count, report, water, weed } from './chores';

        const counting = (c, next) => next(count());

        export const app = new Hono();
        app.use(counting);
        app.onError(() => report());
        app.get('/beds/:id', () => water());
        app.get('/paths', () => weed());
      `,
      'first.test.ts': `
        import { app } from './app';

        it.each(['/beds/1', '/beds/2'])('answers %s', (path) => app.request(path));
      `,
      'second.test.ts': `
        import { testClient } from 'hono/testing';
        import { app } from './app';

        it('weeds', () => testClient(app).paths.$get());
      `,
    });
    assert.deepEqual(await testsOf('water'), ['first.test.ts']);
    assert.deepEqual(await testsOf('weed'), ['second.test.ts']);
    assert.deepEqual(await testsOf('count'), ['first.test.ts', 'second.test.ts']);
    assert.deepEqual(await testsOf('report'), ['first.test.ts', 'second.test.ts']);
  });

  it('include that of the last of many models', async () => {
    const names = Array.from({ length: 45 }, (_, at) => `Bed${at + 10}`);
    const models = names.map((name) => `class ${name}(models.Model):\n    def save(self):\n        stamp()\n`);
    const testsOf = await picker({
      'requirements.txt': 'django\npytest',
      'garden/models.py': ['from django.db import models\n', 'def stamp(): pass\n', ...models].join('\n'),
      'tests/test_last.py': `def test_one(baker): baker.make("garden.${names.at(-1)}")`,
    });
    assert.deepEqual(await testsOf('stamp'), ['tests/test_last.py']);
  });

  it("include those that make a row by its model's label", async () => {
    const testsOf = await picker({
      'requirements.txt': 'django\npytest',
      'garden/models.py': `
        from django.db import models

        def stamp(): pass

        class Bed(models.Model):
            def save(self):
                stamp()
      `,
      'tests/test_first.py': 'def test_one(baker): baker.make("garden.Bed")',
      'tests/test_second.py': 'def test_one(baker): baker.make("garden.Pond")',
    });
    assert.deepEqual(await testsOf('stamp'), ['tests/test_first.py']);
  });
});
