import { readFileSync } from 'node:fs';
import { isMinified, isSearchable, languageOf, roleOf } from '../languages/file-kinds';
import { FINGERPRINT_VERSION } from '../languages/fingerprint';
import { parserFor } from '../languages/parsers';
import type { CodeFacts } from '../model/code-facts';
import type { StoredDocument } from '../model/document-store';
import { messageOf } from '../model/errors';
import type { FileFacts } from '../model/facts';
import { fileKey, MODULE_SYMBOL } from '../model/ids';
import type { PackageInfo } from '../model/project';
import { errorCode } from '../platform/file-errors';
import { isManifest, parseManifest } from '../project/packages';
import type { ScannedFile } from '../project/scan';
import { documentId, type FileEntry, lookupKey } from '../store/index-layout';
import { decodeText } from '../text/decode';
import { hashOf } from '../text/hash';
import { searchTermsOf } from './search-terms';
import { stampOf } from './stamps';
import { isTimeout, withinTime } from './time-limit';

const PARSE_MS = 4000;
const PARSE_MS_PER_CHARACTER = 0.01;
const MAX_WEIGHT = 65_535;

/** With `bytes`, the content is that and not what is on disk. */
export type FileToParse = ScannedFile & { bytes?: Buffer };

export interface ParsedFile {
  entry: FileEntry;
  /** Absent when only the stamp is new: the content is as it was. */
  documents?: StoredDocument[];
  code?: CodeFacts;
  manifest?: PackageInfo;
}

/** Reads one file and turns it into documents. Whatever is wrong with the file becomes its reason to be skipped. */
export async function parseFile(file: FileToParse, before: FileEntry | undefined): Promise<ParsedFile> {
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

  let bytes: Buffer;
  try {
    bytes = file.bytes ?? readFileSync(file.absolute);
  } catch (error) {
    return skip(`cannot be read (${errorCode(error) ?? messageOf(error)})`);
  }
  entry.hash = hashOf(bytes);
  if (before?.hash === entry.hash) return { entry: { ...before, ...stamp } };
  const text = decodeText(bytes);
  if (text === undefined) return skip('binary file');
  entry.lines = lineCount(text);
  entry.role = roleOf(path, language, text);

  const parser = await parserFor(language);
  if (parser && language !== 'sql' && isMinified(text, entry.lines)) return skip('minified code');
  try {
    const parse = (): FileFacts => parser?.parse(path, text) ?? plainFacts(text);
    // Stopping WebAssembly half-way would leave its memory broken for the next file.
    const isInterruptible = parser !== undefined && language !== 'python';
    const facts = isInterruptible ? withinTime(PARSE_MS + text.length * PARSE_MS_PER_CHARACTER, parse) : parse();
    const documents = documentsOf(entry, facts, isSearchable(path) ? text : '');
    const manifest = isManifest(path) ? await parseManifest(repo, path, text) : undefined;
    return { entry, documents, code: facts.code, manifest };
  } catch (error) {
    if (isTimeout(error)) return skip('took too long to parse');
    return skip(
      error instanceof RangeError
        ? 'nested too deeply to parse'
        : `could not be parsed (${messageOf(error).split('\n')[0]})`,
    );
  }
}

function lineCount(text: string): number {
  let lines = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}

function plainFacts(text: string): FileFacts {
  const lines = text.replace(/[ \t]+/g, ' ').replace(/ ?\n\s*/g, '\n');
  return { outline: { symbols: [], fingerprint: `${FINGERPRINT_VERSION}.${hashOf(lines.trim())}` } };
}

function documentsOf(entry: FileEntry, { outline, code, schema }: FileFacts, text: string): StoredDocument[] {
  const { counts, total } = searchTermsOf(entry.path, text, outline.symbols);
  entry.words = total;
  const keys: string[] = [];
  const weights: number[] = [];
  for (const [term, count] of counts) {
    keys.push(lookupKey.term(term));
    weights.push(Math.min(count, MAX_WEIGHT));
  }
  const symbols = outline.symbols.filter(({ name }) => name !== MODULE_SYMBOL);
  const shapes = symbols.filter(({ kind }) => kind !== 'handler' && kind !== 'property').map(({ shape }) => shape);
  for (const key of new Set([
    ...symbols.map(({ name }) => lookupKey.symbol(name)),
    ...[outline.fingerprint, ...shapes].map(lookupKey.shape),
  ])) {
    keys.push(key);
    weights.push(1);
  }
  const documents: StoredDocument[] = [
    { id: documentId.outline(entry.key), json: JSON.stringify(outline), keys, weights },
  ];
  if (code) documents.push({ id: documentId.code(entry.key), json: JSON.stringify(code) });
  if (schema && entry.role !== 'test') {
    documents.push({ id: documentId.schema(entry.key), json: JSON.stringify(schema), keys: [lookupKey.hasSchema] });
  }
  return documents;
}
