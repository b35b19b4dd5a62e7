import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { findSimilarImplementations, type ProjectHandle, retrieveContext } from '../../server/src/engine/library';
import { estimateTokens } from '../../server/src/text/tokens';
import { termsOf, wordsOf } from '../../server/src/text/words';
import { commitAll, git, useSandbox, writeFiles } from '../tools/sandbox';
import { openShop } from './shop';

describe('words', () => {
  it('splits identifiers, and drops accents', () => {
    assert.deepEqual(wordsOf('parseHTTPHeader getURLs Größe_café'), [
      'parse',
      'http',
      'header',
      'get',
      'urls',
      'grosse',
      'cafe',
    ]);
  });

  it('brings the forms of a word to one term', () => {
    for (const [a, b] of [
      ['retry', 'retries'],
      ['scraper', 'scraping'],
      ['config', 'configuration'],
      ['webhooks', 'webHook'],
    ]) {
      assert.ok(termsOf(b).includes(termsOf(a)[0]), `${a} and ${b}`);
    }
  });
});

describe('query', () => {
  const box = useSandbox('suite');
  let shop: ProjectHandle;
  before(async () => void (shop = await openShop(box, { Dockerfile: 'FROM node\n' })));

  const FIRST: [task: string, path: string, strength?: string][] = [
    ['retry a failed webhook', 'src/hooks/delivery.ts'],
    ['Error: Payload is empty', 'src/hooks/delivery.ts'],
    ['removeOrder', 'src/orders/store.ts', 'strong'],
    ['why is computeTax so slow?', 'src/money/tax.ts', 'strong'],
    ['who sets SHOP_DATABASE_URL', 'src/orders/store.ts', 'strong'],
    ['look at src\\money\\invoice.ts please', 'src/money/invoice.ts', 'strong'],
    ['https://shop.example/api/orders/17?force=1 gives a 500', 'src/server.ts', 'strong'],
    ['table:orders', 'db/schema.sql', 'strong'],
    [
      'TypeError\n    at run (/srv/app/src/money/tax.ts:2:9)\n    at /srv/app/src/server.ts:5:3',
      'src/money/tax.ts',
      'strong',
    ],
    [
      'Traceback (most recent call last):\n  File "/a/src/server.ts", line 5\n  File "/a/src/money/tax.ts", line 2',
      'src/money/tax.ts',
    ],
    ['File "/venv/lib/python3.12/site-packages/money/invoice.ts", line 2', 'src/money/invoice.ts', 'strong'],
    ['add a column to the orders table', 'db/schema.sql'],
    ['The table `public.orders` does not exist', 'db/schema.sql', 'strong'],
    ['no such table: orders', 'db/schema.sql', 'strong'],
    ['column orders.paid does not exist', 'db/schema.sql', 'strong'],
    ['table:orders.total', 'db/schema.sql', 'strong'],
    ['tidy up src/hooks/.', 'src/hooks/delivery.ts', 'strong'],
    ['what is left to do (in src\\web)?', 'src/web/cancel-button.ts', 'strong'],
    ["Cannot find module '@/money/tax'", 'src/money/tax.ts', 'strong'],
    ['shrink the Dockerfile', 'Dockerfile', 'strong'],
    ['undo', 'src/money/tax.ts', 'weak'],
    ['Rechnung drucken', 'src/money/invoice.ts'],
    ['請求書を印刷', 'src/money/invoice.ts'],
    ['roll back a canary deployment', 'docs/releasing.md'],
  ];
  for (const [task, path, strength] of FIRST) {
    it(`puts ${path} first for ${JSON.stringify(task.slice(0, 40))}`, async () => {
      const answer = await shop.query({ task });
      assert.equal(answer.items[0]?.path, path);
      if (strength) assert.equal(answer.strength, strength);
    });
  }

  it('counts a named file once', async () => {
    const [{ reasons }] = (await shop.query({ task: 'src/money/tax.ts:2' })).items;
    assert.deepEqual(reasons, ['the task names its line 2']);
  });

  it('says so when nothing is relevant', async () => {
    for (const task of ['thanks, looks good, go ahead', 'now add a test for it', 'quantum banana', '???']) {
      const { strength, items, text } = await retrieveContext(task, shop);
      assert.deepEqual([strength, items], ['none', []], task);
      assert.match(text, /^Nothing in the project bears on that/);
    }
  });

  it('gives the signature and the slice, and source text only on request', async () => {
    const [item] = (await shop.query({ task: 'removeOrder' })).items;
    assert.match(item.symbols[0].signature, /removeOrder\(id: string\)/);
    const links = item.slice.map(({ kind, name }) => `${kind} ${name}`);
    for (const link of [
      'request onCancel',
      'route DELETE /api/orders/{id}',
      'table orders',
      'test src/orders/store.test.ts',
    ]) {
      assert.ok(links.includes(link), `${link} is not among ${links.join(', ')}`);
    }
    assert.equal(item.text, undefined);
    const [bare] = (await shop.query({ task: 'removeOrder', source: true, depth: 0 })).items;
    assert.match(bare.text!, /^5: .*DELETE FROM orders/m);
    assert.deepEqual(bare.slice, []);
  });

  it('keeps to the scopes, and leaves out what was given', async () => {
    const { items } = await shop.query({ task: 'orders', scopes: ['src/web'], limit: 10 });
    assert.deepEqual(
      items.map(({ path }) => path),
      ['src/web/cancel-button.ts'],
    );
    const first = await shop.query({ task: 'computeTax' });
    const again = await shop.query({ task: 'computeTax', omit: first.items.map(({ id }) => id) });
    assert.deepEqual([first.items.length, again.items], [1, []]);
  });

  it('never exceeds a budget, and says when it cut', async () => {
    const task = 'remove an order, retry a webhook, größe';
    const whole = await retrieveContext(task, shop, { source: true });
    const holds = fc.asyncProperty(
      fc.integer({ min: 1, max: 400 }),
      fc.integer({ min: 1, max: 1500 }),
      async (tokens, maxBytes) => {
        const { text, truncated } = await retrieveContext(task, shop, {
          maxApproxTokens: tokens,
          maxBytes,
          source: true,
        });
        assert.ok(estimateTokens(text) <= tokens && Buffer.byteLength(text) <= maxBytes);
        assert.equal(truncated, text !== whole.text);
      },
    );
    await fc.assert(holds, { seed: 1, numRuns: 30 });
  });

  it('finds prior art by what it does', async () => {
    assert.equal((await findSimilarImplementations('retry a failed webhook', shop))[0].name, 'scheduleWebhookRetries');
    assert.equal((await findSimilarImplementations('deleteOrder', shop))[0].name, 'removeOrder');
    assert.deepEqual(await findSimilarImplementations('launchRocket', shop), []);
  });
});

describe('query, as the project changes', () => {
  const box = useSandbox();

  it("finds a route's table behind the handler's many helpers", async () => {
    const checks = Array.from({ length: 12 }, (_, at) => `check${at}`);
    const shop = await openShop(box, {
      'src/purge.ts': `import express from 'express';
import { removeOrder } from './orders/store';
${checks.map((name) => `function ${name}() {}`).join('\n')}
function purge() { ${checks.map((name) => `${name}();`).join(' ')} removeOrder('1'); }
express().post('/api/purge', purge);
`,
    });
    assert.match((await retrieveContext('POST /api/purge', shop)).text, /tables: writes `orders`/);
  });

  it('takes a chore for no strong match', async () => {
    const shop = await openShop(box, { 'src/type-error.ts': 'export function typeError(type, error) {}\n' });
    const { strength, items } = await shop.query({ task: 'fix the type error' });
    assert.deepEqual([strength, items[0].path], ['weak', 'src/type-error.ts']);
    assert.equal((await shop.query({ task: 'fix typeError' })).strength, 'strong');
  });

  it("does not translate another language's articles and pronouns", async () => {
    const messages = { Invoice: 'Rechnung', 'Tax warning': 'Wie viel wird es?' };
    const shop = await openShop(box, { 'locales/de.json': JSON.stringify(messages, null, 2) });
    assert.deepEqual((await shop.query({ task: 'Wie wird die Rechnung erstellt?' })).readAs, ['invoice']);
  });

  it('learns from new commits, follows renames, and forgets what was undone', async () => {
    const shop = await openShop(box);
    const found = async () =>
      (await shop.query({ task: 'luxembourg surcharge' })).items.map((it) => [it.path, it.provenance]);
    writeFiles(shop.root, { 'src/money/tax.ts': 'export const computeTax = () => 17;\n' });
    commitAll(shop.root, 'Apply the Luxembourg surcharge');
    assert.deepEqual(await found(), [['src/money/tax.ts', ['git']]]);
    renameSync(join(shop.root, 'src/money/tax.ts'), join(shop.root, 'src/money/vat.ts'));
    commitAll(shop.root, 'Rename');
    assert.deepEqual(await found(), [['src/money/vat.ts', ['git']]]);
    git(shop.root, 'reset', '--hard', 'HEAD~2');
    assert.deepEqual(await found(), []);
  });

  it('brings the constraints of the code, and marks stale ones', async () => {
    const shop = await openShop(box);
    const claim = 'Never round before summing.';
    await shop.knowledgeAdd({ claim, category: 'constraints', evidence: ['computeTax'] });
    assert.match((await retrieveContext('computeTax', shop)).text, /^- constraint: Never round/m);
    assert.doesNotMatch((await retrieveContext('signPayload', shop)).text, /Never round/);
    writeFiles(shop.root, { 'src/money/tax.ts': 'export function computeTax() {\n  return 0;\n}\n' });
    assert.match((await retrieveContext('computeTax', shop)).text, /^- STALE constraint: Never round/m);
  });
});
