import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { basename, join } from 'node:path';
import { claimIndexFolder } from '../../server/src/store/index-folder';
import { INDEX_LAYOUT } from '../../server/src/store/index-layout';
import { bookshop, builtCli } from '../hosts/built';
import { indexed } from '../tools/indexed';
import { useSandbox, writeFiles } from '../tools/sandbox';

/** Permissions do not bind root, and a sandbox refuses writes that permissions allow. */
const REFUSE_WRITES = `
  const fs = require('node:fs');
  const isWrite = (name, flags) => name !== 'openSync' || /[wa+]/.test(flags);
  for (const name of ['mkdirSync', 'openSync', 'writeFileSync', 'appendFileSync', 'renameSync']) {
    const real = fs[name];
    fs[name] = (path, ...rest) => {
      if (String(path).startsWith(process.env.AI_CONTEXT_HOME) && isWrite(name, rest[0]))
        throw Object.assign(new Error('read-only'), { code: 'EROFS' });
      return real(path, ...rest);
    };
  }
`;

describe('hard conditions', () => {
  const box = useSandbox();

  it('a read-only state gives fresh answers, and refuses to record', () => {
    const { root, env, cli } = bookshop(box);
    cli('init', '--no-instructions');
    cli('start', '--goal', 'Quote prices');
    writeFiles(root, { 'api/quote.ts': 'export function quotePrice() {}\nexport const offer = () => quotePrice();\n' });
    writeFiles(box.root, { 'refuse.cjs': REFUSE_WRITES });
    const sandboxed = (...args) =>
      spawnSync(process.execPath, ['--require', box.path('refuse.cjs'), builtCli, ...args], {
        cwd: root,
        env,
        encoding: 'utf8',
      });

    assert.match(sandboxed('callers', 'quotePrice').stdout, /offer/);
    const questions = [
      'query quotePrice',
      'show offer',
      'why offer',
      'knowledge list',
      'briefing',
      'status',
      'check',
      'memory search price',
    ];
    for (const question of questions) assert.equal(sandboxed(...question.split(' ')).stderr, '', question);
    assert.match(sandboxed('knowledge', 'add', '--claim', 'It quotes.', '--evidence', 'offer').stderr, /read-only/);
  });

  it('a lack of memory is an error with a remedy', () => {
    const { root, env } = bookshop(box);
    const dense = Array.from({ length: 20_000 }, (_, at) => `export const a${at} = (b) => [b.c, { d: b }];`);
    writeFiles(root, { 'api/dense.ts': dense.join('\n') });
    const args = ['--max-old-space-size=64', builtCli, 'init', '--no-instructions'];
    const { status, stderr } = spawnSync(process.execPath, args, { cwd: root, env, encoding: 'utf8' });
    assert.match(stderr, /MB of memory.*max-old-space-size/s);
    assert.equal(status, 1);
  });

  it("a release replaces an older one's index once, and then moves aside", () => {
    const folderFor = (found) => basename(claimIndexFolder(box.root, found));
    const aside = `working-index-${INDEX_LAYOUT}`;
    assert.equal(folderFor(INDEX_LAYOUT + 1), aside);
    assert.equal(folderFor(INDEX_LAYOUT - 1), 'working-index');
    assert.equal(folderFor(INDEX_LAYOUT - 1), aside);
    fs.mkdirSync(join(box.root, aside));
    assert.equal(folderFor(undefined), aside);
  });

  it('a # may be in a path and in a name at once', async () => {
    const engine = await indexed(box, {
      'f#/till.ts': 'export class Till {\n  #open() {}\n  ring() {\n    this.#open();\n  }\n}\n',
    });
    const { items } = await engine.run('callers', { target: 'f#/till.ts#Till.#open' });
    assert.deepEqual(
      items.map(({ line }) => line),
      [4],
    );
  });
});
