import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { CLIENT_NAMES } from '../../server/src/agents/client-names';
import { CLIENTS } from '../../server/src/agents/connect/clients';
import { Engine } from '../../server/src/engine/engine';
import { bookshop, builtCli, checkout } from '../hosts/built';
import { closeClients, connect } from '../hosts/mcp/client';
import { useSandbox, writeFiles } from '../tools/sandbox';

const snapshot = (root) =>
  Object.fromEntries(
    (fs.readdirSync(root, { recursive: true }) as string[]).map((name) => [
      name,
      fs.statSync(join(root, name)).isFile() && fs.readFileSync(join(root, name), 'latin1'),
    ]),
  );
const read = (root, name) => fs.readFileSync(join(root, name), 'utf8');

describe('connecting an agent', function () {
  const box = useSandbox();
  afterEach(closeClients);
  const open = async (files = {}) => {
    const root = box.project({ 'package.json': '{}', ...files });
    return { root, engine: await Engine.open(root) };
  };

  for (const client of CLIENT_NAMES) {
    it(`adds ${client} once, and takes it out without a trace`, async () => {
      const { root, engine } = await open();
      const before = snapshot(root);
      const dry = await engine.run('connect', { client, dryRun: true });
      assert.match(dry.changes[0]!.diff!, /^\+.*"serve"/m);
      assert.deepEqual([snapshot(root), fs.existsSync(box.stateHome)], [before, false]);
      const { changes, problems, steps } = await engine.run('connect', { client });
      assert.deepEqual([changes.length, problems, steps.length > 1], [dry.changes.length, [], true]);
      assert.deepEqual((await engine.run('connect', { client })).changes, []);
      const { items } = await engine.run('connections', {});
      assert.deepEqual(
        items.filter((it) => it.connected).map((it) => it.client),
        [client],
      );
      await engine.run('disconnect', { client });
      assert.deepEqual(snapshot(root), before);
    });
  }

  it("keeps the user's own settings byte for byte, however they were saved", async () => {
    const settings =
      '// Ours, café\r\n{\r\n\t"mcpServers": { "db": { "command": "db" } },\r\n\t"hooks": {\r\n\t\t"BeforeTool": [\r\n\t\t\t{ "hooks": [{ "command": "lint" }] }, // why\r\n\t\t]\r\n\t} // last\r\n}';
    const toml = '# Mine, café\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db" # note\n';
    for (const encode of [
      (it) => Buffer.from(it),
      (it) => Buffer.from(`\ufeff${it}`),
      (it) => Buffer.from(`\ufeff${it}`, 'utf16le'),
    ]) {
      const { root, engine } = await open({
        '.gemini/settings.json': encode(settings),
        '.codex/config.toml': encode(toml),
      });
      const before = snapshot(root);
      for (const client of ['gemini', 'codex'])
        assert.deepEqual((await engine.run('connect', { client })).problems, []);
      for (const client of ['gemini', 'codex']) await engine.run('disconnect', { client });
      assert.deepEqual(snapshot(root), before);
    }
  });

  it('gives back a file, or a list, that was there and empty', async () => {
    const texts = ['{}', '{ }\r\n', '', '\ufeff{\n}\n', '// none', '{"hooks":{},"key":"k-4711","mcpServers":{ }}'];
    for (const text of texts) {
      const names = ['.mcp.json', '.claude/settings.json', '.gemini/settings.json', '.cursor/hooks.json'];
      const { root, engine } = await open({
        ...Object.fromEntries(names.map((name) => [name, text])),
        '.codex/config.toml': '',
      });
      const before = snapshot(root);
      const clients = ['claude-code', 'vscode', 'gemini', 'cursor', 'codex'];
      for (const client of [...clients, ...clients])
        assert.deepEqual((await engine.run('connect', { client })).problems, []);
      const notes = join(box.stateHome, 'connections');
      assert.doesNotMatch(JSON.stringify(snapshot(notes)), /k-4711/);
      for (const client of clients) await engine.run('disconnect', { client });
      assert.deepEqual([snapshot(root), snapshot(notes)], [before, {}]);
    }
  });

  it('keeps what the user added to a file that was empty', async () => {
    const { root, engine } = await open({ '.mcp.json': '{}' });
    await engine.run('connect', { client: 'claude-code' });
    writeFiles(root, { '.mcp.json': read(root, '.mcp.json').replace('{', '{"mine":1,') });
    await engine.run('disconnect', { client: 'claude-code' });
    assert.deepEqual(JSON.parse(read(root, '.mcp.json')), { mine: 1 });
  });

  it('adds to a file whose settings are all commented out', async () => {
    const files = { '.cursor/mcp.json': '// { "mcpServers": {} }', '.cursor/hooks.json': '/* none yet */\r\n' };
    const { root, engine } = await open(files);
    assert.deepEqual((await engine.run('connect', { client: 'cursor' })).problems, []);
    assert.equal(parse(read(root, '.cursor/mcp.json')).mcpServers['ai-context'].args[0], 'serve');
    assert.equal(parse(read(root, '.cursor/hooks.json')).version, 1);
    await engine.run('disconnect', { client: 'cursor' });
    for (const [name, comment] of Object.entries(files)) {
      assert.ok(read(root, name).startsWith(comment));
      assert.doesNotMatch(read(root, name), /ai-context/);
    }
  });

  it('undoes its edit of any JSON object exactly', () => {
    const gap = fc.constantFrom('', ' ', '\n', '\n  ', ' /* c */ ', ' // c\n');
    const member = fc.tuple(gap, fc.constantFrom('1', '{"a":[]}', '"//"'), gap);
    const [server, hooks] = CLIENTS.gemini.parts;
    const setup = { program: '/é 😀/ai-context', root: '/' };
    const property = fc.property(fc.array(member, { minLength: 1 }), fc.boolean(), gap, (members, comma, last) => {
      const text = `{${members.map(([a, value, b], at) => `${a}"k${at}":${value}${b}`).join(',')}${comma ? ',' : ''}${last}}`;
      const added = hooks!.add(server.add(text, setup), setup);
      assert.deepEqual([server.programs(added), hooks!.programs(added)?.[0]], [[setup.program], setup.program]);
      assert.equal(hooks!.remove(server.remove(added)), text);
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
  });

  it('renews the command, and keeps what the user added to our entries', () => {
    const setup = { program: '/é 😀/ai-context', root: '/' };
    const toml =
      '[mcp_servers.ai-context]\ncommand = "old" # c\nargs = ["serve", "--tools", "code"]\n\n[mcp_servers.ai-context.env]\nA = "1"\n\n# Next\n[other]\nb = 2\n';
    const [codex] = CLIENTS.codex.parts;
    const expected = { command: setup.program, args: ['serve', '--tools', 'code'], env: { A: '1' } };
    assert.deepEqual(JSON.parse(JSON.stringify(parseToml(codex.add(toml, setup)).mcp_servers)), {
      'ai-context': expected,
    });
    assert.equal(codex.remove(toml).trim(), '# Next\n[other]\nb = 2');
    const [server, hooks] = CLIENTS['claude-code'].parts;
    const json = JSON.stringify({ mcpServers: { 'ai-context': { ...expected, command: 'old' } } });
    assert.deepEqual(JSON.parse(server.add(json, setup)).mcpServers['ai-context'], expected);
    const mixed = JSON.stringify({
      hooks: { PreToolUse: [{ hooks: [{ command: 'lint' }, { command: 'ai-context hook claude-code' }] }] },
    });
    assert.deepEqual(new Set(hooks!.programs(hooks!.add(mixed, setup))), new Set([setup.program]));
    assert.deepEqual(JSON.parse(hooks!.remove(mixed)), { hooks: { PreToolUse: [{ hooks: [{ command: 'lint' }] }] } });
  });

  it('leaves alone a file that it cannot edit safely', async () => {
    const files = {
      '.mcp.json': '{\n"mcpServers": {',
      '.claude/settings.json': '{"hooks": []}',
      '.codex/config.toml': 'mcp_servers = { db = { command = "db" } }\n',
    };
    const { root, engine } = await open(files);
    writeFiles(box.home, { 'hooks.json': '{}' });
    fs.symlinkSync(join(box.home, 'hooks.json'), join(root, '.codex/hooks.json'));
    assert.match(
      (await engine.run('connect', { client: 'Claude' })).problems.join(),
      /not valid JSON \(line 2\).*"hooks" that is no object/,
    );
    assert.match(
      (await engine.run('connect', { client: 'codex' })).problems.join(),
      /cannot be edited safely.*leads out/,
    );
    for (const [name, text] of Object.entries(files)) assert.equal(read(root, name), text);
    assert.equal(read(box.home, 'hooks.json'), '{}');
    await assert.rejects((await Engine.open(box.home)).run('connect', { client: 'codex' }), /no project/);
  });

  it('keeps what another connected client shares', async () => {
    const { root, engine } = await open();
    for (const client of ['claude-code', 'vscode', 'codex']) await engine.run('connect', { client });
    const { changes } = await engine.run('disconnect', { client: 'vscode' });
    assert.deepEqual(
      changes.map(({ path }) => path),
      ['.vscode/mcp.json', '.github/hooks/ai-context.json'],
    );
    assert.ok(parse(read(root, '.mcp.json')).mcpServers['ai-context']);
  });

  it('writes commands that start with a bare environment, and doctor notices when they stop', async () => {
    const shop = bookshop(box, "shop's (é)");
    shop.cli('init');
    assert.equal(shop.cli('connect', 'claude-code').status, 0);
    const { command, args } = JSON.parse(read(shop.root, '.mcp.json')).mcpServers['ai-context'];
    assert.deepEqual(JSON.parse(shop.cli('mcp-config').stdout), JSON.parse(read(shop.root, '.mcp.json')));
    const env = { HOME: box.home, TMPDIR: box.root };
    assert.match(
      await (await connect({ root: shop.root, env }, args, command)).call('get_project_overview'),
      /Bookshop/,
    );
    const hook = JSON.parse(read(shop.root, '.claude/settings.json')).hooks.SessionStart[0].hooks[0].command;
    const input = '{"hook_event_name":"SessionStart"}';
    assert.match(spawnSync(hook, { shell: true, cwd: shop.root, env, input }).stdout.toString(), /is indexed/);

    const check = (...more) => shop.json('doctor', ...more).checks.find(({ id }) => id === 'connection-claude-code');
    assert.equal(check().status, 'ok');
    fs.rmSync(command);
    assert.match(check().message, /does not start/);
    assert.equal(check('--fix').status, 'ok');
    fs.rmSync(join(shop.root, '.mcp.json'));
    assert.match(check().message, /\.mcp\.json lacks the server/);
  });

  it('writes the bare command only where that is ours, for good', () => {
    const { root } = bookshop(box);
    const commandWith = (folder, target = builtCli) => {
      fs.mkdirSync(box.path(folder), { recursive: true });
      fs.symlinkSync(target, box.path(folder, 'ai-context'));
      const env = { HOME: box.home, TMPDIR: box.root, PATH: `${box.path(folder)}:${dirname(process.execPath)}` };
      return JSON.parse(spawnSync(process.execPath, [builtCli, 'mcp-config'], { cwd: root, env }).stdout.toString())
        .mcpServers['ai-context'].command;
    };
    const launcher = join(box.home, '.ai-engineer/bin/ai-context');
    assert.deepEqual(
      [commandWith('bin'), commandWith('npx/node_modules/.bin'), commandWith('other', process.execPath)],
      ['ai-context', launcher, launcher],
    );
  });

  it('ships a skill that meets its specification', () => {
    const text = read(checkout, 'media/skill/ai-context-engine/SKILL.md');
    const { name, description, compatibility, ...rest } = parseYaml(/^---\n([^]*?)\n---\n/.exec(text)![1]!);
    assert.deepEqual([name, rest], ['ai-context-engine', {}]);
    assert.ok(description.length <= 1024 && compatibility.length <= 500 && text.split('\n').length < 500);
    assert.match(text, /^[ -~\n]+$/);
  });
});
