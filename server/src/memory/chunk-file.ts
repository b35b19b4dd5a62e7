import { CHUNK_KINDS, type Chunk, type CodeLink, type Message } from '../model/memory';
import { isJsonObject, refuseNewerFormat, STATE_FORMAT } from '../platform/state-format';

const HEADING = /^## (User|Assistant) \((\d{4}-[\d\-T:.]+Z)\)$/m;
/** A message that holds such a line must not pass for two. */
const LIKE_A_HEADING = /^\\*## (?:User|Assistant) \(/gm;

export function chunkPath({ date, kind, agent, id }: Chunk): string {
  return `${date.slice(0, 10)}/${kind}/${agent}/${id}.md`;
}

/** Each value of the front matter is JSON, which is YAML too. */
export function formatChunk({ messages, ...head }: Chunk): string {
  const fields = Object.entries({ formatVersion: STATE_FORMAT, ...head }).filter(([, value]) => value !== undefined);
  const body = messages.map(
    ({ role, time, text }) =>
      `## ${role === 'user' ? 'User' : 'Assistant'} (${time})\n\n${text.replace(LIKE_A_HEADING, '\\$&')}\n`,
  );
  return `---\n${fields.map(([name, value]) => `${name}: ${JSON.stringify(value)}\n`).join('')}---\n\n${body.join('\n')}`;
}

/** Undefined if the text is not a chunk. The id is the file's name, whatever the front matter says. */
export function parseChunk(text: string, id: string, path: string): Chunk | undefined {
  const end = text.indexOf('\n---\n');
  if (!text.startsWith('---\n') || end < 0) return undefined;
  const fields = [...text.slice(4, end).matchAll(/^(\w+): *([^\n]*)/gm)];
  const head: Record<string, unknown> = Object.fromEntries(fields.map(([, name, value]) => [name, valueOf(value!)]));
  refuseNewerFormat(head, path);
  const word = (name: string): string | undefined => (typeof head[name] === 'string' ? head[name] : undefined);
  const list = (name: string): unknown[] => (Array.isArray(head[name]) ? head[name] : []);
  const [agent, date, kind] = [word('agent'), word('date'), CHUNK_KINDS.find((it) => it === head.kind)];
  // A list that a formatter has spread over lines must not pass for an empty one.
  const hasBrokenList = ['files', 'code', 'keys'].some((name) => name in head && !Array.isArray(head[name]));
  if (!agent || !date || !kind || hasBrokenList) return undefined;

  const parts = text.slice(end + 5).split(HEADING);
  const messages: Message[] = [];
  for (let at = 1; at < parts.length; at += 3) {
    const said = parts[at + 2]!.trim().replace(LIKE_A_HEADING, (line) => line.replace(/^\\/, ''));
    messages.push({ role: parts[at] === 'User' ? 'user' : 'assistant', time: parts[at + 1]!, text: said });
  }
  return {
    id,
    project: word('project') ?? '',
    agent,
    conversation: word('conversation') ?? '',
    kind,
    date,
    branch: word('branch'),
    run: word('run'),
    title: word('title') ?? '',
    files: list('files').map(String),
    code: list('code').filter(isLink),
    keys: list('keys').map(String),
    messages,
  };
}

function valueOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim();
  }
}

function isLink(value: unknown): value is CodeLink {
  return isJsonObject(value) && typeof value.repo === 'string' && typeof value.path === 'string';
}
