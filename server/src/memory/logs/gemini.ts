import { basename } from 'node:path';
import { filesOf, type Json, type LogFormat, objectOf, objectsOf, pathOf, stringOf, textOf, timeOf } from './log';

export const gemini: LogFormat = {
  agent: 'gemini',
  isReplayed: true,
  recognizes: ({ projectHash, messages, history, type, id, content }) =>
    !!projectHash ||
    objectsOf(messages ?? history).some((it) => /^(?:gemini|model)$/.test(String(it.type ?? it.role))) ||
    type === 'gemini' ||
    (type === 'user' && !!id && content !== undefined),
  open(session, say) {
    let messages = new Map<unknown, Json>();
    /** Tool results are most of a log, and are not held. */
    const slim = ({ toolCalls, content, displayContent, parts, ...rest }: Json): Json => ({
      ...rest,
      ...((content ?? parts) !== undefined && { text: textOf(displayContent) || textOf(content ?? parts) }),
      ...(toolCalls !== undefined && { files: objectsOf(toolCalls).flatMap(({ args }) => filesOf(args)) }),
    });
    const put = (message: Json): unknown => messages.set(message.id ?? Symbol(), slim(message));
    const patch = ({ updates, removeIds, orderIds, ...single }: Json): void => {
      for (const update of [single, ...objectsOf(updates)]) Object.assign(messages.get(update.id) ?? {}, slim(update));
      for (const id of Array.isArray(removeIds) ? removeIds : []) messages.delete(id);
      if (!Array.isArray(orderIds)) return;
      const places = new Map(orderIds.map((id, at) => [id as unknown, at]));
      messages = new Map([...messages].sort(([a], [b]) => (places.get(a) ?? -1) - (places.get(b) ?? -1)));
    };
    return {
      record(record) {
        if ('$rewindTo' in record) {
          const ids = [...messages.keys()];
          for (const id of ids.slice(Math.max(0, ids.indexOf(record.$rewindTo)))) messages.delete(id);
        } else if (record.$patch) patch(objectOf(record.$patch));
        else if (record.type) put(record);
        else {
          const head = objectOf(record.$set ?? record);
          session.conversation = stringOf(head.sessionId) ?? session.conversation;
          session.time ??= timeOf(head.startTime);
          session.isSubagent ||= head.kind === 'subagent';
          objectsOf(head.messages ?? head.history).forEach(put);
        }
      },
      end() {
        for (const { type, role = type, timestamp, ts, text, files } of messages.values()) {
          if (role !== 'user' && role !== 'gemini' && role !== 'model') continue;
          session.time = timeOf(timestamp ?? ts) ?? session.time;
          const speaker = role === 'user' && !session.isSubagent ? 'user' : 'assistant';
          say({ role: speaker, text: stringOf(text), files: files as string[] | undefined });
        }
      },
    };
  },
};

export const antigravity: LogFormat = {
  agent: 'antigravity',
  recognizes: (record) => 'step_index' in record,
  open: (session, say) => ({
    record({ type, content, created_at, tool_calls }) {
      session.time = timeOf(created_at) ?? session.time;
      if (type === 'USER_INPUT') say({ role: 'user', text: textOf(content) });
      if (type !== 'PLANNER_RESPONSE') return;
      const calls = objectsOf(tool_calls).map(({ args }) => objectOf(args));
      const files = calls.flatMap(filesOf);
      // The transcript names no workspace; the first place that a tool works in, outside the agent's own, stands for it.
      const places = calls.flatMap(
        ({ Cwd, DirectoryPath }) => stringOf(Cwd ?? DirectoryPath)?.replaceAll('"', '') ?? [],
      );
      session.folder ??= [...places, ...files].find((path) => !/[\\/]\.gemini[\\/]/.test(path));
      say({ role: 'assistant', text: textOf(content), files });
    },
  }),
};

/** Nothing in the text tells one from any other Markdown, so it is known by lying in a conversation's folder. */
const ARTIFACT = /\/(?:antigravity[\w-]*\/brain\/[^/]+|brain\/[\da-f-]{36})\/[^/]+\.md$/i;

/** The plans and walkthroughs that Antigravity writes beside a transcript. */
export const antigravityArtifact: LogFormat = {
  agent: 'antigravity',
  isReplayed: true,
  recognizes: ({ document, path }) => typeof document === 'string' && ARTIFACT.test(String(path).replaceAll('\\', '/')),
  open: (_session, say) => ({
    record({ document, path }) {
      const text = textOf(document);
      const files = [...text.matchAll(/\]\(((?:file:)?\/[^)#\s]+)/g)].map((match) => pathOf(match[1]!));
      say({ role: 'assistant', text, files, kind: /plan|task/i.test(basename(String(path))) ? 'plan' : 'report' });
    },
  }),
};
