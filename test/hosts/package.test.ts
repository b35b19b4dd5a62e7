import assert from 'node:assert/strict';
import { execFileSync, execSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useSandbox } from '../tools/sandbox';
import { bookshop, checkout } from './built';

describe('the npm package, installed outside the checkout', function () {
  const sandbox = useSandbox('suite');
  let shop, user;
  const node = (...args) => execFileSync(process.execPath, args, { cwd: user, env: shop.env, encoding: 'utf8' });

  before(() => {
    shop = bookshop(sandbox);
    user = join(shop.folder, 'user');
    mkdirSync(user);
    writeFileSync(join(user, 'package.json'), '{}');
    execSync(`npm pack --ignore-scripts --pack-destination "${user}"`, { cwd: checkout, stdio: 'pipe' });
    const tarball = readdirSync(user).find((name) => name.endsWith('.tgz'));
    execSync(`npm install --offline --no-audit --no-fund ./${tarball}`, { cwd: user, env: shop.env, stdio: 'pipe' });
  });

  it('runs ai-context init', () => {
    const output = execSync(`"${join(user, 'node_modules/.bin/ai-context')}" init --json`, {
      cwd: shop.root,
      env: shop.env,
    });
    assert.ok(JSON.parse(String(output)).files > 5);
  });

  it('serves import and require', () => {
    const root = JSON.stringify(shop.root);
    const imported = `import { runInit, runDoctor } from 'ai-context-engine';
      console.log((await runInit({ root: ${root} })).files > 5, (await runDoctor({ root: ${root} })).ok)`;
    assert.equal(node('--input-type=module', '-e', imported), 'true true\n');
    const required = `require('ai-context-engine').openProject(${root})
      .then(async (project) => console.log((await project.routes()).items.length, 'items' in (await project.knowledgeList())))`;
    assert.equal(node('-e', required), '3 true\n');
  });

  it('has types for both, which need no other package', () => {
    const code = `import { openProject, runInit } from 'ai-context-engine';
      export async function main(): Promise<[number, string | undefined]> {
        const project = await openProject('.');
        // @ts-expect-error: the input is checked
        await project.routes({ limit: 'all' });
        // @ts-expect-error: and so is the output
        (await project.routes()).nothing;
        return [(await runInit({ root: '.' })).files, (await project.routes({ limit: 1 })).items[0]?.pattern];
      }`;
    for (const file of ['a.mts', 'b.cts']) writeFileSync(join(user, file), code);
    const options = ['--noEmit', '--strict', '--module', 'nodenext'];
    const tsc = [join(checkout, 'node_modules/typescript/bin/tsc'), ...options, 'a.mts', 'b.cts'];
    const { status, stdout } = spawnSync(process.execPath, tsc, { cwd: user, encoding: 'utf8' });
    assert.deepEqual([stdout, status], ['', 0]);
  });
});
