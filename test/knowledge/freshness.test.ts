import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { openInitialized, readJson } from '../tools/knowledge';
import { git, useSandbox, writeFiles } from '../tools/sandbox';

const TOTAL = `export function total(items: number[], rate = 1) {
  const sum = items.reduce((a, b) => a + b, 0);
  if (sum > 100) {
    log('large');
  }
  return round(sum * rate);
}
`;
const ROUND = 'function round(value: number) {\n  return Math.round(value);\n}\n';
const FILES = {
  'package.json': '{ "dependencies": { "express": "5", "@prisma/client": "6" } }',
  'cart.ts': `${TOTAL}${ROUND}export class Cart {\n  @Logged()\n  private clear() {\n    send(\n      ready,\n      2,\n    );\n  }\n}\n`,
  'twice.ts':
    'function pick(a, b) {\n  if (a) {\n    return null;\n  }\n  if (b) {\n    return null;\n  }\n  return a;\n}\n',
  'app.ts':
    "import express from 'express';\nimport { router } from './routes';\nconst app = express();\napp.use('/api', router);\n",
  'routes.ts':
    "import { Router } from 'express';\nexport const router = Router();\nrouter.get('/carts/:id', auth, (req, res) => res.json(1));\nrouter.post('/carts', (req, res) => res.json(2));\n",
  'tax.py':
    '@cached\ndef tax(amount, rate=0.2):\n    """Doc."""\n    base = amount * rate\n    if base > 5:\n        warn("high")\n    return base\n',
  'migrations/001.sql': 'CREATE TABLE orders (\n  id int PRIMARY KEY,\n  cents int DEFAULT 0,\n  note text\n);\n',
  'report.sql': 'SELECT id\nFROM orders\nWHERE cents > 5\nORDER BY id;\n',
  'schema.prisma': 'model User {\n  id Int @id\n  role String @default("guest")\n  name String\n}\n',
  'deploy.yml': 'replicas: 2\nregion: north\n',
};

/** By target: its file, edits that are no change, and edits that are one. */
const CASES = {
  'cart.ts#total': [
    'cart.ts',
    [
      ["'large');", '"large") // why'],
      ['(a, b) =>', '(\na,\nb,\n) =>'],
      ['Math.round', 'Math.floor'],
    ],
    [
      ['> 100', '>= 100'],
      ['rate = 1', 'rate = 2'],
      ['export function total', 'function total'],
      ['export function', 'export async function'],
      [TOTAL, ''],
    ],
  ],
  'Cart.clear': [
    'cart.ts',
    [['class Cart', 'class Basket']],
    [
      ['private', 'public'],
      ['@Logged()', ''],
    ],
  ],
  'cart.ts': ['cart.ts', [['export class', '/** Doc. */\nexport class']], [['2,', '3,']]],
  'cart.ts:3-5': [
    'cart.ts',
    [
      ['  const sum', '  start();\n\n  const sum'],
      ["{\n    log('large');\n  }", '{ log("large") }'],
      ['sum * rate', 'sum'],
    ],
    [
      ['if (', 'while ('],
      ["'large'", "'big'"],
      ["');\n  }", "');\n    more();\n  }"],
    ],
  ],
  'cart.ts:15': ['cart.ts', [['2,', '3,']], [['ready,', '!ready,']]],
  'twice.ts:3': [
    'twice.ts',
    [
      ['function', '\n\nfunction'],
      ['null;\n  }\n  return a', '1;\n  }\n  return a'],
    ],
    [['return null', 'return 1']],
  ],
  'tax.py#tax': [
    'tax.py',
    [
      ['"high"', "'high'"],
      ['Doc.', 'Other.'],
    ],
    [
      ['@cached\n', ''],
      ['* rate', '/ rate'],
    ],
  ],
  'tax.py:4': [
    'tax.py',
    [
      ['    base =', '    check()\n    base ='],
      ['amount * rate', '(\n        amount * rate  # why\n    )'],
    ],
    [['* rate', '* rate + 1']],
  ],
  'tax.py:6': ['tax.py', [['"high")', '"high")\n        more()']], [['warn(', 'await warn(']]],
  'tax.py:3': ['tax.py', [['@cached', '\n@cached']], [['Doc.', 'Other.']]],
  'report.sql:3': [
    'report.sql',
    [
      ['SELECT id', '-- why\nselect id, note'],
      ['WHERE cents > 5', 'where\n  cents>5'],
    ],
    [['> 5', '> 5 AND id > 1']],
  ],
  'schema.prisma:3': [
    'schema.prisma',
    [['  role String ', '  age Int\n  role    String ']],
    [['"guest")', '"guest") @unique']],
  ],
  'deploy.yml:2': ['deploy.yml', [['replicas: 2', 'name: a\nreplicas: 3']], [['north', 'north east']]],
  'GET /api/carts/{id}': [
    'routes.ts',
    [
      ['json(2)', 'json(3)'],
      ["router.get('/carts/:id'", '\nrouter.get(\n"/carts/:id"'],
    ],
    [
      ['auth, ', ''],
      ['json(1)', 'json(4)'],
      ['router.get', 'router.put'],
    ],
  ],
  'table:orders': [
    'migrations/001.sql',
    [
      ['CREATE TABLE', '-- why\ncreate table'],
      ['(\n  id int PRIMARY KEY,\n  cents', '(id int PRIMARY KEY, cents'],
    ],
    [
      ['note text', 'note text,\n  paid bool'],
      ['DEFAULT 0', 'DEFAULT 1'],
    ],
  ],
  'table:orders.cents': [
    'migrations/001.sql',
    [['note text', 'note varchar(9)']],
    [
      ['cents int', 'cents bigint'],
      ['cents int', 'price int'],
    ],
  ],
  'table:User': [
    'schema.prisma',
    [['  name', '  // why\n  name']],
    [['name String', 'name String\n  @@index([name])']],
  ],
  'table:User.role': ['schema.prisma', [['name String', 'name String?']], [['"guest"', '"admin"']]],
} as Record<string, [string, string[][], string[][]]>;

describe('freshness of each kind of evidence', () => {
  const box = useSandbox('suite');
  let shop: Awaited<ReturnType<typeof openInitialized>>;
  before(async () => (shop = await openInitialized(box.project(FILES))));
  afterEach(() => writeFiles(shop.root, FILES));

  for (const [target, [path, harmless, changes]] of Object.entries(CASES)) {
    it(target, async () => {
      const id = await shop.record(target);
      for (const edit of [...harmless, ...changes]) {
        shop.replace(path, edit[0], edit[1]);
        assert.equal(await shop.status(id), harmless.includes(edit) ? 'ACTIVE' : 'STALE', JSON.stringify(edit));
        writeFiles(shop.root, { [path]: FILES[path] });
      }
      assert.equal(await shop.status(id), 'ACTIVE');
    });
  }
});

describe('freshness', () => {
  const box = useSandbox();
  const open = (more = {}) => openInitialized(box.gitProject({ ...FILES, ...more }));

  it('says what changed and since which commit, and only hints at a changed callee', async () => {
    const { root, record, replace, entry } = await open();
    const id = await record('total');
    replace('cart.ts', 'Math.round', 'Math.floor');
    assert.deepEqual((await entry(id)).hints, ['It calls round, which changed.']);
    replace('cart.ts', 'rate = 1', 'rate: number');
    const { reason } = await entry(id);
    assert.match(reason!, /rate = 1.*rate: number/);
    assert.ok(reason!.includes(`since commit ${git(root, 'rev-parse', '--short=7', 'HEAD')}`));
  });

  it('follows a renamed file, and a symbol that moves or is renamed', async () => {
    const { root, record, replace, entry } = await open();
    const ids = [
      await record('total'),
      await record('cart.ts:4'),
      await record('app.ts'),
      await record('deploy.yml:2'),
    ];
    replace('cart.ts', TOTAL, '');
    writeFiles(root, { 'sums.ts': `\n${TOTAL.replace('total', 'sumUp')}` });
    fs.mkdirSync(join(root, 'ops'));
    for (const name of ['app.ts', 'deploy.yml']) fs.renameSync(join(root, name), join(root, 'ops', name));
    replace('ops/app.ts', './routes', '../routes');
    const found: string[] = [];
    for (const id of ids) found.push(await entry(id).then(({ status, evidence }) => `${status} ${evidence[0].target}`));
    assert.deepEqual(found, [
      'ACTIVE sums.ts#sumUp',
      'ACTIVE sums.ts:5',
      'ACTIVE ops/app.ts',
      'ACTIVE ops/deploy.yml:2',
    ]);
  });

  it('takes neither an old twin nor a new copy for a move', async () => {
    const { root, record, replace, status } = await open({ 'old.ts': TOTAL });
    const [total, round] = [await record('cart.ts#total'), await record('round')];
    replace('cart.ts', TOTAL, '');
    writeFiles(root, { 'copy.ts': ROUND });
    replace('cart.ts', 'Math.round', 'Math.floor');
    assert.deepEqual([await status(total), await status(round)], ['STALE', 'STALE']);
  });

  it('keeps its verdicts while a file has a syntax error', async () => {
    const { record, replace, entry, status } = await open();
    const [total, round, route] = [await record('total'), await record('round'), await record('POST /api/carts')];
    replace('cart.ts', 'Math.round', 'Math.floor');
    assert.equal(await status(round), 'STALE');
    replace('cart.ts', 'const sum', '`const sum');
    replace('app.ts', 'const app', '`const app');
    assert.deepEqual([await status(total), await status(round), await status(route)], ['ACTIVE', 'STALE', 'ACTIVE']);
    assert.match((await entry(total)).hints![0], /cart\.ts:\d+ has a syntax error/);
  });

  it('judges a file that never parsed', async () => {
    const { record, replace, status } = await open({ 'odd.js': 'function a() { return 1 }\nlet = = 2' });
    const id = await record('odd.js#a');
    replace('odd.js', 'return 1', 'return 2');
    assert.equal(await status(id), 'STALE');
  });

  it("judges each checkout on its own, and keeps the main one's status in the record", async () => {
    const main = await open();
    const id = await main.record('total');
    git(main.root, 'worktree', 'add', '--quiet', '-b', 'side', box.path('side'));
    const side = await openInitialized(box.path('side'));
    const statuses = () => [
      ...[main, side].map(
        ({ stateDir }) => readJson(stateDir, 'indexes/knowledge.json').find((it) => it.id === id).status,
      ),
      readJson(main.recordsDir, `knowledge/modules/${id}.json`).status,
    ];
    side.replace('cart.ts', '100', '200');
    await side.project.refresh();
    assert.deepEqual(statuses(), ['ACTIVE', 'STALE', 'ACTIVE']);
    main.replace('cart.ts', '100', '300');
    await main.project.refresh();
    assert.deepEqual(statuses(), ['STALE', 'STALE', 'STALE']);
    assert.equal((await main.project.doctor()).checks.find((it) => it.id === 'knowledge')?.status, 'warn');
  });

  it('renews derived knowledge with the index', async () => {
    const { project, recordsDir, replace } = await open();
    const claim = (topic) => readJson(recordsDir, `knowledge/architecture/derived-root-${topic}.json`).claim;
    assert.equal(claim('routes'), 'It serves 2 routes, under /api/carts (2).');
    assert.match(claim('entry-points'), /: app\.ts\.$/);
    replace('routes.ts', "post('/carts'", "post('/orders'");
    await project.refresh();
    assert.equal(claim('routes'), 'It serves 2 routes, under /api/carts (1), /api/orders (1).');
  });
});
