import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { formatChunk, parseChunk } from '../../server/src/memory/chunk-file';
import { withoutInjected } from '../../server/src/memory/logs/injected';
import { useSandbox } from '../tools/sandbox';
import { at, claudeLog, codexLog, lines, shopWithLogs } from './logs';

const [ASKED, ANSWERED] = ['Why cents?', 'Floats round badly.'];
const EXCHANGE = [`user: ${ASKED}`, `assistant: ${ANSWERED}`];

/** A zstd frame of one block that is stored as it is. */
function zstd(text: string) {
  const bytes = Buffer.from(text);
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x58, 0, 0, 0]);
  head.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([head, bytes]);
}

const slug = (root) => root.slice(1).replace(/[^a-z0-9]/gi, '-');
const editorData =
  { darwin: 'Library/Application Support', win32: 'AppData/Roaming' }[process.platform as string] ?? '.config';

const LOGS: [string, string, (root: string) => Record<string, any>][] = [
  [
    'Claude Code',
    'claude-code',
    (root) => ({
      '.claude/projects/any/a.jsonl':
        lines({ type: 'user', cwd: root, isMeta: true, message: { content: 'Not typed.' } }) +
        claudeLog(root, [
          `<system-reminder>Noise.</system-reminder>${ASKED}\n<ai-context>Ours.</ai-context>`,
          [
            { type: 'thinking', thinking: 'Hm.' },
            { type: 'text', text: ANSWERED },
          ],
          [{ type: 'tool_result', content: 'Tool noise.' }],
        ]),
    }),
  ],
  [
    'a Codex rollout',
    'codex',
    (root) => ({ '.codex/sessions/2026/01/01/rollout-a.jsonl': codexLog(root, [ASKED, ANSWERED]) }),
  ],
  [
    'a compressed rollout',
    'codex',
    (root) => ({ '.codex/archived_sessions/rollout-a.jsonl.zst': zstd(codexLog(root, [ASKED, ANSWERED])) }),
  ],
  [
    'Gemini lines',
    'gemini',
    (root) => ({
      '.gemini/tmp/shop/.project_root': root,
      '.gemini/tmp/shop/chats/session-a.jsonl': lines(
        { sessionId: 'g', projectHash: 'x', startTime: at(1) },
        { id: '0', type: 'user', content: [{ text: '<session_context>Folders.</session_context>' }] },
        {
          id: '1',
          type: 'user',
          content: [{ text: ASKED }, { text: '<hook_context>&lt;ai-context&gt;</hook_context>' }],
        },
        { id: '2', type: 'gemini', content: '' },
        { id: '2', type: 'gemini', content: 'Draft.' },
        { id: '3', type: 'user', content: 'Removed.' },
        { $patch: { updates: [{ id: '2', content: ANSWERED }], removeIds: ['3'] } },
        { id: '4', type: 'user', content: 'Taken back.' },
        { $rewindTo: '4' },
      ),
    }),
  ],
  [
    'a Gemini document',
    'gemini',
    (root) => ({
      [`.gemini/tmp/${hash('sha256', root, 'hex')}/chats/session-a.json`]: JSON.stringify(
        {
          sessionId: 'g',
          messages: [
            { id: '1', type: 'user', content: ASKED },
            { id: '2', type: 'gemini', content: ANSWERED },
          ],
        },
        null,
        2,
      ),
    }),
  ],
  [
    'Antigravity',
    'antigravity',
    (root) => ({
      '.gemini/antigravity/brain/b/.system_generated/logs/transcript.jsonl': lines(
        { step_index: 0, type: 'USER_INPUT', content: `<USER_REQUEST>\n${ASKED}\n</USER_REQUEST>\nSettings changed.` },
        {
          step_index: 1,
          type: 'PLANNER_RESPONSE',
          content: ANSWERED,
          tool_calls: [{ args: { DirectoryPath: `"${root}"` } }],
        },
        { step_index: 2, type: 'RUN_COMMAND', content: 'Tool noise.' },
      ),
    }),
  ],
  [
    'Cursor',
    'cursor',
    (root) => ({
      [`.cursor/projects/${slug(root)}-src/agent-transcripts/c/c.jsonl`]: lines(
        { role: 'user', message: { content: [{ type: 'text', text: `<user_query>${ASKED}</user_query>` }] } },
        { role: 'assistant', message: { content: [{ type: 'text', text: `${ANSWERED}\n\n[REDACTED]` }] } },
      ),
    }),
  ],
  [
    "Cursor's text",
    'cursor',
    (root) => ({
      [`.cursor/projects/${slug(root)}/agent-transcripts/c.txt`]: `user:\n<user_query>\n${ASKED}\n</user_query>\n\nassistant:\n${ANSWERED}\n[Tool call] Read\n  path: a.ts\n`,
    }),
  ],
  [
    'VS Code',
    'vscode',
    (root) => ({
      [`${editorData}/Code/User/workspaceStorage/h/workspace.json`]: JSON.stringify({ folder: pathToFileURL(root) }),
      [`${editorData}/Code/User/workspaceStorage/h/chatSessions/v.jsonl`]: lines(
        { kind: 0, v: { sessionId: 'v', requests: [] } },
        { kind: 2, k: ['requests'], v: [{ message: { text: ASKED }, response: [{ value: 'Draft.' }] }] },
        {
          kind: 2,
          k: ['requests', 0, 'response'],
          i: 0,
          v: [{ value: 'Floats ' }, { kind: 'thinking', value: 'Hm.' }, { value: 'round badly.' }],
        },
      ),
    }),
  ],
  [
    'Copilot',
    'copilot',
    (root) => ({
      '.copilot/session-state/s/events.jsonl': lines(
        { type: 'session.start', data: { sessionId: 's', context: { cwd: root } } },
        { type: 'user.message', data: { content: ASKED } },
        { type: 'assistant.message', data: { content: ANSWERED } },
      ),
    }),
  ],
];

describe('the formats of logs', function () {
  const box = useSandbox();

  for (const [name, agent, logs] of LOGS) {
    it(`finds and recognizes ${name}, and keeps only what was said`, async () => {
      const { root, engine, imported, said } = await shopWithLogs(box, logs);
      assert.equal((await imported()).added, 1);
      assert.deepEqual(await said({ agent }), EXCHANGE);
      const file = box.path('home', Object.keys(logs(root)).at(-1)!);
      const again = await engine.run('memory.extract', { file, fullRescan: true });
      assert.deepEqual([again.added, again.duplicates], [0, 2]);
    });
  }

  it('reads a log that was saved again with a byte order mark, CRLF or as UTF-16', async () => {
    const { root, write, imported, said } = await shopWithLogs(box);
    const saved = (day) => `\ufeff${claudeLog(root, [`Größe ${day}`], { day }).replaceAll('\n', '\r\n')}`;
    write({ '.claude/projects/p/a.jsonl': saved(1), '.claude/projects/p/b.jsonl': Buffer.from(saved(2), 'utf16le') });
    assert.equal((await imported()).brokenLines, 0);
    assert.deepEqual(await said(), ['user: Größe 1', 'user: Größe 2']);
  });

  it('names the transcript for an encrypted conversation, and refuses what is no log', async () => {
    const { engine } = await shopWithLogs(box);
    const file = box.path('home', 'conversations', 'abc.pb');
    await assert.rejects(engine.run('memory.extract', { file }), /encrypted.*brain.abc.*transcript\.jsonl/);
    await assert.rejects(engine.run('memory.extract', { file: 'src/cart.ts' }), /no conversation in a known format/);
  });

  it("takes Markdown for a log only in a folder of Antigravity's", async () => {
    const { engine, write } = await shopWithLogs(box);
    const [plan, notes] = ['.gemini/antigravity/brain/b/implementation_plan.md', 'notes/README.md'];
    write({ [plan]: '# Plan\n\nKeep totals in cents.', [notes]: '# Settings\n\nuser:\n  name: shop\n' });
    const extract = (path: string) => engine.run('memory.extract', { file: box.path('home', path) });
    await assert.rejects(extract(notes), /no conversation in a known format/);
    assert.equal((await extract(plan)).added, 1);
  });

  it('keeps a tag that is only spoken of', () => {
    const text = 'Wrap it in `<ai-context>` and close it with `</ai-context>`.';
    assert.equal(withoutInjected(text, 'user'), text);
  });

  it('does not read a list that was spread over lines as an empty one', () => {
    const chunk = (files: string) => `---\nagent: codex\nkind: plan\ndate: ${at(1)}\nfiles:${files}\n---\n`;
    assert.deepEqual(parseChunk(chunk(' ["a.ts"]'), 'a', 'a.md')?.files, ['a.ts']);
    assert.equal(parseChunk(chunk('\n  - a.ts'), 'a', 'a.md'), undefined);
  });

  it('reads any message back from a chunk as it was written', () => {
    const piece = fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom('\n', '\\', '\n---\n', '\u2028', `## User (${at(1)})`),
    );
    const text = fc.array(piece).map((pieces) => pieces.join('').trim());
    const head = {
      id: 'a',
      project: 'p',
      agent: 'codex',
      conversation: 'c',
      kind: 'plan' as const,
      date: at(1),
      files: [],
      code: [],
      keys: [],
    };
    const property = fc.property(fc.array(text), text, (texts, title) => {
      const chunk = {
        ...head,
        title,
        branch: undefined,
        run: undefined,
        messages: texts.map((text) => ({ role: 'user' as const, time: at(1), text })),
      };
      assert.deepEqual(parseChunk(formatChunk(chunk), 'a', 'a.md'), chunk);
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });
});
