import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { Engine } from '../../server/src/engine/engine';
import { objectionTo } from '../../server/src/engine/hooks/gate';
import { initialized } from '../tools/indexed';
import { useSandbox, writeFiles } from '../tools/sandbox';

describe('scope', () => {
  const box = useSandbox();
  const start = (config = '') =>
    initialized(
      box.gitProject({
        'ai-context.yaml': `project: { off_limits: [db/migrations/**] }\n${config}`,
        'src/cart.ts': 'export function total() {}',
        'src/app/[id]/page.ts': '',
        'web/page.ts': "import { total } from '../src/cart';\ntotal();",
        'db/migrations/1.sql': '',
      }),
    );
  const decisions = async (engine, paths: string[]) =>
    (await engine.run('scope.check', { paths })).items.map(({ decision }) => decision);

  it('takes paths, globs and symbols, starts a task, suggests the blast radius and logs a widening', async () => {
    const engine = await start();
    const { scope, suggestions } = await engine.run('scope.declare', { targets: ['total'] });
    assert.deepEqual([scope, suggestions.map(({ path }) => path)], [['src/cart.ts'], ['web/page.ts']]);
    await engine.run('scope.declare', { targets: ['docs/**', 'src/app/[id]/page.ts', 'src/new.ts'], reason: 'more' });
    assert.match((await engine.run('task.status', {})).steps.at(-1)!.text, /^Scope widened: docs/);
    assert.deepEqual(
      await decisions(engine, ['src/cart.ts', 'docs/a/b.md', 'src/app/[id]/page.ts', './src/new.ts', 'web/page.ts']),
      [...Array(4).fill('auto_allowed'), 'needs_approval'],
    );
  });

  for (const [folder, targets, inside, outside] of [
    ['.', ['src/*.{ts,tsx}'], 'src/a.tsx', 'src/a.js'],
    ['.', ['src/app/[[...slug]]/**'], 'src/app/[[...slug]]/a.ts', 'src/app/s/a.ts'],
    ['.', ['src/app/[id]/**'], 'src/app/[id]/a.ts', 'src/app/i/a.ts'],
    ['.', ['src/app/\\[id\\]/**'], 'src/app/[id]/a.ts', 'src/app/i/a.ts'],
    ['.', ['src/[a-c].ts'], 'src/b.ts', 'src/d.ts'],
    ['.', ['./src'], 'src/a.ts', 'web/src/a.ts'],
    ['.', ['/src/*.ts'], 'src/a.ts', 'web/a.ts'],
    ['.', ['root:src/new.ts'], 'src/new.ts', 'web/new.ts'],
    ['.', ['new.ts'], 'new.ts', 'web/new.ts'],
    ['.', ['src', '!src/cart.ts'], 'src/a.ts', 'src/cart.ts'],
    ['.', ['**', '!web'], 'src/a.ts', 'web/page.ts'],
    ['src', ['app/new.ts'], 'app/new.ts', '../app/new.ts'],
    ['src', ['./*.ts'], 'a.ts', '../a.ts'],
    ['src', ['../web/**'], '../web/a.ts', 'web/a.ts'],
    ['src', ['web/**'], '../web/a.ts', 'web/a.ts'],
    ['src', ['*.md'], '../web/a.md', 'a.ts'],
  ] as [string, string[], string, string][]) {
    it(`reads ${targets.join(' ')} in ${folder} as it is meant, declared or given`, async () => {
      const engine = await Engine.open(join((await start()).project.root, folder));
      await engine.run('scope.declare', { targets });
      for (const scope of [undefined, targets]) {
        const { items } = await engine.run('scope.check', { paths: [inside, outside], scope });
        assert.deepEqual(
          items.map(({ decision }) => decision),
          ['auto_allowed', 'needs_approval'],
        );
      }
    });
  }

  it('tells an exception from a widening, and says what names nothing', async () => {
    const engine = await start();
    const declare = (...targets: string[]) => engine.run('scope.declare', { targets });
    assert.deepEqual((await declare('src/cart.ts', 'totall')).unmatched, ['totall']);
    assert.equal((await declare('!src/cart.ts')).widened, false);
    assert.equal((await declare('src/cart.ts')).widened, true);
    assert.deepEqual(await decisions(engine, ['src/cart.ts']), ['auto_allowed']);
  });

  it('stops hard under any spelling, whatever is declared', async () => {
    const engine = await start();
    const { root } = engine.project;
    await engine.run('scope.declare', { targets: ['**'] });
    fs.symlinkSync(join(root, 'db/migrations'), join(root, 'src/link'));
    fs.symlinkSync('../db/migrations/new.sql', join(root, 'src/dangling'));
    fs.symlinkSync(box.home, join(root, 'src/out'));
    const paths = [
      'db/migrations/2.sql',
      'DB/Migrations/2.sql',
      'src/../db/migrations/2.sql',
      'db\\migrations\\2.sql',
      'root:db/migrations/2.sql',
      'db/migrations',
      'src/link/2.sql',
      'src/link/../migrations/2.sql',
      'src/dangling',
      'src/out/a',
      '../a',
      '~/a',
      '.ENV.local',
      '.env ',
      '.git/config',
      'src/.GIT/hooks/a',
    ];
    assert.deepEqual(
      Object.fromEntries((await decisions(engine, paths)).map((it, at) => [paths[at], it])),
      Object.fromEntries(paths.map((path) => [path, 'hard_stop'])),
    );
  });

  it('needs approval in a repository whose branch policy is broken', async () => {
    const engine = await start('repositories: [{ path: ., branch_policy: dev-only }]');
    await engine.run('scope.declare', { targets: ['src'] });
    assert.deepEqual(await decisions(engine, ['src/cart.ts']), ['needs_approval']);
  });

  it('holds the real diff against the scope', async () => {
    const engine = await start();
    await engine.run('scope.declare', { targets: ['src'] });
    writeFiles(engine.project.root, { 'src/cart.ts': '', 'notes.txt': '' });
    fs.rmSync(join(engine.project.root, 'db/migrations/1.sql'));
    const { items } = await engine.run('scope.check', { diff: true });
    assert.deepEqual(items.map(({ path, decision }) => `${path} ${decision}`).sort(), [
      'db/migrations/1.sql hard_stop',
      'notes.txt needs_approval',
      'src/cart.ts auto_allowed',
    ]);
  });

  it('counts what was uncommitted before the task, so that a new task clears no breach', async () => {
    const engine = await start();
    writeFiles(engine.project.root, { '.env': 'A=1' });
    await engine.run('scope.declare', { targets: ['src'] });
    const { items } = await engine.run('scope.check', { diff: true });
    assert.deepEqual(
      items.map(({ path, decision }) => `${path} ${decision}`),
      ['.env hard_stop'],
    );
  });

  it('leaves an edit elsewhere to the client, but not one by way of the project or in its other worktree', async () => {
    const engine = await start();
    const { root } = engine.project;
    await engine.run('scope.declare', { targets: ['src'] });
    fs.symlinkSync(box.home, join(root, 'src/out'));
    fs.symlinkSync(join(root, 'db'), box.path('in'));
    execFileSync('git', ['worktree', 'add', '-q', '--detach', box.path('second')], { cwd: root });
    const decision = async (path: string) => (await objectionTo([path], [root], true))?.decision;
    for (const path of [box.path('scratch.ts'), '../scratch.ts', '~/.claude/plans/plan.md'])
      assert.equal(await decision(path), undefined, path);
    for (const path of ['src/out/a', box.path('in/migrations/2.sql'), box.path('second/src/cart.ts')])
      assert.equal(await decision(path), 'deny', path);
  });
});
