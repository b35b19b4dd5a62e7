import assert from 'node:assert/strict';
import { indexed, manifest } from '../tools/indexed';
import { useSandbox, writeFiles } from '../tools/sandbox';

const PARTS = 60;
/** Together enough for worker threads, with which linking begins before every script is parsed. */
const PADDING = `/*${' padding\n'.repeat(5000)}*/`;

describe('a first index on several threads', () => {
  const box = useSandbox();

  it('equals one that parsed every file before it linked any', async () => {
    const files = {
      'package.json': manifest('express'),
      'a-app.ts': [
        "import express from 'express';",
        "import { step0 } from './parts/0';",
        "import { packed } from './z-packed';",
        "import { deep } from './z-deep';",
        "express().get('/', () => [step0(), packed(), deep()]);",
      ].join('\n'),
      'a-tool.py': 'from shop.tax import vat\nvat()',
      'shop/tax.py': 'def vat(): ...',
      'parts/0.test.ts': "import { step0 } from './0';\nstep0();",
      'z-deep.ts': `export const deep = () => ${'[\n'.repeat(20_000)}${']'.repeat(20_000)}`,
      'z-packed.js': `export function packed() {}${'var a=1;'.repeat(10_000)}`,
    };
    for (let at = 0; at < PARTS; at++) {
      const next = (at + 1) % PARTS;
      files[`parts/${at}.ts`] =
        `import { step${next} } from './${next}';\nexport const step${at} = () => step${next}();${PADDING}`;
    }
    const first = await indexed(box, files, 'first');
    const grown = await indexed(box, { 'package.json': files['package.json'] }, 'grown');
    writeFiles(grown.project.root, files);

    const [seen, expected] = await Promise.all(
      [first, grown].map(async (engine) => {
        const index = await engine.index();
        const edges = index.files().flatMap(({ key }) => index.edgesIn(key));
        return { edges, surface: { ...index.surface() }, skipped: index.skipped().map(({ path }) => path) };
      }),
    );
    assert.deepEqual(seen, expected);
    assert.deepEqual(seen.skipped, ['z-deep.ts', 'z-packed.js']);
    assert.equal(seen.edges.filter(({ kind }) => kind === 'calls').length, PARTS + 3);
  });
});
