import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { findRelationships } from '../graph/relationships';
import { splitFileKey } from '../model/ids';
import { entriesOf } from '../model/surface';
import { writeFileAtomic } from '../platform/atomic-file';
import { statIfPresent } from '../platform/files';
import { documentId, type IndexPart } from './index-layout';
import type { IndexReader } from './index-reader';
import { type Manifest, manifestPath, readManifest, VIEW_FORMAT } from './manifest';

interface View {
  path: string;
  /** The parts of the index that it is made from. */
  parts: IndexPart[];
  records(index: IndexReader): Iterable<object | string>;
}

/** The JSON files that agents read directly. */
const VIEWS: Record<string, View> = {
  files: {
    path: 'indexes/files.json',
    parts: ['files'],
    records: (index) =>
      index.files().map(({ repo, path, language, role, lines, size, hash }) => ({
        repo,
        path,
        language,
        role,
        lines,
        size,
        hash,
      })),
  },
  symbols: {
    path: 'indexes/symbols.json',
    parts: ['symbols'],
    *records(index) {
      for (const { key } of index.files()) yield index.documents.reader.get(documentId.listed(key)) ?? '';
    },
  },
  imports: {
    path: 'indexes/imports.json',
    parts: ['imports'],
    *records(index) {
      for (const { key } of index.files()) {
        for (const [to, line] of index.importsOf(key)) yield { ...splitFileKey(key), line, target: splitFileKey(to) };
      }
    },
  },
  routes: { path: 'indexes/routes.json', parts: ['surface'], records: (index) => index.surface().nodes.route },
  entries: { path: 'indexes/entries.json', parts: ['surface'], records: (index) => entriesOf(index.surface()) },
  tables: { path: 'indexes/db-tables.json', parts: ['surface'], records: (index) => index.surface().nodes.table },
  relationships: {
    path: 'relationships/relationships.json',
    parts: ['imports', 'surface', 'packages'],
    records: findRelationships,
  },
};

/** Where each view lies in the state folder, by its name in the manifest. */
export function viewPaths(): [name: string, path: string][] {
  return Object.entries(VIEWS).map(([name, { path }]) => [name, path]);
}

/** Rewrites the views that are behind, and then the manifest. The caller holds the lock. */
export function writeViews(stateDir: string, index: IndexReader): Manifest {
  const before = readManifest(stateDir);
  const manifest: Manifest = { formatVersion: VIEW_FORMAT, indexedAt: new Date().toISOString(), counts: {}, views: {} };
  for (const [name, view] of Object.entries(VIEWS)) {
    const path = join(stateDir, view.path);
    const revision = view.parts.map((part) => index.documents.meta?.revisions[part]).join(' ');
    const old = before?.views[name];
    const isCurrent = old?.revision === revision && statIfPresent(path)?.size === old.bytes;
    const { count, bytes, checksum } = isCurrent
      ? { count: before?.counts[name] ?? 0, bytes: old.bytes, checksum: old.checksum }
      : writeList(path, view.records(index));
    manifest.counts[name] = count;
    manifest.views[name] = { revision, bytes, checksum };
  }
  writeFileAtomic(manifestPath(stateDir), `${JSON.stringify(manifest, undefined, 2)}\n`);
  return manifest;
}

/** A JSON array with one record a line, which suits both a parser and `grep`. Text stands for records that are such lines already. */
export function writeList(
  path: string,
  records: Iterable<object | string>,
): { count: number; bytes: number; checksum: number } {
  const chunks: Buffer[] = [];
  let pending = '[';
  let count = 0;
  for (const record of records) {
    const lines = typeof record === 'string' ? record : JSON.stringify(record);
    if (lines === '') continue;
    pending += `${count++ ? ',' : ''}\n${lines}`;
    for (let at = lines.indexOf('\n'); at >= 0; at = lines.indexOf('\n', at + 1)) count++;
    if (pending.length < 1 << 16) continue;
    chunks.push(Buffer.from(pending));
    pending = '';
  }
  chunks.push(Buffer.from(`${pending}\n]\n`));
  writeFileAtomic(path, chunks);
  return {
    count,
    bytes: chunks.reduce((sum, chunk) => sum + chunk.length, 0),
    checksum: chunks.reduce((sum, chunk) => crc32(chunk, sum), 0),
  };
}
