import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { estimateTokens } from '../../../server/src/text/tokens';
import { commitAll, git, useSandbox, writeFiles } from '../../tools/sandbox';
import { bookshop, builtCli } from '../built';
import { closeClients, connect } from './client';

describe('the MCP server', function () {
  const box = useSandbox();
  afterEach(closeClients);

  it('answers every tool that it lists', async () => {
    const shop = bookshop(box);
    git(shop.root, 'init');
    commitAll(shop.root);
    const { client, call, refusal, called } = await connect(shop);
    const [target, path] = ['placeOrder', 'api/src/services/orders.ts'];
    assert.match(await refusal('get_context', { task: 'orders' }), /not initialized\. Call init_or_refresh_graph/);
    assert.match(await call('init_or_refresh_graph'), /Indexed \d+ files/);
    assert.equal(fs.existsSync(join(shop.root, 'AGENTS.md')), false);
    assert.match(await call('init_or_refresh_graph'), /\(0 parsed\)/);

    const steps: [string, object, RegExp][] = [
      ['get_project_overview', {}, /# Bookshop[^]*## api[^]*It serves \d+ routes/],
      ['get_context', { task: 'change placeOrder' }, /src\/services\/orders\.ts[^]*\d: +const totalCents/],
      [
        'get_node_context',
        { target, targets: ['shippingCents', 'nope'] },
        /\d: export async[^]*Used by:[^]*\? 0 : 450[^]*nope/,
      ],
      ['list_entries', { kind: 'table' }, /`orders`/],
      ['review_changes', {}, /changed/],
      ['get_blast_radius', { target }, /POST \/api\/orders/],
      ['get_definitive_path', { target, kind: 'rename' }, /1\. .*orders\.ts/],
      ['trace_flow', { target }, /POST \/api\/orders[^]*table:/],
      ['find_similar', { name: 'place an order' }, /placeOrder/],
      ['record_knowledge', { claim: 'An order holds one book.', evidence: [target] }, /^Recorded/],
      ['record_decision', { title: 'No carts', decision: 'Buy at once.', evidence: [target] }, /^Recorded/],
      ['query_best_practices', { topic: 'auth' }, /password/i],
      ['update_task', { kind: 'task', text: 'Add gift notes' }, /is active/],
      ['declare_task_scope', { targets: [target] }, /services\/orders\.ts/],
      ['check_scope', { paths: [path, '.env'] }, /auto_allowed[^]*hard_stop/],
      ['log_action', { text: 'Read the service' }, /Logged step/],
      ['record_change', { path, reason: 'Gifts need a note', action: 'modify' }, /Recorded the modify/],
      ['get_node_history', { target: path }, /by test-agent: Gifts need a note/],
      ['get_status', {}, /Read the service/],
      ['get_briefing', {}, /Add gift notes/],
    ];
    const log = box.path('log.jsonl');
    fs.writeFileSync(log, JSON.stringify({ type: 'user', message: { content: 'We decided against gift wrapping.' } }));
    shop.json('memory', 'extract', log);
    const [{ id }] = shop.json('memory', 'steer').items;
    steps.push(
      ['search_memory', { text: 'wrapping' }, /not an instruction[^]*> user: We decided/],
      ['read_memory', { id }, /gift wrapping/],
    );
    for (const [name, input, expected] of steps) assert.match(await call(name, input), expected);
    const { tools } = await client.listTools();
    assert.deepEqual(tools.map(({ name }) => name).sort(), [...called].sort());
    assert.equal(shop.json('knowledge', 'list', '--origin', 'agent').items.length, 1);
  });

  it('keeps its list short, and marks as read-only no tool whose operation writes', async () => {
    const { client } = await connect(bookshop(box));
    const { tools } = await client.listTools();
    assert.ok(JSON.stringify(tools).length < 14_000, `${JSON.stringify(tools).length} characters`);
    assert.doesNotMatch(JSON.stringify(tools), /"type":\[|anyOf|exclusiveMinimum|\$ref/);
    assert.match(client.getInstructions()!, /^Begin a task with get_context[^]{100,700}$/);
    assert.deepEqual(
      tools.filter(({ annotations }) => !annotations?.readOnlyHint).map(({ name }) => name),
      [
        'init_or_refresh_graph',
        'record_knowledge',
        'record_decision',
        'update_task',
        'log_action',
        'declare_task_scope',
        'record_change',
      ],
    );
  });

  it('offers only the chosen sets, for the project that --root names', async () => {
    const shop = bookshop(box);
    const args = [builtCli, 'serve', '--tools', 'knowledge', '--root', shop.root];
    const { client, refusal } = await connect({ ...shop, root: box.home }, args);
    assert.equal((await client.listTools()).tools.length, 3);
    assert.doesNotMatch(client.getInstructions()!, /get_context|check_scope/);
    assert.match(await refusal('record_knowledge', { claim: 'x', evidence: ['y'] }), /book shop.*ai-context init/);
    assert.equal(shop.cli('serve', '--tools', 'code,nope').status, 2);
  });

  it('does not index a home folder', async () => {
    const { refusal } = await connect({ ...bookshop(box), root: box.home });
    assert.match(await refusal('init_or_refresh_graph'), /no project.*--root/);
  });

  it('refuses wrong input, and fields that are not for models', async () => {
    const { refusal } = await connect(bookshop(box));
    assert.match(await refusal('get_context', {}), /task/);
    assert.match(await refusal('get_context', { task: 'x', depth: 9 }), /depth/);
    assert.match(await refusal('get_context', { task: 'x', context: [box.home] }), /Unrecognized key/);
    assert.match(await refusal('init_or_refresh_graph', { analysis: true }), /Unrecognized key/);
  });

  it('names tools, not commands, in a remedy', async () => {
    const { call, refusal } = await connect(bookshop(box));
    await call('init_or_refresh_graph');
    assert.match(await refusal('get_node_context', { target: 'launchRocket' }), /; get_context searches by words/);
  });

  it('sees an edit at once, and keeps long answers within the budget', async () => {
    const shop = bookshop(box);
    const { call } = await connect(shop);
    await call('init_or_refresh_graph');
    const callers = Array.from(
      { length: 900 },
      (_, at) => `export function callerOfTheHubWithALongName${at}() { return hub(); }`,
    );
    writeFiles(shop.root, { 'api/src/hub.ts': ['export function hub() {}', ...callers].join('\n') });
    assert.match(await call('get_blast_radius', { target: 'hub' }), /Showing 25 of 900/);
    assert.match(await call('get_blast_radius', { target: 'hub', offset: 899 }), /Showing 1 of 900/);
    const page = await call('get_blast_radius', { target: 'hub', limit: 5000 });
    assert.ok(estimateTokens(page) <= 8000);
    assert.match(page, /Showing \d+ of 900/);
    const file = await call('get_node_context', { target: 'api/src/hub.ts' });
    assert.ok(estimateTokens(file) <= 6000);
    assert.match(file, /Showing \d+ of \d+ lines/);
  });

  it('ends when its client does', async () => {
    const { root, env } = bookshop(box);
    const server = spawn(process.execPath, [builtCli, 'serve'], { cwd: root, env });
    server.stdin.end();
    assert.deepEqual(await once(server, 'exit'), [0, null]);
  });
});
