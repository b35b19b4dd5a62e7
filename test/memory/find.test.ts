import assert from 'node:assert/strict';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { mergeBundles, parseBundle } from '../../server/src/hosts/dashboard/bundles';
import { changeSettings } from '../../server/src/retrieval/user/settings';
import { bookshop } from '../hosts/built';
import { useSandbox, writeFiles } from '../tools/sandbox';
import { CART, claudeLog, codexLog, shopWithLogs } from './logs';

describe('finding in memory', function () {
  const box = useSandbox();

  async function remembered() {
    const plan = [{ type: 'tool_use', name: 'ExitPlanMode', input: { plan: '# Ship invoices\n\nrun_id: night-42' } }];
    const shop = await shopWithLogs(box, (root) => ({
      '.claude/projects/p/a.jsonl': claudeLog(root, [
        'How should the cart total round money?',
        'We decided to keep `cartTotal` in whole cents.',
      ]),
      '.claude/projects/p/b.jsonl': claudeLog(root, ['Plan the invoices.', plan], { day: 5 }),
      '.codex/sessions/rollout-9.jsonl': codexLog(root, ['Show money in the footer.', 'Done.'], { day: 9 }),
    }));
    await shop.imported();
    const { folder, ignoreFile } = await shop.engine.run('memory.refs', {});
    const search = (text, more = {}) => shop.engine.run('memory.search', { text, ...more });
    return { ...shop, folder, ignoreFile, search };
  }

  it('ranks, filters by front matter, and reads under a cap', async () => {
    const { engine, search } = await remembered();
    const { items, servedBy } = await search('rounding money');
    assert.deepEqual([items.map(({ agent }) => agent), servedBy], [['claude-code', 'codex'], 'keywords']);
    assert.match(items[0]!.text, /whole cents/);
    const titles = async (filter) => (await engine.run('memory.steer', filter)).items.map(({ title }) => title);
    assert.deepEqual(await titles({ kind: 'plan', run: 'night-42' }), ['Ship invoices']);
    assert.deepEqual(await titles({ since: '2026-01-06', until: '2026-01-09', branch: 'dev' }), [
      'Show money in the footer.',
    ]);
    const part = await engine.run('memory.read', { id: items[0]!.id.slice(0, 6), maxChars: 10 });
    assert.deepEqual([part.messages.map(({ text }) => text), part.nextOffset], [['How should'], 10]);
    await assert.rejects(engine.run('memory.read', { id: '../../config' }), /no chunk/);
  });

  it('follows the corpus and the ignore file, and survives the loss of its index', async () => {
    const { engine, search, folder, ignoreFile, imported } = await remembered();
    const [{ path, id }] = (await search('footer')).items as any;
    fs.writeFileSync(
      join(folder, path),
      fs.readFileSync(join(folder, path), 'utf8').replaceAll('footer', 'sidebar').replaceAll('\n', '\r\n'),
    );
    assert.deepEqual([(await search('footer')).total, (await search('sidebar')).total], [0, 1]);
    fs.rmSync(join(dirname(folder), 'index'), { recursive: true });
    assert.equal((await imported({ fullRescan: true })).added, 0);
    fs.writeFileSync(ignoreFile, '\ufeff# Not these\r\ncodex/\r\n');
    assert.equal((await search('sidebar')).total, 0);
    await assert.rejects(engine.run('memory.read', { id }), /hidden/);
    writeFiles(folder, { 'newer.md': '---\nformatVersion: 2\n---\n' });
    await assert.rejects(search('money'), /newer format/);
  });

  it('feeds query and why, and says when the code has changed', async () => {
    const { root, engine } = await remembered();
    const note = async () =>
      (await engine.run('query', { task: 'round the cart total to cents' })).notes.find(
        ({ kind }) => kind === 'memory',
      )!;
    const said = async () => (await engine.run('why', { target: 'cartTotal', commits: false })).said[0]!;
    assert.match((await note()).text, /^On 2026-01-01, said with claude-code: "user: How.* assistant: We.*whole cents/);
    writeFiles(root, { 'src/cart.ts': CART.replace('=> 1', '=> 2') });
    assert.deepEqual([(await note()).stale, (await said()).stale], [false, false]);
    writeFiles(root, { 'src/cart.ts': CART.replace('cents.length', 'cents.length / 100') });
    assert.deepEqual([(await note()).stale, (await said()).stale], [true, true]);
  });

  it('says whether embeddings served it', async () => {
    const { engine, search } = await remembered();
    const server = createServer(async (request, response) => {
      const { input } = JSON.parse(Buffer.concat(await request.toArray()).toString());
      response.end(
        JSON.stringify({
          data: input.map((text, index) => ({ index, embedding: /footer|bottom/.test(text) ? [1, 0] : [0, 1] })),
        }),
      );
    });
    await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
    try {
      const embeddings = { url: `http://127.0.0.1:${(server.address() as any).port}/v1`, model: 'stand-in' };
      await changeSettings(await engine.state(), (settings) => ({ ...settings, embeddings }));
      const { items, servedBy } = await search('bottom');
      assert.deepEqual([items.map(({ agent }) => agent), servedBy], [['codex'], 'embeddings']);
      server.removeAllListeners('request').on('request', (_, response) => response.writeHead(500).end());
      const fallen = await search('footer');
      assert.deepEqual([fallen.total, fallen.servedBy], [1, 'keywords']);
      assert.match(fallen.note!, /Embeddings failed/);
    } finally {
      server.close().closeAllConnections();
    }
  });

  it('writes a report in which text stays text, and whose bundles merge', () => {
    const shop = bookshop(box);
    const text = 'We decided to print </script><b>as it is</b>.';
    writeFiles(box.home, {
      '.claude/projects/p/a.jsonl': claudeLog(shop.root, [text]) + claudeLog(shop.root, ['Later.'], { day: 9 }),
    });
    assert.equal(shop.json('memory', 'import').added, 2);
    const bundleOf = (...filter) => {
      const page = fs.readFileSync(shop.json('memory', 'report', box.path('report.html'), ...filter).path, 'utf8');
      assert.equal(page.match(/<\/script>/g)!.length, 2);
      return parseBundle(/application\/json">(.*)<\/script>/.exec(page)![1]!);
    };
    const first = bundleOf('--until', '2026-01-02');
    assert.deepEqual(
      first.statements.map((it) => it.text),
      [text],
    );
    assert.deepEqual(
      mergeBundles([first, bundleOf()]).chunks.map(({ title }) => title),
      ['Later.', text],
    );
    assert.throws(() => parseBundle('{"chunks": [{}], "statements": []}'), /not a bundle/);
  });
});
