import assert from 'node:assert/strict';
import { withoutInjected } from '../../server/src/memory/logs/injected';
import { useSandbox } from '../tools/sandbox';
import { at, lines, shopWithLogs } from './logs';

describe("the user's words", () => {
  const box = useSandbox();

  async function wordsIn(path, records) {
    const { said, imported } = await shopWithLogs(box, (root) => ({ [path]: lines(...records(root)) }));
    await imported();
    return (await said()).flatMap((line) => /^user: ([^]*)/.exec(line)?.[1].split(/\n+/) ?? []);
  }

  it('in Claude Code include a refusal and an answer, and nothing of another origin', async () => {
    const refusal =
      "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nKeep cents.";
    const result = (content, isError) => ({ content: [{ type: 'tool_result', content, is_error: isError }] });
    const records = [
      { message: { content: 'Add a discount.' }, origin: { kind: 'human' } },
      { message: { content: 'The build ended.' }, origin: { kind: 'task-notification' } },
      { type: 'attachment', attachment: { type: 'queued_command', prompt: 'Go on.', origin: { kind: 'coordinator' } } },
      { message: result([{ type: 'text', text: `${refusal}\n\nNote: The user's next message may say more.` }], true) },
      { message: result(refusal.replace('Keep cents', 'A file that was read'), false) },
      { message: result('Answered.', false), toolUseResult: { questions: [], answers: { 'How much?': 'A tenth' } } },
    ];
    const words = await wordsIn('.claude/projects/any/a.jsonl', (cwd) =>
      records.map((record, turn) => ({ type: 'user', cwd, sessionId: 'a', timestamp: at(1, turn), ...record })),
    );
    assert.deepEqual(words, ['Add a discount.', 'Keep cents.', 'A tenth']);
  });

  it("in Copilot leave out a skill's text and a subagent's prompt", async () => {
    const words = await wordsIn('.copilot/session-state/a/events.jsonl', (cwd) => [
      { type: 'session.start', timestamp: at(1), data: { sessionId: 'a', context: { cwd } } },
      { type: 'user.message', data: { content: 'Add a discount.' } },
      { type: 'user.message', data: { content: 'How to test.', source: 'skill-testing' } },
      { type: 'user.message', agentId: 'b', data: { content: 'Find the cart.' } },
    ]);
    assert.deepEqual(words, ['Add a discount.']);
  });

  it("in Codex follow the preamble's last heading", () => {
    const prompt =
      '# Context from my IDE setup:\n\n## My request for Codex:\nQuoted in a tab.\n\n## My request:\nAdd a discount.';
    assert.equal(withoutInjected(prompt, 'user'), 'Add a discount.');
  });
});
