import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useSandbox } from '../tools/sandbox';
import { build, builtCli } from './built';

describe('the code cache', () => {
  const sandbox = useSandbox();
  let folder;
  const cache = () =>
    join(
      folder,
      readdirSync(folder).find((name) => name.includes('code-cache'))!,
    );
  const entries = () => readdirSync(cache()).map((name) => join(cache(), name));
  const bundle = (digit, word) =>
    writeFileSync(join(folder, 'cli.main.js'), `// ${digit.repeat(20)}\nprocess.stdout.write('${word}')`);
  const run = (temporary = folder) =>
    spawnSync(process.execPath, [join(folder, 'cli.js')], {
      env: { TMPDIR: temporary, TEMP: temporary },
      encoding: 'utf8',
    }).stdout;

  beforeEach(() => {
    build();
    folder = sandbox.root;
    copyFileSync(builtCli, join(folder, 'cli.js'));
    bundle('1', 'old');
    assert.equal(run(), 'old');
  });

  it('is written once and then used', () => {
    const [{ ino }] = entries().map((entry) => statSync(entry));
    assert.equal(run(), 'old');
    assert.deepEqual(
      entries().map((entry) => statSync(entry).ino),
      [ino],
    );
  });

  it('never runs old code for a new bundle of the same length', () => {
    bundle('2', 'new');
    assert.equal(run(), 'new');
  });

  it('replaces an entry that V8 rejects, and works without a temporary folder', () => {
    writeFileSync(entries()[0], 'junk');
    assert.equal(run(), 'old');
    assert.ok(statSync(entries()[0]).size > 4);
    assert.equal(run(join(folder, 'missing')), 'old');
  });

  if (process.platform !== 'win32') {
    it('stays out of a folder that others can write to', () => {
      rmSync(entries()[0]);
      chmodSync(cache(), 0o777);
      assert.equal(run(), 'old');
      assert.deepEqual(entries(), []);
    });
  }
});
