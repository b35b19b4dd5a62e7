import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readHead } from '../../server/src/platform/git';
import { initialized } from '../tools/indexed';
import { commitAll, git, useSandbox, writeFiles } from '../tools/sandbox';

const tax = (rate) => ({ 'core/tax.ts': `export function tax() {\n  return ${rate};\n}\n` });
const FILES = {
  ...tax(1),
  'core/cart.ts': "import { tax } from './tax';\nexport const cart = () => tax();\n",
  'admin/sums/yearly.ts': "import { tax } from '../../core/tax';\nexport const yearly = () => tax();\n",
};

describe('git as people have it', () => {
  const box = useSandbox();

  async function cloned(flag) {
    const origin = box.gitProject({ ...FILES, 'AGENTS.md': 'Begin at `admin/sums/yearly.ts`.\n' }, 'origin');
    git(origin, 'mv', 'admin/sums/yearly.ts', 'core/yearly.ts');
    fs.appendFileSync(join(origin, 'core/yearly.ts'), '// moved\n');
    writeFiles(origin, tax(2));
    commitAll(origin, 'Raise the tax');
    commitAll(origin, 'Touch nothing');
    git(origin, 'config', 'uploadpack.allowFilter', 'true');
    git(box.root, 'clone', flag, pathToFileURL(origin).href, 'shop');
    return initialized(box.path('shop'));
  }

  it('takes what a sparse checkout lacks for unseen, not for deleted', async () => {
    const root = box.gitProject(FILES);
    const engine = await initialized(root);
    await engine.run('knowledge.add', { claim: 'Years are summed.', evidence: ['yearly'] });
    git(root, 'sparse-checkout', 'set', 'core');
    const { items: claims } = await engine.run('knowledge.list', {});
    assert.equal(claims.find(({ claim }) => claim === 'Years are summed.').status, 'ACTIVE');
    assert.deepEqual((await engine.run('review', {})).files, []);
    assert.deepEqual(
      (await engine.run('callers', { target: 'tax' })).blindSpots.map(({ path }) => path),
      ['admin'],
    );

    git(root, 'sparse-checkout', 'disable');
    assert.equal((await engine.run('callers', { target: 'tax' })).complete, true);
  });

  it('answers in a blobless clone with what it has', async () => {
    const engine = await cloned('--filter=blob:none');
    assert.match(JSON.stringify(await engine.run('check', {})), /core\/yearly\.ts/);
    assert.match((await engine.run('why', { target: 'tax' })).problems.join(), /commits are not known/);
  });

  it("does not credit a shallow clone's oldest commit", async () => {
    const { commits, problems } = await (await cloned('--depth=1')).run('why', { target: 'tax' });
    assert.deepEqual(commits, []);
    assert.match(problems.join(), /shallow/);
  });

  it('knows the branch of a rebase that has stopped, and counts the file in conflict as changed', async () => {
    const root = box.gitProject(FILES);
    const engine = await initialized(root);
    git(root, 'branch', 'topic');
    writeFiles(root, tax(2));
    commitAll(root);
    git(root, 'switch', 'topic');
    writeFiles(root, tax(3));
    commitAll(root);
    assert.throws(() => git(root, 'rebase', 'main'));
    assert.equal(readHead(root).branch, 'topic');
    const { items, blindSpots } = await engine.run('impact', { diff: true });
    assert.ok(items.some(({ path }) => path === 'core/cart.ts'));
    assert.match(blindSpots[0].message, /merge conflict/);
  });

  it("gives git's reason where it refuses", async () => {
    const root = box.gitProject(FILES);
    const engine = await initialized(root);
    fs.appendFileSync(join(root, '.git/config'), '[broken');
    await assert.rejects(engine.run('review', { base: 'main' }), /bad config line/);
    assert.match(JSON.stringify(await engine.run('doctor', {})), /bad config line/);
  });

  it('heeds an ignore file that a conditional include names', async () => {
    writeFiles(box.home, {
      '.gitconfig': '[includeIf "gitdir:shop/"]\n\tpath = work\n',
      work: '[core]\n\texcludesFile = ~/ignored\n',
      ignored: 'draft.ts\n',
    });
    for (const [name, isIndexed] of [
      ['shop', false],
      ['other', true],
    ] as const) {
      const root = box.gitProject(FILES, name);
      writeFiles(root, { 'draft.ts': '' });
      const index = await (await initialized(root)).index();
      assert.equal(
        index.files().some(({ path }) => path === 'draft.ts'),
        isIndexed,
      );
    }
  });

  it('compares each repository with its own default branch, and names one that lacks the base', async () => {
    const [api, web] = ['api', 'web'].map((name) => box.gitProject(FILES, join('all', name)));
    git(api, 'branch', 'release');
    git(web, 'branch', '--move', 'master');
    git(web, 'switch', '--create', 'topic');
    writeFiles(web, tax(2));
    commitAll(web);
    const engine = await initialized(box.path('all'));
    assert.deepEqual(
      (await engine.run('review', { base: 'main' })).files.map(({ repo }) => repo),
      ['web'],
    );
    assert.match((await engine.run('review', { base: 'release' })).blindSpots[0].message, /^web has no "release"/);
  });
});
