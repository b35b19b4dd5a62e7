import type { Speaker } from '../../model/memory';
import { filesOf, type LogFormat, objectOf, objectsOf, type Said, stringOf, textOf, timeOf } from './log';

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
      // What is typed while the agent works is logged only as an attachment.
      if (attachment.type === 'queued_command') return say({ role, text: textOf(attachment.prompt) });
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
