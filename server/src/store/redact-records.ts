import fs from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { writeFileAtomic } from '../platform/atomic-file';
import { readTextIfPresent, statIfPresent } from '../platform/files';
import { isJsonObject, isNewerFormat, parseJsonObject } from '../platform/state-format';
import { redactFile, redactSecrets } from '../text/redact';

type Json = Record<string, unknown>;
/** Whether a file of the project may no longer be opened. */
type IsWithheld = (repo: string, path: string) => boolean;

const RECORD_FOLDERS = ['knowledge', 'decisions', 'tasks', 'changes', 'history'];
/** The fields that hold someone's words or a piece of code. Ids, paths and hashes must stay as they are. */
const FREE_TEXT = new Set(
  `text signature claim reason note problem was title decision context consequences option rejectedBecause
  goal summary answer command briefing`.split(/\s+/),
);

/**
 * Takes out of the user's own records the secrets that are recognized today, and every copy of a withheld file.
 * A file that holds neither is not touched. The caller holds the lock on the records folder.
 */
export function redactRecords(recordsDir: string, isWithheld: IsWithheld): void {
  for (const folder of RECORD_FOLDERS.map((name) => join(recordsDir, name))) {
    const names = statIfPresent(folder) ? fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
    for (const name of names.filter((it) => /\.jsonl?$/.test(it))) {
      const path = join(folder, name);
      const text = readTextIfPresent(path);
      if (text === undefined) continue;
      const lines = name.endsWith('.jsonl') ? text.split('\n') : undefined;
      const clean = lines?.map((it) => redactJson(it, 0, isWithheld)).join('\n') ?? redactJson(text, 2, isWithheld);
      if (clean !== text) writeFileAtomic(path, clean, { durable: true });
    }
  }
}

function redactJson(text: string, indent: number, isWithheld: IsWithheld): string {
  const record = parseJsonObject(text);
  if (!record || isNewerFormat(record)) return text;
  const clean = redactObject(record, isWithheld);
  return isDeepStrictEqual(clean, record) ? text : JSON.stringify(clean, null, indent) + (indent ? '\n' : '');
}

function redactObject(object: Json, isWithheld: IsWithheld): Json {
  const { repo, path } = object;
  const isEvidence = typeof repo === 'string' && typeof path === 'string' && 'fingerprint' in object;
  const redact = isEvidence ? (text: string): string => redactFile(path, text) : redactSecrets;
  const visit = (value: unknown, field: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => visit(item, field));
    if (isJsonObject(value)) return redactObject(value, isWithheld);
    return typeof value === 'string' && FREE_TEXT.has(field) ? redact(value) : value;
  };
  const clean = Object.fromEntries(Object.entries(object).map(([field, value]) => [field, visit(value, field)]));
  if (isEvidence && isWithheld(repo, path)) {
    delete clean.text;
    if ('signature' in clean) clean.signature = '';
  }
  if (clean.event === 'status-changed' && typeof clean.reason === 'string') clean.reason = withoutCode(clean.reason);
  return clean;
}

/** A reason may quote a signature, and the history does not say of which file. */
export function withoutCode(reason: string): string {
  return reason.replace(/ changed from ".*" to ".*"/, ' changed');
}
