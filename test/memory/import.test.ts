import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { Engine } from '../../server/src/engine/engine';
import { hashOf } from '../../server/src/text/hash';
import { git, useSandbox } from '../tools/sandbox';
import { claudeLog, codexLog, lines, shopWithLogs } from './logs';

const LOG = '.claude/projects/p/a.jsonl';

function everythingIn(folder: string) {
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
  return entries
    .map((it) => it.name + fs.readFileSync(join(it.parentPath, it.name), 'latin1'))
    .join('\n')
    .toLowerCase();
}

describe('importing conversations', function () {
  const box = useSandbox();

  it('reads only what is new, skips a broken line, and waits for a half-written one', async () => {
    const { root, imported, said } = await shopWithLogs(box, (root) => ({
      [LOG]: `{broken\n${claudeLog(root, ['One.', 'Two.'])}`,
    }));
    const [path, next] = [box.path('home', LOG), claudeLog(root, ['Three.'], { from: 5 })];
    fs.appendFileSync(path, next.slice(0, 30));
    const before = fs.readFileSync(path);
    assert.equal((await imported()).brokenLines, 1);
    assert.deepEqual(fs.readFileSync(path), before);
    assert.equal((await imported()).logsRead, 0);
    fs.appendFileSync(path, next.slice(30));
    const { bytesRead, brokenLines } = await imported();
    assert.deepEqual([bytesRead, brokenLines], [next.length, 0]);
    assert.equal((await imported({ fullRescan: true })).added, 0);
    assert.deepEqual(await said(), ['user: One.', 'assistant: Two.', 'user: Three.']);
  });

  it('reads a rewritten log again, and lines longer than a block', async () => {
    const { root, write, imported, said } = await shopWithLogs(box, (root) => ({ [LOG]: claudeLog(root, ['One.']) }));
    await imported();
    const long = 'é '.repeat(400_000).trim();
    write({ [LOG]: claudeLog(root, [long, 'Short.'], { day: 2 }) });
    assert.equal((await imported()).brokenLines, 0);
    assert.deepEqual(await said(), ['user: One.', `user: ${long}`, 'assistant: Short.']);
  });

  it('doubles neither resumed nor forked conversations, nor prompts in the history', async () => {
    const { imported, said } = await shopWithLogs(box, (root) => ({
      [LOG]: claudeLog(root, ['A.', 'B.']),
      '.claude/projects/p/b.jsonl': claudeLog(root, ['A.', 'B.', 'A.'], { sessionId: 'resumed' }),
      '.codex/sessions/rollout-2.jsonl': codexLog(root, ['C.', 'D.'], { day: 2 }),
      '.codex/sessions/rollout-3.jsonl': codexLog(root, ['C.', 'D.', 'E.'], { day: 3, forked_from_id: 'thread-2' }),
      '.codex/sessions/rollout-4.jsonl': codexLog(root, ['C.', 'F.'], { day: 4 }),
      '.codex/history.jsonl': lines(
        { session_id: 'thread-2', ts: 1767348001, text: 'C.' },
        { session_id: 'thread-4', ts: 1767600000, text: 'G.' },
        { session_id: 'unknown', ts: 1767600001, text: 'Elsewhere.' },
      ),
    }));
    await imported();
    assert.equal((await said()).map((line) => line.at(-2)).join(''), 'ABACDECFG');
  });

  it("takes this project's conversations, worktrees included, and sorts the others on request", async () => {
    const { root, engine, write, imported, said } = await shopWithLogs(box);
    git(root, 'worktree', 'add', '--quiet', box.path('tree'));
    const [sibling, nested] = [box.gitProject({}, 'shop-two'), box.gitProject({}, 'shop/vendor/nested')];
    const edit = [
      { type: 'text', text: 'Edited.' },
      { type: 'tool_use', input: { file_path: box.path('tree', 'src', 'cart.ts') } },
    ];
    write({
      [LOG]: claudeLog(box.path('tree'), ['Worktree.', edit]),
      '.claude/projects/q/b.jsonl': claudeLog(sibling, ['Sibling.']),
      '.claude/projects/q/c.jsonl': claudeLog(nested, ['Nested.']),
      '.claude/projects/q/d.jsonl': claudeLog(box.home, ['Outside.']),
    });
    await imported();
    assert.deepEqual(await said(), ['user: Worktree.', 'assistant: Edited.']);
    assert.deepEqual((await engine.run('memory.steer', {})).items[0]!.files, ['src/cart.ts']);
    assert.doesNotMatch(everythingIn(box.stateHome), /sibling\./);
    const atHome = await Engine.open(box.home);
    await assert.rejects(atHome.run('memory.import', {}), /no project/);
    assert.equal((await atHome.run('memory.import', { allProjects: true })).added, 3);
    assert.deepEqual(await said({ outside: true }), ['user: Outside.']);
    assert.equal((await (await Engine.open(sibling)).run('memory.search', { text: 'sibling' })).total, 1);
  });

  it('leaves what a filter passed over for a later run', async () => {
    const { imported, said } = await shopWithLogs(box, (root) => ({
      [LOG]: claudeLog(root, ['Old.', 'Reply.']) + claudeLog(root, ['New.', 'Answer.'], { day: 9 }),
    }));
    assert.equal((await imported({ agent: ['codex'] })).added, 0);
    await imported({ since: '2026-01-05', userOnly: true });
    assert.deepEqual(await said(), ['user: New.']);
    await imported({ userOnly: true });
    await imported();
    assert.deepEqual(await said(), ['user: Old.', 'assistant: Reply.', 'user: New.', 'assistant: Answer.']);
    await assert.rejects(imported({ since: '2026-02-31' }), /not a time/);
  });

  it('reads no log again for a time window that an earlier run covered', async () => {
    const { root, imported, said } = await shopWithLogs(box, (root) => ({
      [LOG]: claudeLog(root, ['Old.']) + claudeLog(root, ['New.'], { day: 9 }),
    }));
    await imported({ since: '2026-01-05' });
    assert.equal((await imported({ since: '2026-01-06' })).logsRead, 0);
    const next = claudeLog(root, ['Newer.'], { day: 10 });
    fs.appendFileSync(box.path('home', LOG), next);
    assert.equal((await imported({ since: '2026-01-06' })).bytesRead, next.length);
    assert.equal((await imported({ since: '2026-01-01', until: '2026-01-02' })).added, 1);
    assert.equal((await imported()).logsRead, 1);
    assert.deepEqual(await said(), ['user: Old.', 'user: New.', 'user: Newer.']);
  });

  it("keeps a removed worktree's conversations in their project, and forgotten", async () => {
    const { root, engine, write, imported, said } = await shopWithLogs(box);
    const tree = box.path('tree');
    git(root, 'worktree', 'add', '--quiet', tree);
    write({ [LOG]: claudeLog(join(tree, 'src'), ['Private.', 'Noted.']) });
    await imported();
    await engine.run('memory.forget', { agent: 'claude-code' });
    fs.appendFileSync(box.path('home', LOG), claudeLog(tree, [`Finish ${tree}/src/cart.ts`], { from: 5 }));
    git(root, 'worktree', 'remove', '--force', tree);
    await imported({ allProjects: true });
    assert.deepEqual(await said({ outside: true }), []);
    assert.deepEqual(await said(), [`user: Finish ${tree}/src/cart.ts`]);
    assert.deepEqual((await engine.run('memory.steer', {})).items[0]!.files, ['src/cart.ts']);
  });

  it('forgets one conversation, never all that begin alike', async () => {
    const { engine, imported, said } = await shopWithLogs(box, (root) => ({
      [LOG]: claudeLog(root, ['One.']) + claudeLog(root, ['Ten.'], { day: 10 }),
    }));
    await imported();
    await assert.rejects(engine.run('memory.forget', { conversation: 'session' }), /Several conversations/);
    await engine.run('memory.forget', { conversation: 'session-1' });
    assert.deepEqual(await said(), ['user: Ten.']);
  });

  it("honours an agent's own home, and imports by itself only once that is turned on", async () => {
    const { root, engine, write, said } = await shopWithLogs(box);
    write({ 'moved/projects/p/a.jsonl': claudeLog(root, ['Moved.']) });
    process.env.CLAUDE_CONFIG_DIR = box.path('home', 'moved');
    assert.deepEqual(await said(), []);
    await engine.run('memory.auto', { turn: 'on' });
    assert.deepEqual(await said(), ['user: Moved.']);
  });

  it('forgets for good, and leaves no word behind', async () => {
    const { root, engine, write, imported, said } = await shopWithLogs(box, (root) => ({
      '.codex/sessions/rollout-1.jsonl': codexLog(root, ['We decided to buy the zanzibar company.', 'Noted.']),
      '.codex/history.jsonl': lines({
        session_id: 'thread-1',
        ts: 1767261601,
        text: 'We decided to buy the zanzibar company.',
      }),
    }));
    await imported();
    const [{ chunk }] = (await engine.run('memory.intents', {})).items as any;
    await assert.rejects(engine.run('memory.forget', {}), /Nothing was named/);
    await engine.run('memory.forget', { ids: [chunk] });
    assert.doesNotMatch(everythingIn(box.stateHome), /zanzibar/);
    write({
      '.codex/sessions/rollout-2.jsonl': codexLog(root, ['We decided to buy the zanzibar company.', 'Noted.'], {
        day: 2,
      }),
    });
    await imported({ fullRescan: true });
    assert.deepEqual(await said(), []);
  });

  it('stores no secret that was pasted with the colours of a terminal', async () => {
    const token = `ghp_${'q7Zk3mW9xB2v'.repeat(3)}`;
    const { imported, said } = await shopWithLogs(box, (root) => ({
      [LOG]: claudeLog(root, [`It printed \x1b[31m${token}\x1b[0m today.`]),
    }));
    await imported();
    assert.deepEqual(await said(), ['user: It printed [redacted] today.']);
    assert.doesNotMatch(everythingIn(box.stateHome), /q7zk3m/);
  });

  it('stores no secret, unless told to', async () => {
    const body = (kind: number, length: number, alphabet = 'q7Zk3mW9xB2vT5nR8cJ4') =>
      Array.from(
        { length },
        (_, at) => alphabet[parseInt(hashOf(`${kind} ${at}`).slice(0, 6), 16) % alphabet.length],
      ).join('');
    const [hex, upper] = ['0a1b2c3d4e5f6789abc', 'Q7ZK3MW2XB4VT5NR6CJ'];
    const forms: [string, number, string?][] = [
      ['AKIA%', 16, upper],
      ['aws_secret_access_key = %', 40],
      ['ghp_%', 36],
      ['github_pat_%', 60],
      ['glpat-%', 20],
      ['xoxb-1234-%', 24],
      ['https://hooks.slack.com/services/T01/B02/%', 24],
      ['sk_live_%', 24],
      ['sk-ant-api03-%', 60],
      ['sk-proj-%', 48],
      ['AIza%', 35],
      ['npm_%', 36],
      ['pypi-AgE%', 60],
      ['hf_%', 34],
      ['SG.aaaabbbbccccddddeeee.%', 43],
      ['SK%', 32, hex],
      ['dop_v1_%', 64, hex],
      ['eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.%', 43],
      ['-----BEGIN RSA PRIVATE KEY-----\n%\n-----END RSA PRIVATE KEY-----', 64],
      ['postgres://app:%@db/shop', 14],
      ['Authorization: Bearer %', 32],
      ['Authorization: Basic %', 24],
      ['DB_PASSWORD=%', 14],
      ['{"client_secret": "%"}', 30],
      ['AccountKey=%==;', 86],
      ['X-Api-Key: %', 32],
      ['the password is %', 12],
      ['my API key is `%`', 24],
      ['curl -u admin:% localhost', 14],
      ['mysql -u root -p% shop', 13],
      ['login --password % now', 15],
      ['Cookie: session=%', 32],
    ];
    const secrets = forms.map(([, length, alphabet], kind) => body(kind, length, alphabet));
    const texts = forms.map(([form], kind) => `We decided to try ${form.replace('%', secrets[kind]!)}`);
    const { root, engine, write, imported, said } = await shopWithLogs(box, (root) => ({
      ...Object.fromEntries(
        texts.map((text, day) => [`.claude/projects/p/${day}.jsonl`, claudeLog(root, [text, text], { day: day + 1 })]),
      ),
      '.codex/sessions/rollout-1.jsonl': codexLog(root, texts),
    }));
    assert.equal((await imported()).messages, 3 * forms.length);
    await engine.run('memory.intents', {});
    const state = everythingIn(box.stateHome);
    assert.deepEqual(
      forms.filter((_, kind) => state.includes(secrets[kind]!.toLowerCase().slice(0, 12))),
      [],
    );

    write({ [LOG]: claudeLog(root, [texts[0]], { day: 60 }) });
    await imported({ redactSecrets: false });
    assert.equal((await said()).at(-1), `user: ${texts[0]}`);
  });
});
