import { basename } from 'node:path';
import { filesOf, type Json, type LogFormat, objectOf, objectsOf, stringOf, textOf, timeOf } from './log';

const [SNAPSHOT, SET, PUSH, DELETE] = [0, 1, 2, 3];
/** The `modelState` of a reply that is still being written, or waits for the user. */
const UNFINISHED = new Set<unknown>([0, 4]);

/** A chat of VS Code: one object, or a log of operations that build one. */
export const vscode: LogFormat = {
  agent: 'vscode',
  isReplayed: true,
  recognizes: ({ requests, kind, v }) => Array.isArray(requests) || (kind === SNAPSHOT && v !== undefined),
  open(session, say) {
    let chat: Json = {};
    return {
      record(record) {
        if (record.requests) chat = record;
        else if (record.kind === SNAPSHOT) chat = objectOf(record.v);
        else if (Array.isArray(record.k)) apply(chat, record.k.map(String), record);
      },
      end() {
        session.conversation = stringOf(chat.sessionId) ?? session.conversation;
        session.time = timeOf(chat.creationDate);
        const requests = objectsOf(chat.requests);
        for (const request of requests) {
          session.time = timeOf(request.timestamp) ?? session.time;
          say({ role: 'user', text: textOf(objectOf(request.message).text ?? request.message) });
          if (request === requests.at(-1) && UNFINISHED.has(objectOf(request.modelState).value)) return;
          const parts = objectsOf(request.response);
          // An edit leaves an empty code fence in the text.
          const text = parts
            .map(shownText)
            .join('')
            .replace(/\n(`{3,})\n\n\1\n/g, '\n\n');
          say({ role: 'assistant', text, files: parts.flatMap((part) => fileOf(part) ?? []) });
        }
      },
    };
  },
};

function apply(chat: Json, path: string[], { kind, v: value, i: from }: Json): void {
  const last = path.pop();
  let parent: unknown = chat;
  for (const step of path) parent = isHolder(parent) && Object.hasOwn(parent, step) ? parent[step] : undefined;
  if (!isHolder(parent) || last === undefined || last === '__proto__' || last === 'length') return;
  if (kind === SET) parent[last] = value;
  else if (kind === DELETE) delete parent[last];
  else if (kind === PUSH) {
    const before = Array.isArray(parent[last]) ? (parent[last] as unknown[]) : [];
    parent[last] = before.slice(0, typeof from === 'number' ? from : undefined).concat(value ?? []);
  }
}

function isHolder(value: unknown): value is Json {
  return typeof value === 'object' && value !== null;
}

function shownText(part: Json): string {
  if (part.kind === undefined) return textOf(part.value);
  if (part.kind === 'markdownContent') return textOf(objectOf(part.content).value);
  if (part.kind !== 'inlineReference') return '';
  const name = stringOf(part.name ?? objectOf(part.inlineReference).name) ?? basename(fileOf(part) ?? '');
  return name && `\`${name}\``;
}

function fileOf({ uri, inlineReference }: Json): string | undefined {
  const reference = objectOf(uri ?? inlineReference);
  const { fsPath, path } = objectOf(objectOf(reference.location).uri ?? reference.uri ?? reference);
  return stringOf(fsPath ?? path);
}

/** The events of Copilot's command line. */
export const copilot: LogFormat = {
  agent: 'copilot',
  recognizes: ({ type, data }) => /^(?:session|user|assistant)\./.test(String(type)) && data !== undefined,
  open: (session, say) => ({
    record({ type, data, timestamp, agentId }) {
      const { sessionId, context, content, toolRequests, source = 'user' } = objectOf(data);
      session.time = timeOf(timestamp) ?? session.time;
      if (type === 'session.start') {
        session.conversation = stringOf(sessionId) ?? session.conversation;
        session.folder ??= stringOf(objectOf(context).cwd);
        session.branch = stringOf(objectOf(context).branch);
      } else if (type === 'user.message') {
        // A subagent's prompt, or a skill's text, was not typed.
        if (agentId === undefined && source === 'user') say({ role: 'user', text: textOf(content) });
      } else if (type === 'assistant.message') {
        const files = objectsOf(toolRequests).flatMap((request) => filesOf(request.arguments));
        say({ role: 'assistant', text: textOf(content), files });
      }
    },
  }),
};
