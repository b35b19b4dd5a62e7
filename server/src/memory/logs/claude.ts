import type { Speaker } from '../../model/memory';
import { filesOf, type Json, type LogFormat, objectOf, objectsOf, type Said, stringOf, textOf, timeOf } from './log';

/** A message in the blocks of Anthropic's API, which Cursor uses too. */
function sayBlocks(role: Speaker, content: unknown, say: (said: Said) => void): void {
  // Cursor leaves this mark where the model's thinking was.
  say({ role, text: textOf(content).replace(/(?<=^|\n)\[REDACTED\]$/, '') });
  for (const { type, name, input } of objectsOf(content)) {
    if (type !== 'tool_use' && type !== 'tool_call') continue;
    const plan = name === 'ExitPlanMode' || name === 'CreatePlan' ? stringOf(objectOf(input).plan) : undefined;
    say(plan ? { role, text: plan, kind: 'plan' } : { role, files: filesOf(input) });
  }
}

function isFromMachine({ origin }: Json): boolean {
  const { kind = 'human' } = objectOf(origin);
  return kind !== 'human';
}

/** The reason given for refusing a tool call or a plan, which a stock note may follow. */
const REFUSAL =
  /^(?:Error: )?The user doesn't want to [^]*?\bthe user said:\s*([^]*?)(?:\n+Note: The user's next message[^]*)?$/;

/** What the user typed when refusing a tool call, or chose when asked a question. */
function typedInToolResults({ message, toolUseResult }: Json): string[] {
  const results = objectsOf(objectOf(message).content).filter(({ type }) => type === 'tool_result');
  const reasons = results.flatMap(
    ({ content, is_error: isError }) => (isError === true && REFUSAL.exec(textOf(content))?.[1]) || [],
  );
  const { questions, answers } = objectOf(toolUseResult);
  const chosen = Array.isArray(questions) ? Object.values(objectOf(answers)) : [];
  return [...reasons, ...chosen.map((answer) => [answer].flat().filter(stringOf).join(', '))];
}

export const claude: LogFormat = {
  agent: 'claude-code',
  recognizes: ({ type, message }) => (type === 'user' || type === 'assistant') && message !== undefined,
  open: (session, say) => ({
    record(record) {
      const { type } = record;
      session.folder ??= stringOf(record.cwd);
      if (type !== 'user' && type !== 'assistant' && type !== 'attachment') return;
      session.conversation = stringOf(record.sessionId) ?? session.conversation;
      // Outside a git checkout, and with a detached head, it writes `HEAD`.
      if (record.gitBranch !== 'HEAD') session.branch = stringOf(record.gitBranch) ?? session.branch;
      session.time = timeOf(record.timestamp) ?? session.time;
      if (record.isMeta || record.isCompactSummary || record.isApiErrorMessage) return;
      const role = type === 'assistant' || record.isSidechain ? 'assistant' : 'user';
      const attachment = objectOf(record.attachment);
      if (role === 'user' && (isFromMachine(record) || isFromMachine(attachment))) return;
      // What is typed while the agent works is logged only as an attachment.
      if (attachment.type === 'queued_command') return say({ role, text: textOf(attachment.prompt) });
      if (role === 'user') for (const text of typedInToolResults(record)) say({ role, text });
      const { content = stringOf(record.message), model } = objectOf(record.message);
      if (model !== '<synthetic>' && !(record.isSidechain && content === 'Warmup')) sayBlocks(role, content, say);
    },
  }),
};

export const cursor: LogFormat = {
  agent: 'cursor',
  recognizes: ({ role, type, message }) => !type && typeof role === 'string' && 'content' in objectOf(message),
  open: (_session, say) => ({
    record({ role, message }) {
      if (role === 'user' || role === 'assistant') sayBlocks(role, objectOf(message).content, say);
    },
  }),
};

/** Cursor's older transcripts: `user:` and `assistant:` lines, with tool calls and their indented arguments between. */
export const cursorText: LogFormat = {
  agent: 'cursor',
  isReplayed: true,
  recognizes: ({ document, path }) => /\.txt$/i.test(String(path)) && /^user:$/m.test(stringOf(document) ?? ''),
  open: (_session, say) => ({
    record({ document }) {
      const parts = (stringOf(document) ?? '').split(/^(user|assistant):[ \t]*$/m);
      for (let at = 1; at < parts.length; at += 2) {
        const body = parts[at + 1] ?? '';
        const text = body.replace(/^\[(?:Tool call|Tool result|Thinking)\].*(?:\n[ \t]+.*)*/gm, '');
        const files = [...body.matchAll(/^[ \t]+path: (.+)$/gm)].map((match) => match[1]!);
        say({ role: parts[at] as Speaker, text, files });
      }
    },
  }),
};
