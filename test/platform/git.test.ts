import assert from 'node:assert/strict';
import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { objectIdFrom, readHead, runGit } from '../../server/src/platform/git';
import { branchPolicyWarning, readGitState } from '../../server/src/project/git-state';
import { commitAll, git, useSandbox, writeFiles } from '../tools/sandbox';

describe('git', () => {
  const box = useSandbox();
  const repository = (root: string) => ({ id: 'root', root, isGit: true });

  it('runs nothing that the repository configures', async () => {
    const root = box.gitProject({ 'a.txt': 'one\n', '.gitattributes': '*.txt filter=x.y diff=z\n' });
    const marker = box.path('ran').replaceAll('\\', '/');
    const keys = [
      'core.fsmonitor',
      'filter.x.y.clean',
      'diff.z.textconv',
      'diff.external',
      'core.pager',
      'gpg.program',
    ];
    for (const key of keys) git(root, 'config', key, `echo >> '${marker}'; cat`);
    writeFiles(root, { 'a.txt': 'two\n' });

    assert.equal((await readGitState(repository(root)))?.dirty, true);
    assert.match(await runGit(root, 'diff', ['HEAD']), /\+two/);
    assert.match(await runGit(root, 'log', ['--patch']), /\+one/);
    assert.match(await runGit(root, 'blame', ['a.txt']), /two/);
    assert.ok(!fs.existsSync(marker));
    git(root, 'status');
    assert.ok(fs.existsSync(marker), 'plain git does run it');
  });

  // Windows does not let a process's working folder be deleted.
  if (process.platform !== 'win32')
    it('does not blame git where the working folder of the process was deleted', async () => {
      const [root, folder, start] = [box.gitProject({ 'a.txt': 'one\n' }), box.path('deleted'), process.cwd()];
      fs.mkdirSync(folder);
      process.chdir(folder);
      try {
        fs.rmdirSync(folder);
        await assert.rejects(runGit(root, 'log'), /folder that this process runs in was deleted/);
      } finally {
        process.chdir(start);
      }
    });

  /** Runs `job` with a shell script in git's place. */
  async function withGitAs<T>(script: string, job: (folder: string) => Promise<T>) {
    const folder = box.path('bin');
    writeFiles(folder, { git: `#!/bin/sh\n${script}\n` });
    fs.chmodSync(join(folder, 'git'), 0o755);
    const { PATH } = process.env;
    process.env.PATH = `${folder}${delimiter}${PATH}`;
    try {
      return await job(folder);
    } finally {
      process.env.PATH = PATH;
    }
  }

  it('waits for output that arrives after the exit, as it does on a busy machine', async () => {
    const printed = await withGitAs('echo a.txt; (sleep 0.3; echo b.txt) &', (folder) => runGit(folder, 'ls-files'));
    assert.equal(printed, 'a.txt\nb.txt\n');
  });

  it('takes a command that was killed neither for a success nor for an unknown ref', async () => {
    const script = 'case "$*" in *--git-dir*) echo .git ;; *) kill -9 $$ ;; esac';
    await withGitAs(script, async (folder) => {
      await assert.rejects(runGit(folder, 'ls-files'), /stopped before its end/);
      await assert.rejects(objectIdFrom(folder, 'merge-base', ['HEAD', 'HEAD']), /stopped before its end/);
    });
  });

  it('ignores an inherited GIT_DIR', async () => {
    const root = box.gitProject({ 'a.txt': '' });
    process.env.GIT_DIR = join(box.gitProject({ 'b.txt': '' }, 'other'), '.git');
    try {
      assert.equal(await runGit(root, 'ls-files'), 'a.txt\n');
    } finally {
      delete process.env.GIT_DIR;
    }
  });

  it('reads the head from files: unborn, packed, in a worktree, detached', async () => {
    const root = box.project();
    git(root, 'init');
    assert.deepEqual(readHead(root), { branch: 'main' });
    assert.deepEqual(await readGitState(repository(root)), { branch: 'main', dirty: false, recentCommits: [] });
    const commit = commitAll(root);
    git(root, 'worktree', 'add', '-b', 'fix/a', box.path('tree'));
    git(root, 'pack-refs', '--all');
    assert.deepEqual(readHead(box.path('tree')), { branch: 'fix/a', commit });
    git(root, 'checkout', '--detach');
    assert.deepEqual(readHead(root), { commit });
  });

  it('finds the nearest base branch, and applies the branch policy', async () => {
    const root = box.gitProject();
    const policed = { ...repository(root), branchPolicy: 'dev-only' as const };
    git(root, 'checkout', '-b', 'dev');
    commitAll(root, 'On dev');
    assert.equal(branchPolicyWarning(policed), undefined);
    git(root, 'checkout', '-b', 'feature');
    commitAll(root, 'On feature');
    const state = await readGitState(policed);
    assert.equal(state?.baseBranch, 'dev');
    assert.deepEqual(
      state?.recentCommits.map(({ subject }) => subject),
      ['On feature', 'On dev', 'Start shop'],
    );
    assert.match(branchPolicyWarning(policed) ?? '', /feature.*dev-only/);
  });
});
