import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { searchedNames } from '../../../server/src/agents/hooks/searched-names';
import { applyEdits } from '../../review/reviewing';
import { commitAll, git, useSandbox } from '../../tools/sandbox';
import { bookshop, builtCli } from '../built';

const RENAME_ROUTE = { 'api/src/app.ts': ['/api/orders', '/api/purchases'] };
const RENAME_FUNCTION = { 'api/src/services/orders.ts': ['function cancelOrder', 'function dropOrder'] };

describe('the names in a search', () => {
  const CASES: [string, string[]][] = [
    ['grep -rn "placeOrder" src', ['placeOrder']],
    ["cd api && rg -n -A 3 -g '*.ts' 'function placeOrder\\(|cancelOrder'", ['placeOrder', 'cancelOrder']],
    ['git grep -e "\\bplaceOrder\\b" -- api | head', ['placeOrder']],
    ['find . -name "*.ts" | xargs grep -l /api/orders', ['/api/orders']],
    ['npm test | grep placeOrder', []],
    ['echo grep placeOrder', []],
    ['grep -r "place.*Order" .', []],
  ];
  for (const [command, names] of CASES) it(command, () => assert.deepEqual(searchedNames('Bash', { command }), names));
});

describe('hooks after a search and at a stop', () => {
  const box = useSandbox();
  let shop: ReturnType<typeof bookshop>;
  beforeEach(() => {
    shop = bookshop(box);
    delete (shop.env as NodeJS.ProcessEnv).CLAUDE_PROJECT_DIR;
    git(shop.root, 'init', '--quiet');
    commitAll(shop.root);
    shop.cli('init', '--no-instructions');
  });

  function hook(name, more = {}, client = 'claude-code') {
    const input = JSON.stringify({ session_id: 'a', cwd: shop.root, hook_event_name: name, ...more });
    const options = { cwd: box.home, env: shop.env, input, encoding: 'utf8' as const };
    return JSON.parse(spawnSync(process.execPath, [builtCli, 'hook', ...client.split(' ')], options).stdout);
  }
  const afterCommand = (command) =>
    hook('PostToolUse', { tool_name: 'Bash', tool_input: { command } }).hookSpecificOutput?.additionalContext;

  it('tells what a search cannot show, once', () => {
    assert.match(
      afterCommand('grep -rn submitOrder .'),
      /`submitOrder` reaches `POST \/api\/orders`, handled at `api:src\/routes/,
    );
    assert.equal(afterCommand('rg submitOrder'), undefined);
    assert.equal(afterCommand('rg shippingCents'), undefined);
    assert.equal(afterCommand('cat web/src/api/orders.ts'), undefined);
  });

  it('orients a subagent', () => {
    hook('SessionStart');
    assert.match(hook('SubagentStart', { agent_id: 'b' }).hookSpecificOutput.additionalContext, /Bookshop is indexed/);
  });

  it('sends an agent on once for what it broke, committed or not', () => {
    hook('SessionStart');
    assert.deepEqual(hook('Stop'), {});
    hook('UserPromptSubmit', { prompt: 'go on' });
    applyEdits(shop.root, RENAME_ROUTE);
    commitAll(shop.root);
    assert.deepEqual(hook('Stop', { stop_hook_active: true }), {});
    const { decision, reason } = hook('Stop');
    assert.equal(decision, 'block');
    assert.match(reason, /web:src\/api\/orders\.ts:2` broken-request/);
    assert.deepEqual(hook('Stop'), {});
  });

  it('leaves the index alone after an edit that no claim can care about, and still reviews that edit', () => {
    const edit = { tool_name: 'Edit', tool_input: { file_path: `${shop.root}/api/src/app.ts` } };
    hook('SessionStart');
    hook('PreToolUse', edit);
    applyEdits(shop.root, RENAME_ROUTE);
    assert.deepEqual(hook('PostToolUse', edit), {});
    assert.equal(JSON.parse(shop.cli('refresh', '--json').stdout).parsed, 1);
    assert.match(hook('Stop').reason, /broken-request/);
  });

  it('does not blame it for what it found, even in a file that it edits too', () => {
    applyEdits(shop.root, RENAME_FUNCTION);
    hook('SessionStart');
    applyEdits(shop.root, { 'api/src/services/orders.ts': ['function placeOrder', 'function buy'] });
    const { reason } = hook('Stop');
    assert.match(reason, /placeOrder/);
    assert.doesNotMatch(reason, /cancelOrder/);
  });

  it('does not blame it for what the user did between two turns', () => {
    hook('SessionStart');
    hook('Stop');
    applyEdits(shop.root, RENAME_ROUTE);
    hook('UserPromptSubmit', { prompt: 'go on' });
    applyEdits(shop.root, { 'api/src/services/orders.ts': ['450', '500'] });
    assert.deepEqual(hook('Stop'), {});
  });

  it("answers a stop in each client's form", () => {
    const clients = ['codex', 'gemini', 'cursor', 'vscode'];
    for (const client of clients) hook('SessionStart', { session_id: client }, client);
    applyEdits(shop.root, RENAME_ROUTE);
    const stop = (client, name, more = {}) => hook(name, { session_id: client, ...more }, client);
    assert.equal(stop('codex', 'Stop').decision, 'block');
    assert.equal(stop('gemini', 'AfterAgent').decision, 'deny');
    assert.deepEqual(stop('cursor', 'stop', { loop_count: 1 }), {});
    assert.match(stop('cursor', 'stop', { loop_count: 0 }).followup_message, /broken-request/);
    assert.equal(stop('vscode', 'Stop').hookSpecificOutput.decision, 'block');
  });

  it('can be turned off', () => {
    applyEdits(shop.root, { 'ai-context.yaml': 'review: { on_stop: false }\n' });
    hook('SessionStart');
    applyEdits(shop.root, RENAME_ROUTE);
    assert.deepEqual(hook('Stop'), {});
  });

  it('as a plugin, is quiet where the project is connected or not initialized', () => {
    const start = (more = {}) =>
      hook('SessionStart', { session_id: String(Math.random()), ...more }, 'claude-code --plugin');
    assert.ok(start().hookSpecificOutput);
    shop.cli('connect', 'claude-code');
    assert.deepEqual(start(), {});
    assert.ok(start({ cwd: `${shop.root}/api` }).hookSpecificOutput, "a subfolder runs none of the project's hooks");
    assert.deepEqual(start({ cwd: box.gitProject({ 'a.ts': '' }, 'other') }), {});
  });
});
