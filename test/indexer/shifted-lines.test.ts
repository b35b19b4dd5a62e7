import assert from 'node:assert/strict';
import fc from 'fast-check';
import { documentId } from '../../server/src/store/index-layout';
import { indexed, manifest } from '../tools/indexed';
import { useSandbox, writeFiles } from '../tools/sandbox';

/** One statement a line, so that any line may be moved, doubled, joined to the next or dropped. */
const FILES = {
  'app.ts': [
    "import express from 'express';",
    "import { orders, more } from './routes';",
    'const app = express();',
    "app.use('/api', orders());",
    "app.use('/v@1', more);",
  ],
  'routes.ts': [
    "import { Router } from 'express';",
    "import { Order } from './models';",
    "export const orders = () => Router().get('/orders', () => Order.findAll());",
    'export const more = Router();',
    "more.get('/open', () => Order.count());",
    'more.use(function guard() {});',
    "more.post('/closed', () => Order.create({}));",
  ],
  'models.ts': [
    "import { Sequelize, DataTypes } from 'sequelize';",
    'const db = new Sequelize();',
    "export const Order = db.define('order', { total: DataTypes.INTEGER });",
    "export const Buyer = db.define('buyer', { name: DataTypes.STRING });",
    'Order.belongsTo(Buyer);',
  ],
  'web.ts': ['export const send = (url) => fetch(url);', "send('/api/orders');", "fetch('/v@1/open');"],
};
const PATHS = Object.keys(FILES);
const START = {
  'package.json': manifest('express', 'sequelize'),
  ...Object.fromEntries(PATHS.map((path) => [path, FILES[path].join('\n')])),
};

const EDITS: Record<string, (lines: string[], at: number) => string[]> = {
  blank: (lines, at) => lines.toSpliced(at, 0, ''),
  call: (lines, at) => lines.toSpliced(at, 0, 'console.log(Date.now());'),
  request: (lines, at) => lines.toSpliced(at, 0, "fetch('/api/orders');"),
  variable: (lines, at) => lines.toSpliced(at, 0, 'process.env.PORT;'),
  tidy: (lines) => lines.filter((line) => line && !line.startsWith('console')),
  swap: (lines, at) => lines.toSpliced(at, 2, ...lines.slice(at, at + 2).reverse()),
  join: (lines, at) => lines.toSpliced(at, 2, lines.slice(at, at + 2).join(' ')),
  renumber: (lines) => lines.map((line) => line.replace(/@\d+/, (number) => `${number}0`)),
};

describe('an edit that shifts lines', () => {
  const box = useSandbox();

  it('moves routes, tables, requests and their edges without assembling them again', async () => {
    const engine = await indexed(box, START);
    const before = await engine.index();
    const lines = ({ nodes: { route: routes, table: tables }, requests, edges }) =>
      [routes, tables, tables.flatMap(({ columns }) => columns), requests, edges].map((all) =>
        all.map((it) => it.line),
      );
    const original = lines(before.surface());
    assert.deepEqual(
      original.map(({ length }) => length),
      [3, 2, 9, 2, 9],
    );
    for (const added of [1, 2]) {
      writeFiles(
        engine.project.root,
        Object.fromEntries(PATHS.map((path) => [path, 'console.log();\n'.repeat(added) + START[path]])),
      );
      const after = await engine.index();
      assert.deepEqual(
        lines(after.surface()),
        original.map((all) => all.map((line) => line + added)),
      );
      const id = documentId.surface('routes', 'edges');
      assert.equal(after.documents.reader.get(id), before.documents.reader.get(id));
    }
  });

  it('assembles only the requests where it also adds one', async () => {
    const engine = await indexed(box, START);
    const stored = async () => (await engine.index()).documents.reader.get(documentId.surface('routes', 'route'));
    const before = await stored();
    writeFiles(engine.project.root, { 'routes.ts': `fetch('/api/orders');\n${START['routes.ts']}` });
    const { nodes, requests } = (await engine.index()).surface();
    assert.deepEqual([nodes.route.map(({ line }) => line), requests.length], [[4, 8, 6], 3]);
    assert.ok(before);
    assert.equal(await stored(), before);
  });

  it('is no mere shift where two lines become one', async () => {
    const twice = (gap: string) => `import { Order } from './models';\nOrder.count();${gap}Order.findAll();`;
    const engine = await indexed(box, { ...START, 'routes.ts': twice('\n') });
    const reads = async () => (await engine.index()).surface().edges.map(({ kind, line }) => `${kind} ${line}`);
    assert.deepEqual(await reads(), ['reads 2', 'reads 3']);
    writeFiles(engine.project.root, { 'routes.ts': twice(' ') });
    assert.deepEqual(await reads(), ['reads 2']);
  });

  it('gives what a fresh index gives, also among edits that do more', async () => {
    const [engine, fresh] = [await indexed(box, START, 'edited'), await indexed(box, START, 'fresh')];
    const files = { ...FILES };
    const kind = fc.constantFrom('blank', 'call', ...Object.keys(EDITS));
    const edits = fc.sample(fc.tuple(fc.constantFrom(...PATHS), kind, fc.nat()), { seed: 5, numRuns: 160 });
    for (const [round, [path, edit, at]] of edits.entries()) {
      files[path] = round % 20 === 19 ? FILES[path] : EDITS[edit](files[path], at % files[path].length);
      for (const { project } of [engine, fresh]) writeFiles(project.root, { [path]: files[path].join('\n') });
      const expected = (await fresh.update({ rebuild: true })).index.surface();
      assert.deepEqual({ ...(await engine.index()).surface() }, { ...expected }, `round ${round}: ${edit} in ${path}`);
    }
  });
});
