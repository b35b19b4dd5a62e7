import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { planConnect } from '../../../server/src/agents/connect/connections';
import { rootsOf } from '../../../server/src/agents/hooks/dialects';
import { initialized } from '../../tools/indexed';
import { commitAll, git, useSandbox, writeFiles } from '../../tools/sandbox';
import { builtCli } from '../built';

const FILES = { 'src/cart.ts': '', 'lib/mail.ts': '', 'docs/plan.md': '', '.gitignore': '.claude/worktrees\n' };
const FENCE = { 'ai-context.yaml': 'project:\n  off_limits: [/lib, packages/ui/theme]\n' };

describe('the guard', () => {
  const box = useSandbox();

  function decide(file, cwd, { started = '', roots = [] as string[] } = {}) {
    const payload = { hook_event_name: 'PreToolUse', tool_name: 'Edit', tool_input: { file_path: file } };
    const { stdout } = spawnSync(process.execPath, [builtCli, 'hook', 'claude-code'], {
      cwd: box.home,
      env: { ...box.env, CLAUDE_PROJECT_DIR: started },
      input: JSON.stringify({ ...payload, cwd, workspace_roots: roots }),
      encoding: 'utf8',
    });
    return JSON.parse(stdout).hookSpecificOutput?.permissionDecision ?? 'free';
  }

  it("holds in an agent's worktree, with the scope and the rules of where it started", async () => {
    const root = box.gitProject(FILES);
    writeFiles(root, FENCE);
    await (await initialized(root)).run('scope.declare', { targets: ['src/**'] });
    const nested = join(root, '.claude/worktrees/topic');
    const beside = box.path('beside');
    for (const place of [nested, beside]) {
      git(root, 'worktree', 'add', '--detach', place);
      const decisions = ['src/cart.ts', 'docs/plan.md', 'lib/mail.ts'].map((it) =>
        decide(it, place, { started: root }),
      );
      assert.deepEqual(decisions, ['free', 'ask', 'deny']);
    }
    assert.equal(decide(join(nested, 'lib/mail.ts'), root), 'deny');
    assert.equal(decide(join(beside, 'src/cart.ts'), root), 'deny');
  });

  it('holds in and from a submodule', () => {
    const root = box.gitProject({ ...FILES, ...FENCE });
    const library = box.gitProject({ 'button.ts': '', 'theme/dark.ts': '' }, 'ui');
    git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'packages/ui');
    commitAll(root);
    const decisions = ['button.ts', 'theme/dark.ts', '../../lib/mail.ts'].map((it) =>
      decide(it, join(root, 'packages/ui')),
    );
    assert.deepEqual(decisions, ['free', 'deny', 'deny']);
  });

  it('holds in any root of a workspace, and from a folder that is gone', () => {
    const [first, second] = [box.gitProject({ 'a.md': '' }, 'notes'), box.gitProject({ ...FILES, ...FENCE })];
    assert.equal(decide(join(second, 'lib/new/mail.ts'), undefined, { roots: [first, second] }), 'deny');
    assert.equal(decide(join(second, 'src/cart.ts'), undefined, { roots: [first, second] }), 'free');
    assert.equal(decide('../../lib/mail.ts', join(second, 'gone/too')), 'deny');
    assert.equal(decide(join(second, 'lib/mail.ts'), box.path('gone')), 'deny');
    assert.equal(decide(box.path('scratch/.env'), second), 'free');
    assert.deepEqual(rootsOf(['/c:/code/shop', '/code', 7]), ['c:/code/shop', '/code']);
  });

  it('blocks no agent when the command is missing, and mends the hooks of an earlier release', () => {
    const root = box.gitProject(FILES);
    const program = box.path('gone/ai-context');
    const earlier = { BeforeAgent: [{ hooks: [{ type: 'command', command: `${program} hook gemini`, timeout: 1 }] }] };
    writeFiles(root, { '.gemini/settings.json': JSON.stringify({ hooks: earlier }) });
    const replies = { 'claude-code': '', vscode: '', gemini: '{}', cursor: '{}', antigravity: '{"decision":"allow"}' };
    for (const [client, reply] of Object.entries(replies)) {
      const { changes } = planConnect(client as never, { program, root });
      const texts = changes.map(({ after }) => Buffer.from(after!, 'base64').toString()).join('\n');
      const commands = [...texts.matchAll(/"command": ?("[^\n]*? hook (?:\\.|[^"])*")/g)].map(([, it]) =>
        JSON.parse(it),
      );
      assert.ok(commands.length >= 3, client);
      for (const command of commands) {
        const { status, stdout } = spawnSync('sh', ['-c', command], { encoding: 'utf8' });
        assert.deepEqual([status, stdout.trim()], [0, reply], command);
      }
      if (client === 'gemini') assert.match(texts, /"timeout":1\b/);
    }
  });
});
