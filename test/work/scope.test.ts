import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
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
});
