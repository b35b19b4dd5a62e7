import { fileKey, type Location } from '../model/ids';
import { SURFACE_KINDS } from '../model/node-kinds';
import type { Surface, SurfaceNodes } from '../model/surface';
import type { IndexDocuments } from './index-documents';
import { documentId, lookupKey } from './index-layout';

/** Each line of a file that the assembled surface names, and that line's number now. */
export type MovedLines = [assembled: number, now: number][];

type Part = Parameters<typeof documentId.surface>[0];

/** The lists of a surface, each with the id of its document. */
export function surfaceDocuments({ nodes, ...lists }: Surface): [id: string, list: unknown[]][] {
  return Object.entries({ ...nodes, ...lists }).map(([part, list]) => [documentId.surface(part as Part), list]);
}

/** The surface as it was last assembled, with the lines of today. Each list is read when it is first asked for. */
export function readSurface(documents: Pick<IndexDocuments, 'get' | 'filesWith'>): Surface {
  let moved: Map<string, Map<number, number> | undefined> | undefined;
  const lineNow = ({ repo, path, line }: Location): number => {
    const key = fileKey(repo, path);
    if (!moved?.has(key)) return line;
    const lines = moved.get(key) ?? new Map(documents.get<MovedLines>(documentId.moved(key)));
    moved.set(key, lines);
    return lines.get(line) ?? line;
  };
  /** An item may hold lists of located things of its own, as a table its columns. */
  const placed = (item: unknown): unknown => {
    if (!isLocation(item)) return item;
    const now: Record<string, unknown> = { ...item, line: lineNow(item) };
    for (const field in now) if (Array.isArray(now[field])) now[field] = now[field].map(placed);
    return now;
  };
  const read = (part: Part): unknown[] => {
    moved ??= new Map(documents.filesWith(lookupKey.hasMoved).map((key) => [key, undefined]));
    const stored = documents.get<unknown[]>(documentId.surface(part)) ?? [];
    return moved.size > 0 ? stored.map(placed) : stored;
  };
  const lists = lazily(['requests', 'sends', 'edges', 'guards', 'gaps', 'matchedRules'], read) as Omit<
    Surface,
    'nodes'
  >;
  return Object.assign(lists, { nodes: lazily(SURFACE_KINDS, read) as SurfaceNodes });
}

function isLocation(item: unknown): item is Location {
  return typeof item === 'object' && item !== null && 'line' in item;
}

function lazily(parts: readonly Part[], read: (part: Part) => unknown[]): object {
  const holder = {};
  for (const part of parts) {
    let list: unknown[] | undefined;
    Object.defineProperty(holder, part, { enumerable: true, get: () => (list ??= read(part)) });
  }
  return holder;
}
