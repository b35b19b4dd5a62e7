import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { dialectOf } from '../../server/src/agents/hooks/dialects';
import { Engine } from '../../server/src/engine/engine';
import { respond } from '../../server/src/hosts/hook/respond';
import { newOwnerName } from '../../server/src/platform/lock-owner';
import { initialized } from '../tools/indexed';
import { commitAll, git, useSandbox, writeFiles } from '../tools/sandbox';

const FILES = { 'cart/total.ts': 'export const total = 1;\n', 'mail/send.ts': 'export const send = 1;\n' };

describe('several agents in one checkout', () => {
  const box = useSandbox();

  async function twoAgents() {
    const engine = await initialized(box.gitProject(FILES));
    const [cart, mail] = [{ owner: newOwnerName() }, { owner: newOwnerName() }];
    const { task: cartTask } = await engine.run('scope.declare', { targets: ['cart'], reason: 'Cart' }, cart);
    const { task: mailTask } = await engine.run('scope.declare', { targets: ['mail'], reason: 'Mail' }, mail);
    const statuses = async () => {
      const { items } = await engine.run('task.list', { all: true });
      return items.map(({ goal, status }) => `${goal} ${status}`).sort();
    };
    return { engine, cart, mail, cartTask, mailTask, statuses };
  }

  it('keep to their own tasks and scopes', async () => {
    const { engine, cart, mail, statuses } = await twoAgents();
    const { items } = await engine.run('scope.check', { paths: Object.keys(FILES) }, mail);
    assert.deepEqual(
      items.map(({ decision }) => decision),
      ['needs_approval', 'auto_allowed'],
    );
    await engine.run('task.complete', {}, cart);
    await assert.rejects(engine.run('task.complete', {}, cart), /Other agents are working here/);
    assert.deepEqual(await statuses(), ['Cart completed', 'Mail active']);
  });

  it('leave a person to name the task, and to start one without pausing theirs', async () => {
    const { engine, statuses } = await twoAgents();
    await assert.rejects(engine.run('pause', {}), { code: 'ambiguous' });
    await engine.run('start', { goal: 'Docs' });
    await engine.run('pause', {});
    assert.deepEqual(await statuses(), ['Cart active', 'Docs paused', 'Mail active']);
  });

  it('take up the task of one that has ended', async () => {
    const engine = await initialized(box.gitProject(FILES));
    const ended = newOwnerName().replace(/^\d+/, '99999999');
    const { id } = await engine.run('start', { goal: 'Cart' }, { owner: ended });
    assert.equal((await engine.run('task.complete', {}, { owner: newOwnerName() })).id, id);
  });

  it('are all bound by a scope until a hook has seen whose it is', async () => {
    const { engine, cartTask, mailTask } = await twoAgents();
    const { root } = engine.project;
    const tell = (session, payload) =>
      respond(dialectOf('claude-code', payload).read({ session_id: session, ...payload }), root, true, undefined);
    const edit = async (session, file) => {
      const payload = { hook_event_name: 'PreToolUse', tool_name: 'Edit', tool_input: { file_path: file } };
      return (await tell(session, payload)).objection?.decision ?? 'free';
    };
    const declared = (session, task) =>
      tell(session, {
        hook_event_name: 'PostToolUse',
        tool_name: 'mcp__ai-context__declare_task_scope',
        tool_response: [{ type: 'text', text: `Scope of ${task}: x` }],
      });

    assert.deepEqual([await edit('c', 'mail/send.ts'), await edit('other', 'notes.md')], ['free', 'ask']);
    await declared('c', cartTask);
    await declared('m', mailTask);
    assert.deepEqual([await edit('c', 'mail/send.ts'), await edit('m', 'mail/send.ts')], ['ask', 'free']);
    assert.equal(await edit('other', 'notes.md'), 'free');
  });
});

describe("a task's place", () => {
  const box = useSandbox();
  const activeIn = async (root) => (await (await Engine.open(root)).run('task.status', {})).task?.goal;

  it('is its worktree, wherever that is moved, and no other at its path', async () => {
    const root = box.gitProject(FILES);
    const main = await initialized(root);
    const [first, second] = [box.path('first'), box.path('second')];
    git(root, 'worktree', 'add', '--detach', first);
    await (await Engine.open(first)).run('start', { goal: 'Cart' });
    git(root, 'worktree', 'move', first, second);
    assert.equal(await activeIn(second), 'Cart');

    git(root, 'worktree', 'remove', second);
    git(root, 'worktree', 'add', '--detach', first);
    assert.equal(await activeIn(first), undefined);
    assert.equal((await main.run('task.list', {})).items[0].status, 'paused');
    assert.equal((await main.run('resume', {})).goal, 'Cart');
  });

  it('is a new clone of its repository, but no unrelated one', async () => {
    const origin = box.gitProject(FILES, 'origin');
    const root = box.path('shop');
    git(box.root, 'clone', origin, root);
    await (await initialized(root)).run('start', { goal: 'Cart' });
    fs.rmSync(root, { recursive: true });
    git(box.root, 'clone', origin, root);
    assert.equal(await activeIn(root), 'Cart');

    fs.rmSync(root, { recursive: true });
    await initialized(box.gitProject({ 'main.py': '' }));
    assert.equal(await activeIn(root), undefined);
  });
});

describe("a task's changes", () => {
  const box = useSandbox();

  async function onTopic() {
    const origin = box.gitProject(FILES, 'origin');
    const root = box.path('shop');
    git(box.root, 'clone', origin, root);
    const commit = (folder, file) => (writeFiles(folder, { [file]: '' }), commitAll(folder, `Add ${file}`));
    const engine = await initialized(root);
    const breaches = async () => {
      const { items } = await engine.run('reflect', {});
      return items.find(({ id }) => id === 'scope-kept').details.map((it) => it.split(':')[0]);
    };
    return { origin, root, commit, breaches, begin: () => engine.run('scope.declare', { targets: ['cart'] }) };
  }

  for (const flag of ['--rebase', '--no-rebase']) {
    it(`leave out what git pull ${flag} has brought`, async () => {
      const { origin, root, commit, begin, breaches } = await onTopic();
      await begin();
      commit(root, 'stray.ts');
      commit(origin, 'theirs.ts');
      git(root, 'pull', flag, '--no-edit');
      assert.deepEqual(await breaches(), ['stray.ts']);
    });
  }

  it("leave out the branch's earlier commits after a rebase, and keep those that were only tidied", async () => {
    const { origin, root, commit, begin, breaches } = await onTopic();
    commit(root, 'earlier.ts');
    await begin();
    commit(root, 'stray.ts');
    commit(root, 'cart/tax.ts');
    commit(origin, 'theirs.ts');
    git(root, 'pull', '--rebase');
    git(root, 'rebase', '--force-rebase', '--committer-date-is-author-date', '--signoff', 'HEAD~1');
    assert.deepEqual(await breaches(), ['stray.ts']);
  });

  it('are all there is, where it began before the first commit', async () => {
    const root = box.project(FILES);
    git(root, 'init');
    const engine = await initialized(root);
    await engine.run('scope.declare', { targets: ['cart'] });
    commitAll(root);
    const { items } = await engine.run('reflect', {});
    assert.match(items.find(({ id }) => id === 'scope-kept').details.join(), /mail\/send\.ts/);
  });

  it('are held to a scope that stops at a repository inside another', async () => {
    const root = box.gitProject({ ...FILES, '.gitignore': 'addon\n' });
    box.gitProject(FILES, join('shop', 'addon'));
    const engine = await initialized(root);
    const paths = ['cart/total.ts', 'addon/cart/total.ts', 'addon/mail/send.ts'];
    const { items } = await engine.run('scope.check', { paths, scope: ['cart/**', 'addon/mail/**'] });
    assert.deepEqual(
      items.map(({ decision }) => decision),
      ['auto_allowed', 'needs_approval', 'auto_allowed'],
    );
  });
});
