import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

/** Each of these reaches `water`. */
const TESTS = {
  actual: "it('waters', async () => (await vi.importActual('../src/care')).water());",
  stubbed: "const proxyquire = require('proxyquire');\nit('waters', () => proxyquire('../src/care', {}).water());",
  computed: "import * as care from '../src/care';\nit.each(['water'])('runs', (name) => care[name]());",
  program: "it('waters', () => spawn('node', ['bin/daily.js']));",
  page: "test('waters', ({ page }) => page.goto('/garden'));",
  helper: "import { post } from './client';\nit('waters', () => post('/water'));",
  fixture: "import { test } from './fixtures';\ntest('waters', ({ wet }) => {});",
};

describe('the tests to run', () => {
  const box = useSandbox();

  it('include those that load, start or visit the code in a way of their own', async () => {
    const { engine } = await questionsAbout(box, {
      'package.json': manifest('next', 'vitest'),
      'src/care.js': 'export function water() {}\nexport function prune() {}',
      'bin/daily.js': "import { water } from '../src/care';\nwater();",
      'app/garden/page.jsx': "import { water } from '../../src/care';\nexport default () => water();",
      'app/api/water/route.js': "import { water } from '../../../src/care';\nexport const POST = () => water();",
      'test/client.js': "export const post = (path) => globalThis.agent.post('/api' + path);",
      'test/fixtures.js': `
        import { test as base } from '@playwright/test';
        import { water } from '../src/care';

        export const test = base.extend({ wet: async ({}, use) => use(water()) });
      `,
      'test/other.test.js': "import { prune } from '../src/care';\nit('prunes', () => prune());",
      ...Object.fromEntries(Object.entries(TESTS).map(([name, text]) => [`test/${name}.test.js`, text])),
    });
    const { items } = await engine.run('tests', { target: 'water' });
    assert.deepEqual(
      items.map(({ path }) => path).sort(),
      Object.keys(TESTS)
        .map((name) => `test/${name}.test.js`)
        .sort(),
    );
  });
});
