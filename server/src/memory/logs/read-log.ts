import type { ChunkKind, Message } from '../../model/memory';
import { hashOf } from '../../text/hash';
import type { Log } from './discover';
import { withoutInjected } from './injected';
import type { Said, LogState } from './log';
import { type Cursor, recordsOf } from './records';

/** A message as it comes from a log, not yet redacted. */
export interface Utterance extends Message {
  conversation: string;
  branch?: string;
  kind?: ChunkKind;
  files: string[];
  /** The same whenever this very message is read. */
  key: string;
  /** The same in every log that has said the same things up to here. */
  chain: string;
  depth: number;
}

/** A batch ends at the first prompt after this much text, so that a log of any size is read in little memory. */
const BATCH_CHARACTERS = 1 << 20;
const MOST_FILES = 40;

/** The messages of a log, in batches. It moves `session` and `cursor` on. */
export function* readLog(log: Log, session: LogState, cursor: Cursor, written: string): Generator<Utterance[]> {
  const batch: Utterance[] = [];
  let size = 0;
  let early: string[] = [];
  const say = ({ role, text: raw = '', files = [], kind }: Said): void => {
    const text = raw && withoutInjected(raw, role);
    if (text) {
      const { conversation, branch, time } = session;
      const hash = hashOf(role + text);
      const chain = (session.chain = hashOf(`${session.chain ?? log.format.agent}${hash}`));
      const depth = (session.depth = (session.depth ?? 0) + 1);
      const key = hashOf(time ? `${log.format.agent}${time}${hash}` : conversation + chain);
      batch.push({ role, text, time: time ?? written, conversation, branch, kind, files: early, key, chain, depth });
      early = [];
      size += text.length;
    }
    const held = batch.at(-1)?.files ?? early;
    for (const file of files) if (held.length < MOST_FILES && !held.includes(file)) held.push(file);
  };
  const reader = log.format.open(session, say);
  for (const record of recordsOf(log.path, cursor)) {
    reader.record(record);
    if (size < BATCH_CHARACTERS * (batch.at(-1)?.role === 'user' ? 1 : 4)) continue;
    yield batch.splice(0, batch.length - 1);
    size = 0;
  }
  reader.end?.();
  yield batch;
}

/** Reads only as far as the log names its folder. */
export function peekLog(log: Log, conversation: string): LogState {
  const session: LogState = { conversation };
  const reader = log.format.open(session, () => {});
  for (const record of recordsOf(log.path, { offset: 0, broken: 0 })) {
    reader.record(record);
    if (session.folder) break;
  }
  return session;
}
