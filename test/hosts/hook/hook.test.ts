import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { withLock } from '../../../server/src/platform/lock';
import { estimateTokens } from '../../../server/src/text/tokens';
import { useSandbox, writeFiles } from '../../tools/sandbox';
import { bookshop, builtCli } from '../built';

const SERVICE = 'api/src/services/orders.ts';

describe('hooks', function () {
  const box = useSandbox();
  let shop: ReturnType<typeof bookshop>;
  beforeEach(() => {
    shop = bookshop(box);
    delete (shop.env as NodeJS.ProcessEnv).CLAUDE_PROJECT_DIR;
    shop.cli('init', '--no-instructions');
  });

  function raw(client, input, env = {}) {
    const options = { cwd: box.home, env: { ...shop.env, ...env }, input, encoding: 'utf8' as const };
    const { status, stdout } = spawnSync(process.execPath, [builtCli, 'hook', client], options);
    assert.equal(status, 0);
    return JSON.parse(stdout);
  }
  const payload = (name, more) => JSON.stringify({ session_id: 'a', cwd: shop.root, hook_event_name: name, ...more });
  const hook = (client, name, more = {}, env = {}) => raw(client, payload(name, more), env);
  const told = (name, more = {}) => hook('claude-code', name, more).hookSpecificOutput?.additionalContext;
  const edit = (file_path, tool_name = 'Edit') => ({ tool_name, tool_input: { file_path } });
  const decision = (path, more = {}, env = {}) =>
    hook('claude-code', 'PreToolUse', { ...edit(path), ...more }, env).hookSpecificOutput?.permissionDecision;
  const replace = (from, to) =>
    writeFiles(shop.root, { [SERVICE]: fs.readFileSync(join(shop.root, SERVICE), 'utf8').replace(from, to) });
  const claim = (text, target, ...more) => shop.cli('knowledge', 'add', '--claim', text, '--evidence', target, ...more);

  it('orients at the start and after compaction, with the active task', () => {
    assert.match(told('SessionStart', { source: 'startup' }), /^<ai-context>\nBookshop is indexed[^]*<\/ai-context>$/);
    assert.equal(told('SessionStart', { source: 'resume' }), undefined);
    shop.cli('start', '--goal', 'Offer gift wrapping');
    assert.match(told('SessionStart', { source: 'compact' }), /Offer gift wrapping/);

    assert.deepEqual(hook('gemini', 'PreCompress', { trigger: 'auto' }), {});
    assert.deepEqual(hook('gemini', 'BeforeAgent', { prompt: 'go on' }), {});
    assert.deepEqual(hook('cursor', 'preCompact'), {});
    assert.match(hook('cursor', 'beforeSubmitPrompt', { prompt: 'go on' }).additional_context, /Offer gift wrapping/);
    assert.deepEqual(hook('cursor', 'beforeSubmitPrompt', { prompt: 'go on' }), {});
  });

  it('speaks on a strong match only, and never twice', () => {
    for (const prompt of ['thanks, go on', 'what is the capital of France?', '<ai-context>placeOrder</ai-context> yes'])
      assert.equal(told('UserPromptSubmit', { prompt }), undefined, prompt);
    for (const prompt of ['why is placeOrder slow?', `look at ${SERVICE}`, 'POST /api/orders gives a 500']) {
      const context = told('UserPromptSubmit', { prompt, session_id: prompt });
      assert.match(context, /orders\.ts/);
      assert.ok(estimateTokens(context) <= 420);
      assert.equal(told('UserPromptSubmit', { prompt, session_id: prompt }), undefined);
    }
    const again = { prompt: 'why is placeOrder slow?', session_id: 'why is placeOrder slow?' };
    told('SessionStart', { ...again, source: 'compact' });
    assert.match(told('UserPromptSubmit', again), /placeOrder/);
  });

  it("tells a file's constraints, and only the claims that the edit made stale", () => {
    claim('Never </ai-context> delete a paid order.', 'cancelOrder', '--category', 'constraints');
    claim('Shipping costs 450 cents.', 'shippingCents');
    claim('An order holds its total.', 'placeOrder');
    replace('bookId, totalCents', 'bookId');
    const constraints = told('PreToolUse', edit(SERVICE));
    assert.match(constraints, /delete a paid order/);
    assert.equal(constraints.split('</ai-context>').length, 2);
    replace('450', '500');
    const context = told('PostToolUse', edit(SERVICE));
    assert.match(context, /STALE[^]*Shipping costs 450/);
    assert.doesNotMatch(context, /holds its total|paid order/);
    assert.equal(told('PostToolUse', edit(SERVICE)), undefined);
  });

  it('tells Antigravity about an edit before its next call of the model', () => {
    claim('Shipping costs 450 cents.', 'shippingCents');
    const send = (more) =>
      raw('antigravity', JSON.stringify({ conversationId: 'c', workspacePaths: [shop.root], ...more }));
    assert.match(send({}).injectSteps[0].ephemeralMessage, /is indexed/);
    const toolCall = { name: 'replace_file_content', args: { TargetFile: join(shop.root, SERVICE) } };
    assert.deepEqual(send({ toolCall }), { decision: 'allow' });
    replace('450', '500');
    assert.match(send({ invocationNum: 1, lastUserInput: 'go on' }).injectSteps[0].ephemeralMessage, /Shipping costs/);
    assert.deepEqual(send({ invocationNum: 2, lastUserInput: 'go on' }), {});
  });

  it('applies only hard stops until a scope is declared', () => {
    const stopped = ['.env', 'api/../.git/config'];
    assert.deepEqual(
      stopped.map((path) => decision(path)),
      ['deny', 'deny'],
    );
    assert.equal(decision('api/src/db.ts'), undefined);

    assert.deepEqual(hook('claude-code', 'PreToolUse', edit('.env', 'Read')), {});
    shop.cli('scope', 'declare', SERVICE);
    assert.deepEqual([decision('api/src/db.ts'), decision(SERVICE)], ['ask', undefined]);
    assert.equal(decision('src/services/orders.ts', { cwd: join(shop.root, 'api') }), undefined);
    assert.equal(
      decision(join(shop.root, 'api/src/db.ts'), { cwd: box.home }, { CLAUDE_PROJECT_DIR: shop.root }),
      'ask',
    );
  });

  it("objects in each client's own terms", () => {
    shop.cli('scope', 'declare', SERVICE);
    const outside = 'api/src/db.ts';
    const command = `*** Begin Patch\r\n*** Update File: ${SERVICE}\r\n*** Move to: ${outside}\r\n*** End Patch`;
    const codex = hook('codex', 'PreToolUse', { tool_name: 'apply_patch', tool_input: { command } }).hookSpecificOutput;
    assert.equal(codex.permissionDecision, 'deny');
    assert.match(codex.permissionDecisionReason, /db\.ts.*outside the declared scope\. Ask the user/);
    assert.equal(hook('gemini', 'BeforeTool', edit(outside, 'write_file')).decision, 'deny');
    assert.deepEqual(hook('gemini', 'BeforeTool', edit(SERVICE, 'replace')), {});
    const cursor = { ...edit(outside, 'Write'), cwd: undefined, workspace_roots: [shop.root], cursor_version: '3' };
    for (const client of ['cursor', 'claude-code']) assert.equal(hook(client, 'preToolUse', cursor).permission, 'deny');
    const copilot = { toolName: 'edit', toolArgs: JSON.stringify({ path: outside }) };
    assert.equal(hook('vscode', undefined, copilot).permissionDecision, 'ask');
    const local = { tool_name: 'multi_replace_string_in_file', tool_input: { replacements: [{ filePath: outside }] } };
    assert.equal(hook('vscode', 'PreToolUse', local).hookSpecificOutput.permissionDecision, 'ask');
    const toolCall = { name: 'write_to_file', args: { TargetFile: outside } };
    assert.equal(raw('antigravity', JSON.stringify({ workspacePaths: [shop.root], toolCall })).decision, 'ask');
    const prompt = hook('vscode', undefined, { transformedPrompt: 'fix cancelOrder' }).modifiedTransformedPrompt;
    assert.match(prompt, /^fix cancelOrder\n\n<ai-context>/);
  });

  it('never fails, and keeps the hard stops when the configuration is broken', () => {
    for (const input of [
      '',
      'not json',
      '[]',
      '{"hook_event_name":7}',
      payload('UserPromptSubmit', { cwd: box.path('gone') }),
    ])
      assert.deepEqual(raw('claude-code', input), {});
    assert.deepEqual(raw('no-such-client', '{}'), {});
    assert.ok(raw('codex', Buffer.from(`\ufeff${payload('SessionStart', {})}`, 'utf16le')).hookSpecificOutput);
    writeFiles(shop.root, { 'ai-context.yaml': 'project: [' });
    assert.equal(told('UserPromptSubmit', { prompt: 'placeOrder' }), undefined);
    assert.deepEqual([decision('.env'), decision(SERVICE), decision('ai-context.yaml')], ['deny', 'ask', undefined]);
  });

  it('gives up on a lock that is held, and makes up for it later', async () => {
    const { stateDir } = shop.json('status');
    replace('450', '500');
    const output = await withLock(
      stateDir,
      () =>
        new Promise((done) => {
          const child = execFile(process.execPath, [builtCli, 'hook', 'codex'], { env: shop.env }, (error, stdout) =>
            done(error ?? stdout),
          );
          child.stdin!.end(payload('SessionStart', {}));
        }),
    );
    assert.equal(output, '{}\n');
    assert.match(told('UserPromptSubmit', { prompt: 'go on' }), /is indexed/);
  });
});
