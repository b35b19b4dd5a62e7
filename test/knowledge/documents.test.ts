import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { Engine } from '../../server/src/engine/engine';
import { pastCode } from '../../server/src/knowledge/documents/past-code';
import { PastFiles } from '../../server/src/knowledge/documents/past-files';
import { indexed, initialized } from '../tools/indexed';
import { commitAll, git, useSandbox, writeFiles } from '../tools/sandbox';

const app = (path: string) =>
  `import express from 'express';\nconst orders = express.Router().get('${path}', function list() { return 1; });\nexpress().use('/api', orders);`;
const scripts = (name: string) => JSON.stringify({ scripts: { [name]: 'tsc', test: 'mocha' } });
const GUIDE = `# Guide
Prices are in \`src/price.ts\`, [helpers](./src/util/) and \`computeTotal()\`.
\`GET /api/orders\` reads the \`order_lines\` table. Run \`npm run build\`, then \`npm test\`.
Examples such as \`src/your-file.ts\`, \`useState\`, \`GET /api/things\` and \`npm run anything\` never existed.
The bundle is \`out/main.js\`.
\`src/util/text.ts\` was moved long ago, and is no longer there.
`;

describe('check', () => {
  const box = useSandbox();
  const start = (files = {}) =>
    box.gitProject({
      'AGENTS.md': GUIDE,
      'notes.md': 'See `src/price.ts`.',
      'package.json': scripts('build'),
      'src/price.ts': 'export const rate = 1;',
      'src/util/text.ts': 'export const trim = 1;',
      'src/cart.ts': 'export function computeTotal() { return 2; }',
      'src/app.ts': app('/orders'),
      'db/001.sql': 'create table order_lines (id int, amount int);',
      'out/main.js': '',
      ...files,
    });
  const breakAll = (root: string) => {
    fs.renameSync(join(root, 'src/price.ts'), join(root, 'src/pricing.ts'));
    fs.renameSync(join(root, 'src/util'), join(root, 'src/helpers'));
    git(root, 'rm', '--quiet', 'out/main.js');
    writeFiles(root, {
      '.gitignore': 'out/',
      'package.json': scripts('compile'),
      'src/cart.ts': '// Once computeTotal.\nexport function sumUp() { return 2; }',
      'src/app.ts': app('/purchases'),
      'db/002.sql': 'alter table order_lines rename to line_items;',
    });
  };
  const check = async (root: string, input = {}) => (await Engine.open(root)).run('check', input);
  const found = async (root: string, input = {}) =>
    (await check(root, input)).items.map(
      ({ path, line, reference, replacement }) => `${path}:${line} ${reference} → ${replacement}`,
    );
  const DEAD = [
    'AGENTS.md:2 src/price.ts → src/pricing.ts',
    'AGENTS.md:2 ./src/util/ → ./src/helpers/',
    'AGENTS.md:2 computeTotal → sumUp',
    'AGENTS.md:3 /api/orders → /api/purchases',
    'AGENTS.md:3 order_lines → line_items',
    'AGENTS.md:3 build → compile',
  ];

  it('finds what was moved or renamed, before and after the commit, with no init', async () => {
    const root = start();
    assert.deepEqual(await found(root), []);
    breakAll(root);
    assert.deepEqual(await found(root), DEAD);
    commitAll(root);
    assert.deepEqual(await found(root), DEAD);
    assert.equal(fs.existsSync(join(box.stateHome, 'projects')), false);
  });

  it('checks the instruction file above several repositories', async () => {
    const api = box.gitProject(
      { 'src/price.ts': 'export const rate = 1;', 'cart.ts': 'export function computeTotal() { return 2; }' },
      'shop/api',
    );
    box.gitProject({ 'src/price.ts': 'export const rate = 2;' }, 'shop/web');
    const root = box.project({ 'AGENTS.md': 'See `api/src/price.ts`, `web/src/price.ts` and `computeTotal()`.' });
    assert.deepEqual(await found(root), []);
    git(api, 'mv', 'src/price.ts', 'src/pricing.ts');
    writeFiles(api, { 'cart.ts': 'export function sumUp() { return 2; }' });
    assert.deepEqual(await found(root), [
      '../AGENTS.md:1 api/src/price.ts → api/src/pricing.ts',
      '../AGENTS.md:1 computeTotal → sumUp',
    ]);
  });

  it('reads a document with a byte-order mark and CRLF alike, and other Markdown by setting', async () => {
    const root = start({
      'AGENTS.md': `\uFEFF${GUIDE.replaceAll('\n', '\r\n')}`,
      'ai-context.yaml': 'documents: [notes.md]',
    });
    breakAll(root);
    assert.deepEqual(await found(root), [...DEAD, 'notes.md:1 src/price.ts → src/pricing.ts']);
  });

  it('leaves examples and run-time paths alone, but not imports, commands or full paths', async () => {
    const root = start({
      'AGENTS.md': [
        'Name files like `price.ts`, and functions well (e.g., `computeTotal`).',
        'Use camelCase: `computeTotal`.',
        '- Examples:',
        '  - Function: `computeTotal`',
        'State is kept in `data/state.json`.',
        '```js',
        "read('src/price.ts');",
        "import { rate } from './src/price.ts';",
        '```',
        '```sh',
        'cat "src/price.ts"',
        '```',
        'Follow a module such as `src/price.ts`. Then call `computeTotal`.',
      ].join('\n'),
      'data/state.json': '{}',
      'src/state.ts': "export const file = 'data/state.json';",
    });
    breakAll(root);
    fs.rmSync(join(root, 'data/state.json'));
    assert.deepEqual(await found(root), [
      'AGENTS.md:8 ./src/price.ts → ./src/pricing.ts',
      'AGENTS.md:11 src/price.ts → src/pricing.ts',
      'AGENTS.md:13 src/price.ts → src/pricing.ts',
      'AGENTS.md:13 computeTotal → sumUp',
    ]);
  });

  it('does not take the text of a tutorial for files and names that the project once had', async () => {
    const gone = ['plugins/chat/client.js', 'plugins/chat/steps/first.md', 'plugins/acme/index.js', 'config/a.json'];
    const root = start({
      'AGENTS.md': [
        'Bare paths (e.g. `steps/first.md`) start at the plugin. Every model begins with `acme/`.',
        'Use `@shop/testing`, and set `NODE_ENV`.',
        '```js',
        "import { api } from './client.js';",
        "schedule({ command: 'npm run build' });",
        '```',
        '```',
        'my-project/',
        '├── src/',
        '└── config/',
        '```',
      ].join('\n'),
      ...Object.fromEntries([...gone, '@shop/testing/index.js'].map((path) => [path, 'process.env.NODE_ENV;'])),
      'src/models.ts': "export const model = 'acme/large';",
    });
    git(root, 'rm', '--quiet', '-r', ...gone, '@shop');
    writeFiles(root, { 'package.json': scripts('compile') });
    assert.deepEqual(await found(root), []);
  });

  it('finds a name among hundreds of changed files', async () => {
    const many = (text) => Object.fromEntries(Array.from({ length: 201 }, (_, at) => [`many/${at}.sql`, text]));
    const root = start(many('select 1;'));
    breakAll(root);
    writeFiles(root, many('select 2;'));
    assert.deepEqual(await found(root), DEAD);
  });

  it('goes on, with a note, where the clone lacks an old file', async () => {
    const root = start({ 'src/big.ts': 'export const big = 1;' });
    const blob = git(root, 'rev-parse', 'HEAD:src/big.ts').trim();
    breakAll(root);
    writeFiles(root, { 'src/big.ts': 'export const big = 22;' });
    commitAll(root);
    fs.rmSync(join(root, '.git/objects', blob.slice(0, 2), blob.slice(2)));
    const { items, notes } = await check(root);
    assert.equal(items.length, DEAD.length);
    assert.match(notes.join(), /could not read earlier versions of src\/big\.ts/);
  });

  it('gives SARIF with the place and the fix', async () => {
    const root = start();
    breakAll(root);
    const [result] = ((await check(root, { format: 'sarif' })).sarif as any).runs[0].results;
    assert.deepEqual(result.locations[0].physicalLocation, {
      artifactLocation: { uri: 'AGENTS.md' },
      region: { startLine: 2, endLine: 2, startColumn: 16, endColumn: 28 },
    });
    assert.equal(result.fixes[0].artifactChanges[0].replacements[0].insertedContent.text, 'src/pricing.ts');
  });

  it('reports stale knowledge, and says that it cannot check documents without git', async () => {
    const engine = await indexed(box, { 'AGENTS.md': GUIDE, 'a.ts': 'export const rate = 1;' });
    await engine.run('knowledge.add', { claim: 'The rate is 1.', evidence: ['rate'] });
    writeFiles(engine.project.root, { 'a.ts': 'export const rate = 2;' });
    const { items, notes } = await engine.run('check', {});
    assert.deepEqual(
      items.map(({ rule, path }) => [rule, path]),
      [['stale-knowledge', 'a.ts']],
    );
    assert.match(notes[0], /without commits/);
  });

  it("reads no code for a script's name, and no tests for a symbol's", async () => {
    const root = start({ 'src/build.ts': 'export function build() {}', 'src/a.test.ts': 'function computeTotal() {}' });
    writeFiles(root, { 'src/build.ts': '', 'src/a.test.ts': '', 'src/cart.ts': '', 'package.json': scripts('make') });
    const engine = await initialized(root);
    const { project } = engine;
    const wanted = { names: ['computeTotal'], surface: [], scripts: ['build'] };
    const index = await engine.index();
    const files = new PastFiles(project, project.repositories[0]!, index, ['computeTotal', 'build']);
    const past = await pastCode(project, index, files, 'HEAD', wanted);
    assert.deepEqual(
      [...new Set(past.symbols.map(({ path }) => path)), ...past.manifests.keys()],
      ['src/cart.ts', 'package.json'],
    );
  });
});

describe('practices', () => {
  const box = useSandbox();

  it("puts the project's conventions first, and lets its own file replace a topic", async () => {
    const config = 'project: { conventions: [Money is in cents.] }\npractices: { testing: docs/tests.md }';
    const engine = await indexed(box, { 'ai-context.yaml': config, 'docs/tests.md': 'Only snapshots.' });
    const own = await engine.run('practices', { topic: 'how do I mock this?' });
    assert.deepEqual(
      [own.conventions, own.items],
      [['Money is in cents.'], [{ topic: 'testing', source: 'docs/tests.md', text: 'Only snapshots.' }]],
    );
    for (const topic of own.topics.filter((it) => it !== 'testing')) {
      assert.match((await engine.run('practices', { topic })).items[0].text, /^# .*\n\n- /, topic);
    }
  });
});
