import type { StoredDocument } from '../model/document-store';
import type { FileFacts } from '../model/facts';
import { MODULE_SYMBOL } from '../model/ids';
import { documentId, type FileEntry, lookupKey } from '../store/index-layout';
import { listSymbols } from '../store/view-lines';

/** What the index stores of a file's facts. The outline comes first; it lacks its search terms yet. */
export function documentsOf(entry: FileEntry, { outline, code, schema }: FileFacts): StoredDocument[] {
  const symbols = outline.symbols.filter(({ name }) => name !== MODULE_SYMBOL);
  const shapes = symbols.filter(({ kind }) => kind !== 'handler' && kind !== 'property').map(({ shape }) => shape);
  const keys = new Set([
    ...symbols.map(({ name }) => lookupKey.symbol(name)),
    ...[outline.fingerprint, outline.textFingerprint ?? outline.fingerprint, ...shapes].map(lookupKey.shape),
  ]);
  const documents: StoredDocument[] = [
    { id: documentId.outline(entry.key), json: JSON.stringify(outline), keys: [...keys] },
    { id: documentId.listed(entry.key), json: listSymbols(entry, outline.symbols) },
  ];
  if (code) documents.push({ id: documentId.code(entry.key), json: JSON.stringify(code) });
  if (schema && entry.role !== 'test') {
    documents.push({ id: documentId.schema(entry.key), json: JSON.stringify(schema), keys: [lookupKey.hasSchema] });
  }
  return documents;
}
