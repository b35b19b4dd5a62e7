import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { StateLocation } from '../../model/project';
import { removeQuietly } from '../../platform/atomic-file';
import { listIfPresent, readTextIfPresent, statIfPresent } from '../../platform/files';
import { appendJsonLine } from '../../platform/json-lines';
import { parseJsonObject } from '../../platform/state-format';
import { hashOf } from '../../text/hash';

const MAX_AGE_MS = 30 * 24 * 60 * 60 * 1000;

export function conversationsFolder({ stateDir }: StateLocation): string {
  return join(stateDir, 'cache', 'conversations');
}

/** What one conversation has been told, as keys. It holds no prompt, and is a cache. */
export class Conversation {
  private readonly folder: string;
  private readonly path: string | undefined;
  /** Each key, with the writer that noted it first. */
  private told = new Map<string, unknown>();

  constructor(state: StateLocation, session: string | undefined) {
    this.folder = conversationsFolder(state);
    this.path = session && join(this.folder, `${hashOf(session)}.jsonl`);
    this.read();
  }

  has(key: string): boolean {
    return this.told.has(key);
  }

  /** The rest of each key that starts with `prefix`. */
  under(prefix: string): string[] {
    return [...this.told.keys()].filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
  }

  /** Notes the keys and returns those that are new. Of two hooks that fire at once, only one gets each. */
  claim(wanted: readonly string[]): Set<string> {
    const keys = wanted.filter((key) => !this.has(key));
    if (!this.path || keys.length === 0) return new Set(keys);
    const by = randomUUID();
    appendJsonLine(this.path, { by, keys });
    this.read();
    return new Set(keys.filter((key) => this.told.get(key) === by));
  }

  forget(): void {
    if (this.path) removeQuietly(this.path);
    this.told.clear();
  }

  forgetOldConversations(): void {
    for (const path of listIfPresent(this.folder).map((name) => join(this.folder, name))) {
      if (Date.now() - (statIfPresent(path)?.mtimeMs ?? Infinity) > MAX_AGE_MS) removeQuietly(path);
    }
  }

  private read(): void {
    this.told = new Map();
    for (const line of (this.path && readTextIfPresent(this.path))?.split('\n') ?? []) {
      const { by, keys } = parseJsonObject(line) ?? {};
      for (const key of Array.isArray(keys) ? keys : []) if (!this.has(key)) this.told.set(String(key), by);
    }
  }
}
