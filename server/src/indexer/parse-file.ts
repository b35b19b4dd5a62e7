import { readFileSync } from 'node:fs';
import { isMinified } from '../languages/built-code';
import {
  isPlainScript,
  isScript,
  languageOf,
  languageOfCommand,
  mayBeCommand,
  roleOf,
  searchableText,
} from '../languages/file-kinds';
import { textFingerprint } from '../languages/located-syntax';
import { hasParser, parserFor } from '../languages/parsers';
import { affectsResolution, resolverSettingsOf } from '../languages/typescript/resolver-settings';
import type { StoredDocument } from '../model/document-store';
import { messageOf } from '../model/errors';
import type { FileFacts, Parser } from '../model/facts';
import { fileKey } from '../model/ids';
import type { PackageInfo } from '../model/project';
import { errorCode } from '../platform/file-errors';
import { requireMemory } from '../platform/memory-limit';
import { isTimeout, retriedIfPaused, timeToParse, withinTime } from '../platform/time-limit';
import { MINIFIED } from '../project/file-kinds';
import { isManifest, parseManifest } from '../project/packages';
import type { ScannedFile } from '../project/scan';
import type { FileEntry } from '../store/index-layout';
import { decodeText } from '../text/decode';
import { hashOf } from '../text/hash';
import { documentsOf } from './file-documents';
import { searchTermsOf } from './search-terms';
import { stampOf } from './stamps';

/** What the syntax tree and the facts of dense code take. */
const BYTES_A_CHARACTER = 100;
const CONFLICT = /^<{7} [^]*^>{7} /m;

const HOLDS_NUL = 'holds NUL bytes, as binary data or UTF-16 without a byte-order mark does; save it as UTF-8';
const TOO_SLOW = 'took too long to parse';

/** With `bytes`, the content is that and not what is on disk. */
export type FileToParse = ScannedFile & { bytes?: Uint8Array };

export interface ParsedFile {
  entry: FileEntry;
  /** Absent when only the stamp is new: the content is as it was. */
  documents?: StoredDocument[];
  manifest?: PackageInfo;
  /** What a script imports, as it is written. */
  specifiers?: string[];
  /** Present until `withSearchTerms`: its text, and its symbols' names. */
  searchable?: { text: string; names: string };
}

/** A file that may have changed, and what the index had of it. */
export type ParseJob = [file: FileToParse, before: FileEntry | undefined];

interface Source {
  entry: FileEntry;
  text: string;
  parser?: Parser;
  facts?: FileFacts;
  problem?: string;
}

/** Reads files and turns them into documents. Whatever is wrong with a file becomes its reason to be skipped. */
export async function parseFiles(jobs: readonly ParseJob[]): Promise<ParsedFile[]> {
  const read = jobs.map(([file, before]) => readSource(file, before));
  const sources = read.filter((it) => 'text' in it);
  for (const source of sources) source.parser = await parserFor(source.entry.language);
  requireMemory(sources.reduce((sum, { parser, text }) => sum + (parser ? text.length * BYTES_A_CHARACTER : 0), 0));
  parseWithinTime(sources.filter(({ parser }) => parser && !parser.keepsTime));
  const parsed: ParsedFile[] = [];
  for (const it of read) parsed.push('text' in it ? await withManifest(finish(it), it.text) : it);
  return parsed;
}

/** Text that is only listed and searched. */
export function isPlainText(path: string): boolean {
  return !isManifest(path) && !mayBeCommand(path) && !hasParser(languageOf(path));
}

/** Like `parseFiles` for one such file, without a pause. */
export function parsePlainText([file, before]: ParseJob): ParsedFile {
  const source = readSource(file, before);
  return 'text' in source ? finish(source) : source;
}

function readSource(file: FileToParse, before: FileEntry | undefined): Source | ParsedFile {
  const { repo, path } = file;
  const language = languageOf(path);
  const stamp = stampOf(file, Date.now());
  const entry: FileEntry = {
    key: fileKey(repo, path),
    repo,
    path,
    language,
    role: 'data',
    hash: '',
    lines: 0,
    words: 0,
    ...stamp,
  };
  const skip = (skipped: string): ParsedFile => ({
    entry: { ...entry, skipped },
    documents: before?.skipped === skipped ? undefined : [],
  });
  if (language === 'binary') return skip('binary file');

  let bytes: Uint8Array;
  try {
    bytes = file.bytes ?? readFileSync(file.absolute);
  } catch (error) {
    return skip(`cannot be read (${errorCode(error) ?? messageOf(error)})`);
  }
  entry.hash = hashOf(bytes);
  if (before?.hash === entry.hash) return { entry: { ...before, ...stamp } };
  const text = decodeText(bytes);
  if (text === undefined) return skip(language === 'text' ? 'binary file' : HOLDS_NUL);
  entry.lines = lineCount(text);
  if (hasParser(language) && text.includes('<<<<<<< ') && CONFLICT.test(text)) entry.inConflict = true;
  if (mayBeCommand(path)) entry.language = languageOfCommand(text) ?? language;
  if (affectsResolution(path)) entry.resolverSettings = resolverSettingsOf(path, text);
  entry.role = roleOf(path, entry.language, text);
  return isPlainScript(path) && isMinified(entry, text) ? skip(MINIFIED) : { entry, text };
}

function parse(source: Source): void {
  if (source.facts ?? source.problem) return;
  try {
    source.facts = source.parser?.parse(source.entry.path, source.text) ?? plainFacts(source.entry.path, source.text);
  } catch (error) {
    source.problem = reasonOf(error);
  }
}

function reasonOf(error: unknown): string {
  if (isTimeout(error)) return TOO_SLOW;
  return error instanceof RangeError
    ? 'nested too deeply to parse'
    : `could not be parsed (${messageOf(error).split('\n')[0]})`;
}

/** A time limit costs a thread, so files share one. Only a file that also overruns it alone is given up. */
function parseWithinTime(sources: Source[]): void {
  if (sources.length === 0) return;
  const characters = sources.reduce((sum, { text }) => sum + text.length, 0);
  try {
    const limit = timeToParse(characters);
    retriedIfPaused(limit, () => withinTime(limit, () => sources.forEach(parse)));
  } catch (error) {
    if (!isTimeout(error)) throw error;
    const [stuck, ...rest] = sources.filter(({ facts, problem }) => !facts && !problem);
    if (stuck && sources.length === 1) stuck.problem = TOO_SLOW;
    else if (stuck) parseWithinTime([stuck]);
    parseWithinTime(rest);
  }
}

function finish(source: Source): ParsedFile {
  const { entry, text } = source;
  parse(source);
  try {
    const { facts } = source;
    if (facts?.code && mayBeCommand(entry.path)) {
      facts.code.language = entry.language;
      facts.outline.textFingerprint = textFingerprint(entry.path, text);
    }
    if (facts) {
      const specifiers = isScript(entry.path) ? facts.code?.imports.map(({ specifier }) => specifier) : undefined;
      const names = facts.outline.symbols.map(({ kind, name }) => (kind === 'module' ? '' : name)).join(' ');
      const searchable = { text: searchableText(entry, text), names };
      return { entry, documents: documentsOf(entry, facts), specifiers, searchable };
    }
  } catch (error) {
    source.problem = reasonOf(error);
  }
  return { entry: { ...entry, skipped: source.problem }, documents: [] };
}

/** The last step before a file is stored. It stands apart, so that whichever thread has time can take it. */
export function withSearchTerms({ searchable, ...parsed }: ParsedFile): ParsedFile {
  const [outline, ...others] = parsed.documents ?? [];
  if (!searchable || !outline) return parsed;
  const { entry } = parsed;
  try {
    const { keys, weights, total } = searchTermsOf(entry.path, searchable.text, searchable.names);
    for (const key of outline.keys ?? []) {
      keys.push(key);
      weights.push(1);
    }
    return { ...parsed, entry: { ...entry, words: total }, documents: [{ ...outline, keys, weights }, ...others] };
  } catch (error) {
    return { entry: { ...entry, skipped: reasonOf(error) }, documents: [] };
  }
}

async function withManifest(parsed: ParsedFile, text: string): Promise<ParsedFile> {
  const { entry } = parsed;
  if (entry.skipped !== undefined || !isManifest(entry.path)) return parsed;
  try {
    return { ...parsed, manifest: await parseManifest(entry.repo, entry.path, text) };
  } catch (error) {
    return { entry: { ...entry, skipped: reasonOf(error) }, documents: [] };
  }
}

function lineCount(text: string): number {
  let lines = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}

function plainFacts(path: string, text: string): FileFacts {
  return { outline: { symbols: [], fingerprint: textFingerprint(path, text) } };
}
