import type { Stats } from 'node:fs';
import { setImmediate as pause } from 'node:timers/promises';
import { messageOf, UserError } from '../model/errors';
import type { Chunk } from '../model/memory';
import type { CallOptions } from '../model/progress';
import { errorCode } from '../platform/file-errors';
import { statIfPresent } from '../platform/files';
import { withLock } from '../platform/lock';
import { hashOf } from '../text/hash';
import { redactSecrets } from '../text/redact';
import { type Group, groupMessages, runIdOf, titleOf } from './chunker';
import { type Corpus, withCorpus } from './corpus';
import { Ledger, type Origin, readForgotten } from './ledger';
import type { Linker } from './links';
import { conversationOf, type Log } from './logs/discover';
import { objectOf, type LogState } from './logs/log';
import { readLog, type Utterance } from './logs/read-log';
import { isAppendable, stampOf, tailHash } from './logs/records';
import { readMemoryFile, writeMemoryFile } from './memory-file';

const WATERMARKS = 'watermarks.json';

export interface ImportOptions extends CallOptions {
  /** ISO times. */
  since?: string;
  until?: string;
  userOnly?: boolean;
  fullRescan?: boolean;
  redactSecrets: boolean;
}

/** A corpus, and the logs that belong in it. */
export interface Destination {
  project: string;
  folder: string;
  logs: Log[];
  /** Made only once there is something to link. */
  linker?(): Promise<Linker>;
  /** For a log that all conversations share. */
  takes?(conversation: string): boolean;
}

export interface Tally {
  /** Chunks. */
  added: number;
  messages: number;
  /** Messages that were known, or forgotten, already. */
  duplicates: number;
  brokenLines: number;
  logsRead: number;
  logsUnchanged: number;
  bytesRead: number;
  problems: string[];
}

interface Watermark {
  /** The time window of the import, if it had one. */
  since?: string;
  until?: string;
  stamp: string;
  offset: number;
  tail: string;
  session: LogState;
}

export function emptyTally(): Tally {
  return {
    added: 0,
    messages: 0,
    duplicates: 0,
    brokenLines: 0,
    logsRead: 0,
    logsUnchanged: 0,
    bytesRead: 0,
    problems: [],
  };
}

/** Whether the import that left a watermark took all the time that this one asks for. */
function covers(mark: Watermark, { since, until }: ImportOptions): boolean {
  return (!mark.since || (!!since && mark.since <= since)) && (!mark.until || (!!until && mark.until >= until));
}

/** Adds what is new in the logs to the corpus, and counts it in `tally`. */
export function importLogs(destination: Destination, options: ImportOptions, tally: Tally): Promise<void> {
  const work = (corpus: Corpus): Promise<void> => new Importer(corpus, destination, options, tally).run();
  return withLock(destination.folder, () => withCorpus(destination.folder, work), options);
}

class Importer {
  private readonly ledger: Ledger;
  private readonly marks: Record<string, Watermark | undefined>;
  private linker: Linker | undefined;

  constructor(
    private readonly corpus: Corpus,
    private readonly destination: Destination,
    private readonly options: ImportOptions,
    private readonly tally: Tally,
  ) {
    this.ledger = new Ledger(corpus, readForgotten(corpus.folder));
    this.marks = objectOf(readMemoryFile(corpus.folder, WATERMARKS).logs) as Record<string, Watermark>;
  }

  async run(): Promise<void> {
    const { logs } = this.destination;
    const before = this.tally.logsRead;
    try {
      for (const [done, log] of logs.entries()) {
        this.options.onProgress?.({ phase: 'import', done, total: logs.length });
        await this.importLog(log);
      }
    } finally {
      if (this.tally.logsRead > before) writeMemoryFile(this.corpus.folder, WATERMARKS, { logs: this.marks });
    }
    if (this.tally.logsRead === before) return;
    this.options.onProgress?.({ phase: 'save', done: 0, total: 0 });
    await this.corpus.sync();
  }

  private async importLog(log: Log): Promise<void> {
    const { path, format } = log;
    const { since, until, userOnly, fullRescan } = this.options;
    const stats = statIfPresent(path);
    if (!stats || (since && stats.mtime.toISOString() < since)) return;
    // What a filter passes over must still be there for a run without it.
    const wider = userOnly ? [`user-only ${path}`, path] : [path];
    const names = since || until ? [...wider.map((it) => `window ${it}`), ...wider] : wider;
    const marks = fullRescan
      ? []
      : names.flatMap((it) => this.marks[it] ?? []).filter((it) => covers(it, this.options));
    if (marks.some((it) => it.stamp === stampOf(stats))) {
      this.tally.logsUnchanged++;
      return;
    }

    const batches = this.batchesOf(log, stats, marks[0], (mark) => {
      this.marks[names[0]!] = { ...mark, since, until };
    });
    const origin: Origin = format.isShared ? 'history' : format.agent === 'codex' ? 'rollout' : 'log';
    for (const { messages, session } of batches) {
      const fresh = messages.filter((message, at) => {
        const { role, time, conversation } = message;
        if ((userOnly && role !== 'user') || (since && time < since) || (until && time > until)) return false;
        if (format.isShared && this.destination.takes?.(conversation) === false) return false;
        const isKnown = this.ledger.knows(message, messages[at + 1], origin, !!session.isFork);
        if (isKnown) this.tally.duplicates++;
        else this.ledger.add(this.ledger.keysOf(message, origin));
        return !isKnown;
      });
      if (fresh.length) this.linker ??= await this.destination.linker?.();
      const about = { ...log, folder: log.folder ?? session.folder, until: session.time };
      for (const group of groupMessages(fresh)) this.corpus.write(this.chunkOf(group, origin, about));
      await pause();
      this.options.signal?.throwIfAborted();
    }
  }

  /** A log that cannot be read is reported and stops no other. Failures of the caller's are not caught here. */
  private *batchesOf(
    log: Log,
    stats: Stats,
    mark: Watermark | undefined,
    done: (mark: Watermark) => void,
  ): Generator<{ messages: Utterance[]; session: LogState }> {
    const { path } = log;
    try {
      const canResume = !log.format.isReplayed && isAppendable(path);
      const from = canResume && mark?.session && mark.offset <= stats.size && tailHash(path, mark.offset) === mark.tail;
      const session: LogState = from ? structuredClone(mark.session) : { conversation: conversationOf(path) };
      const cursor = { offset: from ? mark.offset : 0, broken: 0 };
      this.tally.logsRead++;
      this.tally.bytesRead += stats.size - cursor.offset;
      for (const messages of readLog(log, session, cursor, stats.mtime.toISOString())) yield { messages, session };
      this.tally.brokenLines += cursor.broken;
      const offset = canResume ? cursor.offset : 0;
      done({ stamp: stampOf(stats), offset, tail: tailHash(path, offset), session });
    } catch (error) {
      const detail = error instanceof UserError ? error.problem : (errorCode(error) ?? messageOf(error));
      this.tally.problems.push(`${path} could not be read: ${detail}`);
    }
  }

  private chunkOf(group: Group, origin: Origin, about: Log & { until?: string }): Chunk {
    const clean = this.options.redactSecrets ? redactSecrets : (text: string): string => text;
    const first = group.messages[0]!;
    const messages = group.messages.map(({ role, time, text }) => ({ role, time, text: clean(text) }));
    const text = messages.map((it) => it.text).join('\n');
    const files = group.messages.flatMap((it) => it.files).map(clean);
    const code = this.linker?.linksOf({ ...about, text, files, until: about.until ?? first.time }) ?? [];
    this.tally.added++;
    this.tally.messages += messages.length;
    return {
      id: hashOf(first.key).slice(0, 12),
      project: this.destination.project,
      agent: about.format.agent,
      conversation: first.conversation,
      kind: group.kind,
      date: first.time,
      branch: first.branch && clean(first.branch),
      run: runIdOf(text),
      title: titleOf(group.kind, messages[0]!.text),
      files: [...new Set(this.linker ? code.map(({ path }) => path) : files)],
      code,
      keys: group.messages.flatMap((message) => this.ledger.keysOf(message, origin)),
      messages,
    };
  }
}
