import { fileKey, type Location } from '../model/ids';
import { SURFACE_KINDS } from '../model/node-kinds';
import {
  type Assembled,
  type Surface,
  SURFACE_SECTIONS,
  type SurfaceNodes,
  type SurfaceSection,
} from '../model/surface';
import type { IndexDocuments } from './index-documents';
import { documentId, lookupKey, type SurfaceList } from './index-layout';

/** Each line of a file that the assembled surface names, and that line's number now. */
export type MovedLines = [assembled: number, now: number][];

type Documents = Pick<IndexDocuments, 'get' | 'filesWith'>;

const LISTS = ['requests', 'sends', 'edges', 'guards', 'hooks', 'gaps', 'matchedRules'] as const;

/** Every list that a section could have, with the id of its document. */
export function sectionDocuments(section: SurfaceSection, assembled: Assembled): [id: string, list: unknown[]][] {
  const { nodes = [] } = assembled;
  const lists = [
    ...SURFACE_KINDS.map((kind) => [kind, nodes.filter((node) => node.kind === kind)] as const),
    ...LISTS.map((name) => [name, assembled[name] ?? []] as const),
  ];
  return lists.map(([name, list]) => [documentId.surface(section, name), list]);
}

/** The surface as it was last assembled, with the lines of today. Each list is read when it is first asked for. */
export function readSurface(documents: Documents): Surface {
  const sections = SURFACE_SECTIONS.map((section) => sectionReader(documents, section));
  const read = (name: SurfaceList): unknown[] => {
    const lists = sections.map((readList) => readList(name)).filter((list) => list !== undefined);
    return lists.length === 1 ? (lists[0] ?? []) : ([] as unknown[]).concat(...lists);
  };
  const lists = lazily(LISTS, read) as Omit<Surface, 'nodes'>;
  return Object.assign(lists, { nodes: lazily(SURFACE_KINDS, read) as SurfaceNodes });
}

function sectionReader(documents: Documents, section: SurfaceSection): (name: SurfaceList) => unknown[] | undefined {
  let moved: Map<string, Map<number, number> | undefined> | undefined;
  const lineNow = ({ repo, path, line }: Location): number => {
    const key = fileKey(repo, path);
    if (!moved?.has(key)) return line;
    const lines = moved.get(key) ?? new Map(documents.get<MovedLines>(documentId.moved(section, key)));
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
  return (name) => {
    const stored = documents.get<unknown[]>(documentId.surface(section, name));
    if (!stored) return undefined;
    moved ??= new Map(documents.filesWith(lookupKey.hasMoved(section)).map((key) => [key, undefined]));
    return moved.size > 0 ? stored.map(placed) : stored;
  };
}

function isLocation(item: unknown): item is Location {
  return typeof item === 'object' && item !== null && 'line' in item;
}

function lazily(parts: readonly SurfaceList[], read: (part: SurfaceList) => unknown[]): object {
  const holder = {};
  for (const part of parts) {
    let list: unknown[] | undefined;
    Object.defineProperty(holder, part, { enumerable: true, get: () => (list ??= read(part)) });
  }
  return holder;
}
