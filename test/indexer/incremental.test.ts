import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { applyEdits } from '../review/reviewing';
import { indexed, initialized } from '../tools/indexed';
import { commitAll, git, useSandbox, writeFiles } from '../tools/sandbox';
import { PATHS, START, VERSIONS } from '../tools/versions';

const everything = async (engine) => {
  const index = await engine.index();
  return [
    await engine.run('export', {}),
    { ...index.surface() },
    index.files().map(({ key }) => index.edgesIn(key)),
    index.unresolvedCalls('total'),
  ];
};

/** How many files are linked after the edits, which must leave the index as a fresh one is. */
async function linkedAfter(engine, edits) {
  applyEdits(engine.project.root, edits);
  const { linked } = await engine.run('refresh', {});
  const incremental = await everything(engine);
  await engine.update({ rebuild: true });
  assert.deepEqual(incremental, await everything(engine), JSON.stringify(edits));
  return linked;
}

describe('incremental indexing', () => {
  const box = useSandbox();

  it('equals a fresh index after any edits, moves, deletions and branch switches', async () => {
    const root = box.gitProject(START);
    git(root, 'branch', 'other');
    const engine = await initialized(root);
    const path = fc.constantFrom(...PATHS);
    const step = fc.oneof(
      { weight: 8, arbitrary: fc.tuple(fc.constant('edit'), path, fc.nat(3)) },
      { weight: 2, arbitrary: fc.tuple(fc.constant('delete'), path) },
      { weight: 1, arbitrary: fc.tuple(fc.constant('move'), path, path) },
      { weight: 1, arbitrary: fc.tuple(fc.constant('switch'), fc.constantFrom('main', 'other')) },
    );
    const apply = ([action, name, other]: any[]) => {
      const file = join(root, name);
      if (action === 'edit') writeFiles(root, { [name]: VERSIONS[name][other % VERSIONS[name].length] });
      else if (action === 'switch') git(root, 'checkout', '--quiet', (commitAll(root), name));
      else if (action === 'move' && fs.existsSync(file)) writeFiles(root, { [other]: fs.readFileSync(file) });
      if (action === 'delete' || (action === 'move' && name !== other)) fs.rmSync(file, { force: true });
    };
    for (const [round, steps] of fc
      .sample(fc.array(step, { minLength: 1, maxLength: 2 }), { seed: 11, numRuns: 150 })
      .entries()) {
      steps.forEach(apply);
      const incremental = await everything(engine);
      await engine.update({ rebuild: true });
      assert.deepEqual(incremental, await everything(engine), `round ${round}: ${JSON.stringify(steps)}`);
    }
  }).timeout(120_000);

  it('equals a fresh index however barrels come, go and pass each other on', async () => {
    const [modules, names] = [
      ['a', 'b', 'c', 'ignored'],
      ['p', 'q'],
    ];
    const [module, name] = [fc.constantFrom(...modules), fc.constantFrom(...names)];
    const line = fc.oneof(
      module.map((from) => `export * from './${from}';`),
      fc.tuple(name, module).map(([it, from]) => `export { ${it} } from './${from}';`),
      fc.tuple(name, fc.nat(9)).map(([it, version]) => `export const ${it} = '/v${version}';`),
    );
    const edit = fc.tuple(module, fc.option(fc.array(line, { maxLength: 3 }).map((lines) => lines.join('\n'))));
    const users = modules.flatMap((from) =>
      names.map((it) => [`use-${from}-${it}.ts`, `import { ${it} } from './${from}';\nfetch('/api' + ${it});`]),
    );
    const engine = await initialized(box.gitProject({ '.gitignore': 'ignored.ts', ...Object.fromEntries(users) }));
    const { root } = engine.project;
    for (const edits of fc.sample(fc.array(edit, { minLength: 1, maxLength: 2 }), { seed: 5, numRuns: 150 })) {
      for (const [file, text] of edits) {
        if (text === null) fs.rmSync(join(root, `${file}.ts`), { force: true });
        else writeFiles(root, { [`${file}.ts`]: text });
      }
      const incremental = await everything(engine);
      await engine.update({ rebuild: true });
      assert.deepEqual(incremental, await everything(engine), JSON.stringify(edits));
    }
  });

  it('parses only what changed, and links only what read it', async () => {
    const engine = await indexed(box, {
      'lib.ts': 'export function a() {}\nexport function b() {}',
      'uses-a.ts': "import { a } from './lib';\na();",
      'uses-b.ts': "import { b } from './lib';\nb();",
    });
    const counts = async () => {
      const { parsed, linked } = await engine.run('refresh', {});
      return [parsed, linked];
    };
    assert.deepEqual(await counts(), [0, 0]);
    writeFiles(engine.project.root, { 'lib.ts': 'export function a() { return 1; }\nexport function b() {}' });
    assert.deepEqual(await counts(), [1, 2]);
    fs.utimesSync(join(engine.project.root, 'lib.ts'), 1, 1);
    assert.deepEqual(await counts(), [0, 0]);
  });

  it('links only those that can mean a new file', async () => {
    const engine = await indexed(box, {
      'lib/index.ts': "export * from './clay';",
      'lib/clay.ts': 'export function wedge() {}',
      'uses-clay.ts': "import { wedge } from './lib';\nwedge();",
      'uses-kiln.ts': "import { fire } from './lib';\nfire();",
      'uses-glaze.ts': "import { dip } from './glaze';\ndip();",
    });
    const callers = async (target) => (await engine.run('callers', { target })).items.map(({ path }) => path);
    assert.equal(await linkedAfter(engine, { 'glaze.ts': 'export function dip() {}' }), 2);
    assert.deepEqual(await callers('dip'), ['uses-glaze.ts']);
    const barrel = "export * from './clay';\nexport * from './kiln';";
    assert.equal(await linkedAfter(engine, { 'lib/kiln.ts': 'export function fire() {}', 'lib/index.ts': barrel }), 3);
    assert.deepEqual(await callers('fire'), ['uses-kiln.ts']);
    assert.equal(await linkedAfter(engine, { 'lib/kiln.ts': null, 'lib/index.ts': "export * from './clay';" }), 2);
  });

  it('links those that name a model in text only for a new file where models stand', async () => {
    const engine = await indexed(box, {
      'requirements.txt': 'django',
      'shop/views.py': `from django.apps import apps\n\ndef pots():\n    return apps.get_model("shop", "Pot").objects.all()`,
    });
    assert.equal(await linkedAfter(engine, { 'shop/glaze.py': 'def dip(): pass' }), 1);
    assert.equal(
      await linkedAfter(engine, { 'shop/models.py': 'from django.db import models\nclass Pot(models.Model): pass' }),
      2,
    );
  });

  it('links again after an edit of a manifest only if it can change a link', async () => {
    const manifest = (fields) => JSON.stringify({ name: 'pots', main: 'a.js', dependencies: { ms: '1' }, ...fields });
    const engine = await indexed(box, {
      'package.json': manifest({}),
      'a.js': 'export function fire() {}',
      'b.js': 'export function fire() {}',
      'pages/api/kiln.js': "import { fire } from 'pots';\nexport default () => fire();",
    });
    const linkedWith = (fields) => linkedAfter(engine, { 'package.json': manifest(fields) });
    assert.equal(await linkedWith({ version: '2.0.0', scripts: { test: 'mocha' } }), 0);
    assert.equal(await linkedWith({ dependencies: { clsx: '2', ms: '2' } }), 0);
    assert.equal(await linkedWith({ main: 'b.js' }), 3);
    assert.equal(await linkedWith({ main: 'b.js', dependencies: { next: '15' } }), 3);
  });

  it('links again only those who import a subpath of `exports` that has come, gone or changed', async () => {
    const manifest = (subpaths) => JSON.stringify({ name: 'pots', exports: { '.': './a.js', ...subpaths } });
    const engine = await indexed(box, {
      'package.json': manifest({}),
      'a.js': 'export function fire() {}',
      'b.js': 'export function fire() {}',
      'barrel.js': "export * from 'pots/kiln';",
      'direct.js': "import { fire } from 'pots/kiln';\nfire();",
      'indirect.js': "import { fire } from './barrel';\nfire();",
      'whole.js': "import { fire } from 'pots';\nfire();",
    });
    const linkedWith = (subpaths) => linkedAfter(engine, { 'package.json': manifest(subpaths) });
    assert.equal(await linkedWith({ './glaze': './a.js' }), 0);
    assert.equal(await linkedWith({ './kiln': './a.js' }), 3);
    assert.equal(await linkedWith({ './kiln': { import: './b.js' } }), 3);
    assert.equal(await linkedWith({}), 3);
    assert.equal(await linkedWith({ './*': './b.js' }), 6);
  });

  it('links everything again after an edit of a configuration only if its paths have changed', async () => {
    const tsconfig = (file, options = {}) =>
      JSON.stringify({ compilerOptions: { paths: { '@kiln': [file] }, ...options } });
    const vite = (file, port) =>
      `export default { server: { port: ${port} }, resolve: { alias: { kiln: '${file}' } } };`;
    const engine = await indexed(box, {
      'tsconfig.json': '{ "extends": "./tsconfig.paths.json" }',
      'tsconfig.paths.json': tsconfig('./a.js'),
      'vite.config.js': vite('./a.js', 80),
      'a.js': 'export function fire() {}',
      'b.js': 'export function fire() {}',
      'main.js': "import { fire } from '@kiln';\nimport * as kiln from 'kiln';\nfire();\nkiln.fire();",
    });
    assert.equal(await linkedAfter(engine, { 'tsconfig.paths.json': tsconfig('./a.js', { strict: true }) }), 0);
    assert.equal(await linkedAfter(engine, { 'vite.config.js': vite('./a.js', 8080) }), 1);
    assert.equal(await linkedAfter(engine, { 'tsconfig.paths.json': tsconfig('./b.js') }), 4);
    assert.equal(await linkedAfter(engine, { 'vite.config.js': vite('./b.js', 8080) }), 4);
    assert.equal(await linkedAfter(engine, { 'tsconfig.json': '{}' }), 4);
  });

  it("follows an edit of the folders in a framework's configuration", async () => {
    const nuxt = (settings) => ({ 'nuxt.config.ts': `export default defineNuxtConfig({ ${settings} });` });
    const engine = await indexed(box, {
      ...nuxt(''),
      'package.json': JSON.stringify({ dependencies: { nuxt: '3' } }),
      'kiln/api/fire.ts': 'export default defineEventHandler(() => 1);',
      'shop/pages/pots.vue': '<template><p>Pots</p></template>',
    });
    const entriesAfter = async (settings) => {
      await linkedAfter(engine, nuxt(settings));
      const { route, screen } = (await engine.index()).surface().nodes;
      return [...route, ...screen].map(({ name }) => name);
    };
    assert.deepEqual(await entriesAfter("serverDir: 'kiln'"), ['ANY /api/fire']);
    assert.deepEqual(await entriesAfter("srcDir: 'shop'"), ['/pots']);
    assert.deepEqual(await entriesAfter(''), []);
  });

  it("links again for a dependency of Python's that hides a folder", async () => {
    const engine = await indexed(box, {
      'requirements.txt': 'arrow',
      'glaze/mix.py': 'def dip(): pass',
      'main.py': 'from glaze import mix\nmix.dip()',
    });
    assert.equal(await linkedAfter(engine, { 'requirements.txt': 'arrow==2\nrich' }), 0);
    assert.equal(await linkedAfter(engine, { 'requirements.txt': 'arrow\nglaze' }), 2);
  });

  it('reads an ignored barrel for its exports, and sees it change, without indexing it', async () => {
    const barrel = (base: string) => `export * from '../cart';\nexport const BASE = '${base}';`;
    const engine = await initialized(
      box.gitProject({
        '.gitignore': 'generated/',
        'generated/index.ts': barrel('/a'),
        'cart.ts': 'export function total() {}',
        'app.ts':
          "import express from 'express';\nimport { BASE, total } from './generated';\nexpress().get(BASE, () => total());",
      }),
    );
    assert.equal((await engine.run('callers', { target: 'total' })).items.length, 1);
    writeFiles(engine.project.root, { 'generated/index.ts': barrel('/bc') });
    assert.deepEqual(
      (await engine.run('routes', {})).items.map(({ pattern }) => pattern),
      ['/bc'],
    );
    assert.doesNotMatch(JSON.stringify(await engine.run('export', {})), /generated/);
  });

  it('skips what would hang or overflow the parser, and reads the next file well', async () => {
    const engine = await indexed(box, {
      'a-deep.ts': `x = ${'[\n'.repeat(20_000)}${']'.repeat(20_000)}`,
      'b-slow.ts': `${'async('.repeat(40)}x${')'.repeat(40)}`,
      'c-chain.ts': `x${'\n.a()'.repeat(20_000)}`,
      'd-minified.js': 'var a=1;'.repeat(10_000),
      'd-short.min.js': 'var a=1;',
      'e-image.dat': new Uint8Array([0, 1, 2, 0, 0, 255]),
      'f-fine.ts': 'export function fine() {}',
      'g-drawing.tsx': `export const Wave = () => <path d="M0 0 ${'l1.5 -2 '.repeat(10_000)}" />;`,
    });
    const index = await engine.index();
    assert.deepEqual(
      index.skipped().map(({ reason }) => reason),
      [
        'nested too deeply to parse',
        'took too long to parse',
        'nested too deeply to parse',
        'minified code',
        'minified code',
        'binary file',
      ],
    );
    assert.deepEqual([index.symbolsNamed('fine').length, index.outline('root:f-fine.ts')?.errorLine], [1, undefined]);
    assert.equal((await engine.run('refresh', {})).parsed, 0);
  });

  it('skips Python that would hang the parser or the walk, and reads the next file well', async () => {
    const engine = await indexed(box, {
      'a_comments.py': `def f():\n    x = 1\n${' #\n'.repeat(40_000)}    y = 2\n`,
      'b_namesakes.py': 'def f():0\n'.repeat(20_000),
      'c_fine.py': 'def fine(): pass',
    });
    const index = await engine.index();
    assert.deepEqual(
      index.skipped().map(({ reason }) => reason),
      ['took too long to parse', 'took too long to parse'],
    );
    assert.deepEqual([index.symbolsNamed('fine').length, index.outline('root:c_fine.py')?.errorLine], [1, undefined]);
  });

  it('writes views that are valid JSON with one record a line, and mends a damaged one', async () => {
    const engine = await indexed(box, START);
    const file = join((await engine.state()).stateDir, 'indexes/routes.json');
    const text = fs.readFileSync(file, 'utf8');
    assert.deepEqual([JSON.parse(text)[0].pattern, text.split('\n').length], ['/other/cart', 4]);
    fs.writeFileSync(file, text.slice(0, 20));
    await engine.run('refresh', {});
    assert.equal(fs.readFileSync(file, 'utf8'), text);
  });
});
