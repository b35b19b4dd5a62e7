import { fileKey, type Location } from '../model/ids';
import type { Surface, Table } from '../model/surface';
import type { IndexDocuments } from './index-documents';
import { documentId, lookupKey } from './index-layout';

/** Each line of a file that the assembled surface names, and that line's number now. */
export type MovedLines = [assembled: number, now: number][];

/** The surface as it was last assembled, with the lines of today. Each part is read when it is first asked for. */
export function readSurface(documents: Pick<IndexDocuments, 'get' | 'filesWith'>): Surface {
  const parts: Partial<Surface> = {};
  let moved: Map<string, Map<number, number> | undefined> | undefined;

  const placed = <T extends Location>(item: T): T => {
    const key = fileKey(item.repo, item.path);
    if (!moved?.has(key)) return item;
    const lines = moved.get(key) ?? new Map(documents.get<MovedLines>(documentId.moved(key)));
    moved.set(key, lines);
    return { ...item, line: lines.get(item.line) ?? item.line };
  };
  const placedTable = (table: Table): Table => ({
    ...placed(table),
    columns: table.columns.map(placed),
    sources: table.sources.map(placed),
  });
  const part = <Name extends keyof Surface>(
    name: Name,
    place: (item: Surface[Name][number]) => Surface[Name][number] = placed,
  ): Surface[Name] => {
    moved ??= new Map(documents.filesWith(lookupKey.hasMoved).map((key) => [key, undefined]));
    const stored = documents.get<Surface[Name][number][]>(documentId.surface(name)) ?? [];
    return (parts[name] ??= (moved.size > 0 ? stored.map(place) : stored) as Surface[Name]);
  };
  return {
    get routes() {
      return part('routes');
    },
    get screens() {
      return part('screens');
    },
    get tables() {
      return part('tables', placedTable);
    },
    get requests() {
      return part('requests');
    },
    get edges() {
      return part('edges');
    },
  };
}
