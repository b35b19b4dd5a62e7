import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { commitAll, git, useSandbox, writeFiles } from '../../tools/sandbox';
import { bookshop, builtCli } from '../built';
import { closeClients, connect } from './client';

describe('a task through MCP', function () {
  const box = useSandbox();
  afterEach(closeClients);

  it('survives a killed server, and completes only once its requirement is met', async () => {
    const shop = bookshop(box);
    for (const repo of ['api', 'web']) {
      git(join(shop.root, repo), 'init', '--quiet');
      commitAll(join(shop.root, repo));
    }
    const service = 'api/src/services/orders.ts';
    const gate = (path) => {
      const event = { hook_event_name: 'PreToolUse', tool_name: 'apply_patch', cwd: shop.root, session_id: 's' };
      const command = `*** Begin Patch\n*** Update File: ${path}\n@@\n+x\n*** End Patch`;
      const input = JSON.stringify({ ...event, tool_input: { command } });
      const { stdout } = spawnSync(process.execPath, [builtCli, 'hook', 'codex'], { env: shop.env, input });
      return JSON.parse(stdout.toString()).hookSpecificOutput?.permissionDecision;
    };

    const first = await connect(shop);
    await first.call('init_or_refresh_graph');
    await first.call('update_task', { kind: 'task', text: 'Offer gift wrapping' });
    await first.call('update_task', { kind: 'requirement', text: 'Wrapping costs 200 cents' });
    await first.call('update_task', { kind: 'subtask', text: 'Price it' });
    await first.call('declare_task_scope', { targets: [service, 'api/test/**'] });
    assert.match(await first.call('check_scope', { paths: ['api/src/db.ts'] }), /needs_approval/);
    assert.deepEqual([gate('api/src/db.ts'), gate(service)], ['deny', undefined]);
    fs.appendFileSync(join(shop.root, service), '\nexport function wrappingCents() {\n  return 200;\n}\n');
    assert.match(await first.call('record_change', { path: service, reason: 'A flat fee' }), /wrappingCents/);
    await first.call('log_action', { text: 'The price is in' });
    const before = [await first.call('get_briefing'), await first.call('get_status')];

    const closed = new Promise((done) => (first.client.onclose = () => done(true)));
    process.kill(first.pid, 'SIGKILL');
    await closed;

    const { call, refusal } = await connect(shop);
    assert.deepEqual([await call('get_briefing'), await call('get_status')], before);
    assert.match(before[0]!, /Offer gift wrapping[^]*Wrapping costs 200 cents/);
    assert.match(await call('update_task', { kind: 'task', status: 'active' }), /is active/);
    assert.match(await call('get_node_history', { target: 'wrappingCents' }), /A flat fee/);
    assert.equal(gate('api/src/db.ts'), 'deny');

    const complete = { kind: 'task', status: 'done', text: 'Wrapping is priced' };
    assert.match(await refusal('update_task', complete), /r1.*implemented/s);
    await call('update_task', { kind: 'requirement', id: 'r1', implementedBy: ['wrappingCents'] });
    assert.match(await refusal('update_task', complete), /r1.*validated/s);
    writeFiles(shop.root, { 'api/test/wrapping.test.ts': "it('costs 200', () => wrappingCents() === 200);\n" });
    await call('update_task', { kind: 'requirement', id: 'r1', validatedBy: ['api/test/wrapping.test.ts'] });
    await call('update_task', { kind: 'subtask', id: 's1', status: 'done' });
    assert.match(await call('update_task', complete), /is completed/);
    assert.equal(fs.readdirSync(join(shop.json('status').recordsDir, 'tasks/completed')).length, 1);
    assert.equal(gate('api/src/db.ts'), undefined);
  });
});
