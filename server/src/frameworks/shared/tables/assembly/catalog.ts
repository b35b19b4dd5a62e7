import { surfaceId } from '../../../../model/ids';
import type { Column, Table } from '../../../../model/surface';
import { type Ref, tableRef } from '../findings';

/** The project's tables, by every name that code may have for them. */
export class Catalog {
  private readonly byId = new Map<string, Table>();
  private readonly byRef = new Map<Ref, Table[]>();

  get tables(): Table[] {
    return [...this.byId.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  /** Notes one description of a table. The first gives it its spelling and its place. */
  describe(name: string, source: Table['sources'][number], refs: Ref[] = []): Table {
    const { repo, path, line } = source;
    const key = surfaceId('table', repo, name.toLowerCase());
    const id = surfaceId('table', repo, name);
    const table: Table = this.byId.get(key) ?? { id, kind: 'table', name, repo, path, line, columns: [], sources: [] };
    this.byId.set(key, table);
    if (!table.sources.some((it) => it.path === path && it.line === line)) table.sources.push(source);
    for (const ref of [tableRef(name), ...refs]) {
      const named = this.byRef.get(ref) ?? [];
      if (!named.includes(table)) this.byRef.set(ref, [...named, table]);
    }
    return table;
  }

  /** What `ref` names in `repo`, or else in the one other repository that has it. */
  find(ref: Ref, repo: string): Table[] {
    const named = this.byRef.get(ref) ?? [];
    const own = named.filter((table) => table.repo === repo);
    return own.length > 0 || named.length > 1 ? own : named;
  }
}

/** A column that is there already only gains what it lacks. */
export function addColumn(table: Table, column: Column): Column {
  const known = table.columns.find(({ name }) => name.toLowerCase() === column.name.toLowerCase());
  const stated = Object.entries(column).filter(([trait, value]) => value !== undefined && !(known && trait in known));
  const merged = Object.assign(known ?? {}, Object.fromEntries(stated)) as Column;
  if (!known) table.columns.push(merged);
  return merged;
}
