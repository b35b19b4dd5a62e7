import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OPERATIONS, loadOperation } from '../../../server/src/engine/operations';
import { runCli } from '../../../server/src/hosts/cli/program';
import { useSandbox } from '../../tools/sandbox';
import { bookshop, builtCli, checkout } from '../built';

async function helpOf(...words) {
  const write = process.stdout.write.bind(process.stdout);
  let text = '';
  process.stdout.write = (chunk) => Boolean((text += chunk));
  try {
    assert.equal(await runCli([...words, '--help']), 0);
  } finally {
    process.stdout.write = write;
  }
  return text;
}

describe('the command line', () => {
  const sandbox = useSandbox('suite');
  let shop;
  before(() => {
    shop = bookshop(sandbox);
    assert.equal(shop.cli('init').status, 0);
  });

  it('gives every command help with an example and --json', async () => {
    for (const name of Object.keys(OPERATIONS)) {
      if (!(await loadOperation(name)).command) continue;
      const words = name.split('.');
      const help = await helpOf(...words);
      assert.match(help, new RegExp(`Example:\\n.*ai-context ${words.join(' ')}`), name);
      assert.match(help, /--json/, name);
    }
  });

  it('prints one JSON object, from any folder, under an alias too', () => {
    assert.equal(shop.json('routes', '-C', 'web/src').items.length, 3);
    assert.equal(shop.json('index').parsed, 0);
  });

  it('says nothing twice in the summaries of init and status', () => {
    const files = { 'package.json': '{}', 'bun.lock': '{}', 'bunfig.toml': '', 'a.png': '', 'b.png': '' };
    const root = sandbox.gitProject(files, 'summary');
    assert.match(shop.cli('init', '--no-instructions', '-C', root).stdout, /Skipped 2 binary files\./);
    assert.deepEqual(/Stack: .*/.exec(shop.cli('status', '-C', root).stdout)[0].match(/bun/g), ['bun']);
  });

  it('takes a flag whose value is optional', () => {
    const root = sandbox.gitProject({ 'a.ts': 'export function a() {}\nexport function b() { a(); }\n' }, 'diff');
    shop.cli('init', '--no-instructions', '-C', root);
    writeFileSync(join(root, 'a.ts'), 'export function a() { return 1; }\nexport function b() { a(); }\n');
    for (const ref of [[], ['main']])
      assert.equal(shop.json('impact', '-C', root, '--diff', ...ref).items[0].name, 'b');
  });

  it('takes numbers, lists and negated flags', () => {
    const { items, truncated } = shop.json('routes', '--limit', '1');
    assert.deepEqual([items.length, truncated], [1, true]);
    const { id } = shop.json(
      'knowledge',
      'add',
      '--claim',
      'Two.',
      '--evidence',
      'placeOrder',
      'table:orders',
      '--evidence',
      'BuyButton',
    );
    assert.equal(shop.json('knowledge', 'list').items.find((item) => item.id === id).evidence.length, 3);
    const other = bookshop(sandbox, 'other');
    assert.equal(other.cli('init', '--no-instructions').status, 0);
    assert.deepEqual(
      [shop, other].map(({ root }) => existsSync(join(root, 'AGENTS.md'))),
      [true, false],
    );
  });

  for (const args of [
    [],
    ['nothing'],
    ['constructor'],
    ['knowledge'],
    ['query'],
    ['routes', 'x', 'y', 'z'],
    ['routes', '--limit', 'x'],
    ['routes', '--limit=-1'],
  ]) {
    it(`exits 2 on wrong usage: ai-context ${args.join(' ')}`, () => {
      const { status, stdout, stderr } = shop.cli(...args);
      assert.deepEqual([status, stdout], [2, '']);
      assert.notEqual(stderr, '');
    });
  }

  for (const [typed, remedy] of [
    ['query where is shipping --limit 3', 'in quotes: "where is shipping".'],
    ['trace GET /orders', 'in quotes: "GET /orders".'],
    ['knowledge add --claim Delivery is free --evidence placeOrder', 'in quotes: "Delivery is free".'],
    ['query where --limit 3 is --source shipping', 'several words in quotes.'],
    ['init ../shop', '-C FOLDER'],
    ['serve ../shop', '-C FOLDER'],
  ]) {
    it(`says what to do with stray words: ai-context ${typed}`, () => {
      const { status, stdout, stderr } = shop.cli(...typed.split(' '), '--json');
      assert.equal(status, 2);
      for (const message of [stderr, JSON.parse(stdout).error.message]) assert.ok(message.includes(remedy), message);
    });
  }

  it('lets a hook pass over stray words', () => {
    const { status, stdout } = shop.cli('hook', 'claude-code', 'two', 'more');
    assert.deepEqual([status, stdout], [0, '{}\n']);
  });

  it('fails with a remedy, a stack trace only on request, and nothing written', () => {
    const { cli, json, home } = bookshop(sandbox, 'new');
    const { status, stderr } = cli('routes');
    assert.equal(status, 1);
    assert.match(stderr, /ai-context init/);
    assert.doesNotMatch(stderr, /\n +at /);
    assert.match(cli('routes', '--verbose').stderr, /\n +at /);
    assert.equal(json('routes').error.code, 'not-initialized');
    assert.equal(cli('doctor').status, 1);
    assert.equal(existsSync(home), false);
  });

  it('ends quietly when its reader has gone', async () => {
    const child = spawn(process.execPath, [builtCli, 'export'], { cwd: shop.root, env: shop.env });
    child.stdout.destroy();
    let errors = '';
    child.stderr.on('data', (data) => (errors += data));
    assert.deepEqual([(await once(child, 'close'))[0], errors], [0, '']);
  });

  it('exports the same graph when built, with the cut-down compiler, as from source', function () {
    const { root, env, cli } = bookshop(sandbox, 'large');
    cpSync(join(checkout, 'server/src/graph'), join(root, 'api/graph'), { recursive: true });
    cpSync(join(checkout, 'client/src'), join(root, 'web/client'), { recursive: true });
    cpSync(join(checkout, 'scripts'), join(root, 'web/scripts'), { recursive: true });
    const source = (...args) =>
      spawnSync(process.execPath, ['--import', 'tsx', 'server/src/hosts/cli/main.ts', ...args, '-C', root], {
        cwd: checkout,
        env: { ...env, TMPDIR: process.env.TMPDIR, AI_CONTEXT_HOME: `${env.AI_CONTEXT_HOME}-source` },
        encoding: 'utf8',
        maxBuffer: Infinity,
      });
    assert.equal(source('init', '--no-instructions').status, 0);
    assert.deepEqual(JSON.parse(cli('init', '--no-instructions', '--json').stdout).skipped, []);
    const lines = source('export').stdout.trimEnd().split('\n');
    assert.ok(lines.filter((line) => JSON.parse(line).kind === 'calls').length > 100);
    assert.deepEqual(cli('export').stdout.trimEnd().split('\n'), lines);
  });
});
