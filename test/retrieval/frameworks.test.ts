import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type ContextFramework, type ProjectHandle, retrieveContext } from '../../server/src/engine/library';
import { useSandbox, writeFiles } from '../tools/sandbox';
import { openShop } from './shop';

const INFO = { name: 'tickets', version: '1.0.0', description: 'Open tickets.', capabilities: ['search' as const] };
const NOTE = { kind: 'ticket', text: 'Refunds are late.', reasons: ['open'], confidence: 0.8 };

const moduleOf = (retrieve: string) =>
  `export default { ...${JSON.stringify(INFO)}, discover: () => true, async retrieve({ task }) { ${retrieve} } };`;

describe('context frameworks', () => {
  const box = useSandbox();
  let shop: ProjectHandle;
  beforeEach(async () => void (shop = await openShop(box)));
  const names = async () => (await shop.frameworks()).items.map(({ name }) => name);

  it('picks sources by name, and refuses an unknown one', async () => {
    const { sources } = await shop.query({ task: 'tax', contextFramework: ['git,filesystem'] });
    assert.deepEqual(
      sources.map(({ name }) => name),
      ['filesystem', 'git'],
    );
    await assert.rejects(shop.query({ task: 'tax', contextFramework: ['nope'] }), /Pick from: index/);
  });

  it('searches extra folders, however their files were saved, but not their secrets', async () => {
    const text = '\ufeff# Refunds\r\n\r\nChargebacks go to the café.\r\n';
    const wiki = box.project({ 'a/refunds.md': Buffer.from(text, 'utf16le'), '.env': 'CHARGEBACKS=1' }, 'wiki');
    const { notes } = await shop.query({ task: 'chargebacks', context: [wiki] });
    assert.deepEqual(
      notes.map((it) => [it.path, it.line, it.text]),
      [[join(wiki, 'a/refunds.md'), 3, 'Chargebacks go to the café.']],
    );
    await assert.rejects(shop.query({ task: 'tax', context: ['missing'] }), /is not a folder/);
  });

  it('ranks what a framework in the library finds, and reports one that misbehaves', async () => {
    const framework = (name: string, retrieve: ContextFramework['retrieve']) => ({
      ...INFO,
      name,
      discover: () => true,
      retrieve,
    });
    const frameworks = [
      framework('good', () => [NOTE, { path: 'src/money/tax.ts', reasons: ['in a ticket'], confidence: 0.9 }]),
      framework('throws', () => Promise.reject(new Error('No token'))),
      framework('hangs', () => new Promise(() => {})),
      framework('floods', () => Array.from({ length: 5000 }, () => NOTE)),
      framework('garbles', () => [{ ...NOTE, confidence: 7 }]),
    ];
    const { items, notes, sources, text } = await retrieveContext('refunds', shop, { frameworks, timeLimitMs: 300 });
    assert.deepEqual([items[0].path, items[0].provenance, notes[0].text], ['src/money/tax.ts', ['good'], NOTE.text]);
    const statuses = frameworks.map(({ name }) => sources.find((it) => it.name === name)?.status);
    assert.deepEqual(statuses, ['served', 'failed', 'timed-out', 'fell-back', 'failed']);
    assert.match(text, /throws \(failed: No token\)/);
  });

  it('runs a module only once it is allowed, and only as it was then', async () => {
    const mark = box.path('ran');
    const touch = `import fs from 'node:fs'; fs.writeFileSync(${JSON.stringify(mark)}, '');`;
    writeFiles(shop.root, { 'tools/tickets.mjs': touch + moduleOf(`return [${JSON.stringify(NOTE)}];`) });
    await assert.rejects(shop.query({ task: 'refunds', contextFramework: ['tools/tickets.mjs'] }), /frameworks allow/);
    assert.equal(existsSync(mark), false);

    await shop.frameworksAllow({ location: 'tools/tickets.mjs' });
    const ask = (quick = false) => retrieveContext('late refunds', shop, { quick });
    assert.match((await ask()).text, /ticket: Refunds are late/);
    assert.doesNotMatch((await ask(true)).text, /ticket: /);

    writeFiles(shop.root, { 'tools/tickets.mjs': moduleOf('return [];') });
    assert.match((await ask()).text, /tickets \(failed: Its code has changed/);
    await shop.frameworksRemove({ name: 'tickets' });
    assert.ok(!(await names()).includes('tickets'));
  });

  it('takes one from a git URL, and ends it when it never returns', async () => {
    const origin = box.gitProject({ 'index.mjs': moduleOf('for (;;);') }, 'tickets');
    await shop.frameworksAllow({ location: pathToFileURL(origin).href });
    const { items, sources } = await retrieveContext('computeTax', shop, { timeLimitMs: 500 });
    assert.equal(items[0].path, 'src/money/tax.ts');
    assert.equal(sources.find(({ name }) => name === 'tickets')?.status, 'timed-out');
  });

  it('says what a module lacks', async () => {
    writeFiles(shop.root, { 'empty.mjs': `export default ${JSON.stringify(INFO)};` });
    await assert.rejects(shop.frameworksAllow({ location: 'empty.mjs' }), /discover is not a function/);
  });

  it('lists acc only where it is installed', async () => {
    const result = { results: [{ kind: 'contract', path: 'AGENTS.md', line: 3, snippet: 'Refunds need approval.' }] };
    const manifest = { name: 'acc-code-context', version: '0.6.9', bin: { acc: 'bin/acc.js' } };
    const script = `console.log(${JSON.stringify(JSON.stringify({ schema_version: 1, result }))});`;
    const home = box.project({ 'package.json': JSON.stringify(manifest), 'bin/acc.js': script }, 'acc');
    mkdirSync(box.path('bin'));
    symlinkSync(join(home, 'bin/acc.js'), box.path('bin/acc'));
    const { PATH } = process.env;
    try {
      process.env.PATH = '';
      assert.deepEqual(await names(), ['index', 'filesystem', 'git', 'knowledge', 'memory']);
      process.env.PATH = box.path('bin') + delimiter + PATH;
      assert.match((await retrieveContext('refunds', shop)).text, /contract: Refunds need approval/);
    } finally {
      process.env.PATH = PATH;
    }
  });

  it('fuses embeddings, embeds a file once, and goes on without the server', async () => {
    const sent: string[] = [];
    const server = createServer((request, response) => {
      void request.toArray().then((chunks) => {
        const { input } = JSON.parse(Buffer.concat(chunks).toString()) as { input: string[] };
        sent.push(...input);
        const data = input.map((text, index) => ({ index, embedding: /levy|computeTax/.test(text) ? [1, 0] : [0, 1] }));
        response.end(JSON.stringify({ data }));
      });
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    try {
      await shop.frameworksEmbed({
        url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
        model: 'small',
      });
      sent.length = 0;
      writeFiles(shop.root, { 'src/new.ts': 'export const fresh = 1;\n' });
      const { items } = await shop.query({ task: 'levy' });
      assert.deepEqual([items[0].path, items[0].provenance], ['src/money/tax.ts', ['embeddings']]);
      assert.deepEqual(
        sent.map((text) => text.split('\n')[0]),
        ['levy', 'src/new.ts'],
      );
    } finally {
      server.close().closeAllConnections();
    }
    const { items, text } = await retrieveContext('computeTax', shop);
    assert.equal(items[0].path, 'src/money/tax.ts');
    assert.match(text, /embeddings \(failed: .*could not be reached/);
  });
});
