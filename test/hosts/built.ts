import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Sandbox } from '../tools/sandbox';

export const checkout = resolve(__dirname, '../..');
export const builtCli = join(checkout, 'dist/cli.js');

// `npm test` has just built; a suite that is run alone must not test an old dist/.
let built = Boolean(process.env.TEST_COUNTS_FILE);

export function build() {
  if (!built) execFileSync(process.execPath, ['esbuild.mjs'], { cwd: checkout, stdio: 'inherit' });
  built = true;
}

/** A copy of the bookshop under an awkward name, and the built command line in it. */
export function bookshop(sandbox: Sandbox, name = 'book shop (é)') {
  build();
  const root = sandbox.path(name);
  cpSync(join(checkout, 'test/fixtures/bookshop'), root, { recursive: true });
  const [folder, home] = [sandbox.root, `${root} state`];
  const env = { ...sandbox.env, TMPDIR: folder, AI_CONTEXT_HOME: home };
  const cli = (...args) =>
    spawnSync(process.execPath, [builtCli, ...args], { cwd: root, env, encoding: 'utf8', maxBuffer: Infinity });
  return { folder, root, home, env, cli, json: (...args) => JSON.parse(cli(...args, '--json').stdout) };
}
