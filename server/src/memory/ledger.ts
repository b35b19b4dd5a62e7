import { join } from 'node:path';
import { readTextIfPresent } from '../platform/files';
import { appendJsonLine } from '../platform/json-lines';
import { parseJsonObject, refuseNewerFormat } from '../platform/state-format';
import { hashOf } from '../text/hash';
import { type Corpus, messageKey } from './corpus';
import type { Utterance } from './logs/read-log';

const FORGOTTEN = 'forgotten.jsonl';

/** Hashes alone are kept, by which an import leaves these messages out. */
export function recordForgotten(folder: string, keys: string[]): void {
  appendJsonLine(join(folder, FORGOTTEN), { keys }, { durable: true });
}

export function readForgotten(folder: string): string[] {
  const path = join(folder, FORGOTTEN);
  return (readTextIfPresent(path) ?? '').split('\n').flatMap((line) => {
    const record = parseJsonObject(line);
    refuseNewerFormat(record, path);
    return Array.isArray(record?.keys) ? record.keys.map(String) : [];
  });
}

/** Where a message comes from. Codex logs a prompt twice, with different times: in its rollout and in its history. */
export type Origin = 'log' | 'rollout' | 'history';

/** Knows which messages have been imported or forgotten. */
export class Ledger {
  /** As numbers, which take a fraction of the memory. */
  private readonly added = new Set<number>();
  private readonly isEmpty: boolean;

  constructor(
    private readonly corpus: Corpus,
    forgotten: string[],
  ) {
    this.isEmpty = corpus.size === 0;
    this.add(forgotten);
  }

  keysOf(message: Utterance, origin: Origin): string[] {
    const keys = origin === 'history' ? [message.key] : [message.key, message.chain];
    return origin !== 'log' && message.role === 'user' ? [...keys, promptKey(message, origin)] : keys;
  }

  /** Two conversations may open with the same prompt. One replays the other only if it goes on in the same way too. */
  knows(message: Utterance, next: Utterance | undefined, origin: Origin, isFork: boolean): boolean {
    if (this.has(message.key)) return true;
    const twin = origin === 'history' ? 'rollout' : 'history';
    if (origin !== 'log' && message.role === 'user' && this.has(promptKey(message, twin))) return true;
    return this.has(message.chain) && (isFork || message.depth > 1 || (!!next && this.has(next.chain)));
  }

  add(keys: string[]): void {
    for (const key of keys) this.added.add(numberOf(key));
  }

  private has(key: string): boolean {
    return this.added.has(numberOf(key)) || (!this.isEmpty && this.corpus.lookup(messageKey(key)).length > 0);
  }
}

const promptKey = ({ conversation, text }: Utterance, origin: Origin): string => hashOf(origin + conversation + text);
const numberOf = (key: string): number => parseInt(key.slice(0, 13), 16);
