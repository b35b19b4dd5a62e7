import { fileURLToPath } from 'node:url';
import type { ChunkKind, MemoryAgent, Speaker } from '../../model/memory';
import { isJsonObject, parseJsonObject } from '../../platform/state-format';

export type Json = Record<string, unknown>;

/** What a reader knows of its log so far. It is kept in the watermark, so it holds nothing that was said. */
export interface LogState {
  conversation: string;
  folder?: string;
  branch?: string;
  /** The last time that the log gave. */
  time?: string;
  /** It begins by replaying another conversation. */
  isFork?: boolean;
  /** Its prompts come from another agent. */
  isSubagent?: boolean;
  /** Hashes of messages that the log may yet repeat in another form. */
  echoes?: string[];
  /** A hash of all messages so far, and their number. */
  chain?: string;
  depth?: number;
}

/** A message; or, without text, the files of a tool call. */
export interface Said {
  role: Speaker;
  text?: string;
  files?: string[];
  kind?: ChunkKind;
}

export interface LogReader {
  record(record: Json): void;
  end?(): void;
}

export interface LogFormat {
  agent: MemoryAgent;
  /** Later records alter earlier ones, so a log that has changed is read from its start. */
  isReplayed?: boolean;
  /** Each line belongs to a conversation of its own. */
  isShared?: boolean;
  recognizes(record: Json): boolean;
  /** `say` takes the time, branch and conversation from `session` as it is at that moment. */
  open(session: LogState, say: (said: Said) => void): LogReader;
}

export const objectOf = (value: unknown): Json => (isJsonObject(value) ? value : {});
export const objectsOf = (value: unknown): Json[] => (Array.isArray(value) ? value.filter(isJsonObject) : []);
export const stringOf = (value: unknown): string | undefined =>
  typeof value === 'string' && value ? value : undefined;

/** From ISO text, seconds or milliseconds. */
export function timeOf(value: unknown): string | undefined {
  const ms = typeof value === 'number' ? (value < 1e11 ? value * 1000 : value) : Date.parse(stringOf(value) ?? '');
  return ms > 0 && ms < 2.5e14 ? new Date(ms).toISOString() : undefined;
}

/** The visible text of a string or a list of parts. */
export function partsOf(content: unknown): string[] {
  return (Array.isArray(content) ? (content as unknown[]) : [content]).flatMap((part) => {
    if (typeof part === 'string') return [part];
    const { type = 'text', text, thought } = objectOf(part);
    return typeof text === 'string' && !thought && /^(?:input_|output_)?text$/i.test(String(type)) ? [text] : [];
  });
}

export const textOf = (content: unknown): string => partsOf(content).join('\n\n');

const PATH_FIELD = /^(?:(?:target|absolute|notebook)_?)?(?:file|path|file_?path)$/i;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** The files that a tool call's arguments name. */
export function filesOf(input: unknown): string[] {
  const fields = typeof input === 'string' ? (input[0] === '{' && parseJsonObject(input)) || { input } : input;
  return Object.entries(objectOf(fields)).flatMap(([name, value]) => {
    // Antigravity quotes its arguments a second time.
    if (typeof value === 'string' && PATH_FIELD.test(name)) return [pathOf(value.replace(/^"(.*)"$/, '$1'))];
    const text = Array.isArray(value) ? value.at(-1) : value;
    const isPatch = typeof text === 'string' && text.includes('*** Begin Patch');
    return isPatch ? [...text.matchAll(PATCHED_FILE)].map((match) => match[1]!.trim()) : [];
  });
}

/** A path as it is, or that of a `file:` URL. */
export function pathOf(text: string): string {
  try {
    return text.startsWith('file:') ? fileURLToPath(text) : text;
  } catch {
    return text;
  }
}
