import assert from 'node:assert/strict';
import { changesSince } from '../../server/src/changes/compare';
import { initialized, manifest } from '../tools/indexed';
import { useSandbox, writeFiles } from '../tools/sandbox';

const TOTAL = `
  export function total(items: number[]) {
    const sum = items.reduce((a, b) => a + b, 0);
    return Math.round(sum * 100) / 100;
  }
`;

const app = (route: string) => `
  import express from 'express';
  import { total } from './cart';

  function requireUser(req, res, next) {
    if (!req.user) return res.sendStatus(401);
    next();
  }

  const showCart = (req, res) => res.json(total([]));

  express().${route};
`;

const FILES = {
  'package.json': manifest('express'),
  'cart.ts': TOTAL,
  'app.ts': app("get('/carts/:id', requireUser, showCart)"),
  'schema.sql': 'create table carts (id int, note text);',
};

describe('comparing two states', () => {
  const box = useSandbox();

  async function after(edits) {
    const root = box.gitProject(FILES);
    const engine = await initialized(root);
    writeFiles(root, edits);
    const { project } = engine;
    const changes = await changesSince(project, await engine.index(), new Map([[project.repositories[0], 'HEAD']]));
    const describe = (it) => `${it.change} ${(it.after ?? it.before).name}`;
    return {
      ...changes,
      symbols: changes.symbols.filter((it) => (it.after ?? it.before).kind !== 'module').map(describe),
      nodes: changes.nodes.map((it) => [describe(it), ...it.parts.map(({ change, name }) => `${change} ${name}`)]),
    };
  }

  it('takes layout and comments for no change', async () => {
    const { files, symbols, nodes, edges } = await after({ 'app.ts': `// The shop.\n\n${FILES['app.ts']}` });
    assert.deepEqual(files, [{ change: 'changed', repo: 'root', path: 'app.ts' }]);
    assert.deepEqual([symbols, nodes, edges], [[], [], { added: [], removed: [] }]);
  });

  it('follows a function that moved', async () => {
    const { symbols } = await after({ 'cart.ts': "export * from './sums';", 'sums.ts': TOTAL });
    assert.deepEqual(symbols, ['moved total']);
  });

  it('sees the call that a rename broke in a file that did not change', async () => {
    const { symbols, edges } = await after({ 'cart.ts': TOTAL.replace('total', 'sumOf') });
    assert.deepEqual(symbols, ['renamed sumOf']);
    assert.deepEqual(
      edges.removed.map(({ kind, from, to }) => `${from} ${kind} ${to}`),
      ['root:app.ts#showCart calls root:cart.ts#total'],
    );
  });

  it('knows a route under a new path by its handler', async () => {
    const { nodes } = await after({ 'app.ts': app("get('/baskets/:id', requireUser, showCart)") });
    assert.deepEqual(nodes, [['renamed GET /baskets/{id}']]);
  });

  it('names the guards and columns that came and went', async () => {
    const { nodes } = await after({
      'app.ts': app("get('/carts/:cartId', showCart)"),
      'schema.sql': 'create table carts (id bigint, owner text);',
    });
    assert.deepEqual(nodes, [
      ['changed GET /carts/{cartId}', 'removed requireUser'],
      ['changed carts', 'changed id', 'removed note', 'added owner'],
    ]);
  });
});
