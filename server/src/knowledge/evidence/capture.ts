import type { Target } from '../../graph/questions/target';
import type { Evidence } from '../../model/evidence';
import { fileKey } from '../../model/ids';
import { isRoute } from '../../model/surface';
import { REDACTED, redactFile } from '../../text/redact';
import { type Checkout, headsOf } from '../checkout';
import { entryFingerprint } from './entries';
import { markFile, markSymbol } from '../../changes/identity';
import { markRange } from './ranges';
import { textOf } from './source';
import { handlerOf, markTable, routeFingerprint } from './surface';
import { calleesOf } from './symbols';
import { type Place, placeOfTarget } from './verdict';

const MAX_COPY_CHARACTERS = 40_000;

/** Pins a target as it is now. With `withText` it keeps a redacted copy, which only private knowledge may hold. */
export async function captureEvidence(
  checkout: Checkout,
  target: Target,
  { withText = false }: { withText?: boolean } = {},
): Promise<Evidence> {
  const { index } = checkout;
  const { node: _, ...place } = placeOfTarget(index, target);
  const key = fileKey(place.repo, place.path);
  const outline = index.outline(key);
  const text = withText ? copyOf(checkout, target) : undefined;
  const pinned = {
    ...place,
    commit: headsOf(checkout).get(place.repo)?.commit,
    unparsed: outline?.errorLine === undefined ? undefined : (true as const),
    text: text !== undefined && text.length <= MAX_COPY_CHARACTERS ? text : undefined,
  };
  switch (target.kind) {
    case 'file':
      return { kind: 'file', ...pinned, fingerprint: outline?.fingerprint ?? '', file: markFile(index, key) };
    case 'lines':
      return { kind: 'range', ...pinned, ...(await markRange(checkout, target.file, target)) };
    case 'symbol': {
      const { symbol } = target;
      const { fingerprint, signature } = symbol;
      return {
        kind: 'symbol',
        ...pinned,
        fingerprint,
        signature,
        symbol: markSymbol(index, key, symbol),
        callees: calleesOf(index, symbol),
      };
    }
    case 'entry': {
      const { entry } = target;
      if (!isRoute(entry)) {
        const { kind, name, guards } = entry;
        return { kind: 'entry', ...pinned, fingerprint: entryFingerprint(checkout, entry), entry: kind, name, guards };
      }
      const { method, pattern, middleware, guards } = entry;
      const handler = handlerOf(index, entry);
      const fingerprint = routeFingerprint(index, entry);
      return {
        kind: 'route',
        ...pinned,
        fingerprint,
        method,
        pattern,
        middleware,
        guards,
        callees: handler && calleesOf(index, handler),
      };
    }
    case 'table':
    case 'column': {
      const marks = await markTable(checkout, target.table, target.kind === 'column' ? target.column : undefined);
      return { kind: target.kind, ...pinned, table: target.table.name, ...marks };
    }
  }
}

/** The code that a target stands for, redacted: an entry with its handler, a table with every column's line. */
export function copyOf(checkout: Checkout, target: Target): string {
  const { index } = checkout;
  const place = placeOfTarget(index, target);
  const isOutside = (it: Omit<Place, 'target' | 'endLine'>): boolean =>
    it.path !== place.path || it.line > place.endLine || it.line < place.line - 1;
  const handler = target.kind === 'entry' ? handlerOf(index, target.entry) : undefined;
  const columns = target.kind === 'table' ? target.table.columns.map((it) => ({ ...it, endLine: it.line })) : [];
  const parts = [place, ...[...(handler ? [handler] : []), ...columns].filter(isOutside)].map(
    ({ repo, path, line, endLine }) => {
      const file = index.file(fileKey(repo, path));
      return file ? redactedLines(path, textOf(checkout, file), line, endLine) : '';
    },
  );
  return parts.join('\n');
}

let lastRedacted = { text: '', redacted: '' };

/** Some lines of a file. A secret may begin above them, as a key does, so the whole file has a say. */
export function redactedLines(path: string, text: string, line: number, endLine: number): string {
  if (lastRedacted.text !== text) lastRedacted = { text, redacted: redactFile(path, text) };
  const { redacted } = lastRedacted;
  const lines = text
    .split('\n', endLine)
    .slice(line - 1)
    .join('\n');
  if (redacted === text) return lines;
  return redactFile(path, lines).replace(/^.+$/gm, (it) => (redacted.includes(it) ? it : REDACTED));
}
