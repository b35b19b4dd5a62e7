import { folderOf } from '../../../../model/dependencies';
import { type Location, surfaceId } from '../../../../model/ids';
import { addToList } from '../../../../model/list-map';
import type { Column, Table } from '../../../../model/surface';
import { type Ref, tableRef } from '../findings';

/** The project's tables, by every name that code may have for them. */
export class Catalog {
  /** More than one where two databases have a table of that name. */
  private readonly byName = new Map<string, Table[]>();
  private readonly byRef = new Map<Ref, Table[]>();
  /** The properties that stand for columns. */
  readonly fields = new Map<Column, string>();

  get tables(): Table[] {
    return [...this.byName.values()].flat().sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  /** Notes one description of a table. The first gives it its spelling and its place. `columns` are a model's. */
  describe(name: string, source: Table['sources'][number], refs: Ref[] = [], columns: readonly string[] = []): Table {
    const { repo, path, line } = source;
    const key = surfaceId('table', repo, name.toLowerCase());
    const namesakes = this.byName.get(key) ?? [];
    let [table] = nearest(
      namesakes.filter((it) => !isOfAnotherDatabase(it, source, columns)),
      source,
    );
    if (!table) {
      const id = surfaceId('table', repo, namesakes.length > 0 ? `${folderOf(path)}/${name}` : name);
      addToList(this.byName, key, (table = { id, kind: 'table', name, repo, path, line, columns: [], sources: [] }));
    }
    if (!table.sources.some((it) => it.path === path && it.line === line)) table.sources.push(source);
    for (const ref of [tableRef(name), ...refs])
      if (!this.byRef.get(ref)?.includes(table)) addToList(this.byRef, ref, table);
    return table;
  }

  /** What `ref` names in a repository, or else in the one other that has it. Of namesakes, `path` picks the nearest. */
  find(ref: Ref, repo: string, path?: string): Table[] {
    const named = this.byRef.get(ref) ?? this.byLastWords(ref);
    const own = named.filter((table) => table.repo === repo);
    const areNamesakes = own.length > 1 && own.every(({ name }) => name === own[0]?.name);
    if (areNamesakes && path !== undefined) return nearest(own, { path });
    return own.length > 0 || named.length > 1 ? own : named;
  }

  /** A variable `existing_user` holds a `User`. */
  private byLastWords(ref: Ref): Table[] {
    const shorter = ref.startsWith('row:') ? ref.replace(/(?<=:)[^:_]*_/, '') : ref;
    return shorter === ref ? [] : (this.byRef.get(shorter) ?? this.byLastWords(shorter));
  }

  /** By a property's name, or by the column's in any letter case. A foreign key may be named without its `_id`. */
  columnsNamed({ columns }: Table, fields: readonly string[]): string[] {
    const plain = (name: string): string => name.replaceAll('_', '').toLowerCase();
    const wanted = new Set(fields.map(plain));
    const isNamed = (column: Column): boolean =>
      [column.name, column.name.replace(/_id$/, column.references ? '' : '_id'), this.fields.get(column) ?? ''].some(
        (it) => wanted.has(plain(it)),
      );
    return columns.filter(isNamed).map(({ name }) => name);
  }
}

/** A model in another folder that shares few of its columns. One schema for each dialect shares nearly all. */
function isOfAnotherDatabase(table: Table, { path }: Location, columns: readonly string[]): boolean {
  const shared = table.columns.filter(({ name }) => columns.includes(name)).length;
  const fewer = Math.min(columns.length, table.columns.length);
  return folderOf(table.path) !== folderOf(path) && fewer > 1 && shared <= fewer / 2;
}

function nearest(tables: Table[], { path }: Pick<Location, 'path'>): Table[] {
  const folders = path.split('/');
  const shared = tables.map((it) => [...it.path.split('/'), ''].findIndex((folder, at) => folder !== folders[at]));
  return tables.filter((_, at) => shared[at] === Math.max(...shared));
}

/** A column that is there already only gains what it lacks. */
export function addColumn(table: Table, column: Column): Column {
  const known = table.columns.find(({ name }) => name.toLowerCase() === column.name.toLowerCase());
  const stated = Object.entries(column).filter(([trait, value]) => value !== undefined && !(known && trait in known));
  const merged = Object.assign(known ?? {}, Object.fromEntries(stated)) as Column;
  if (!known) table.columns.push(merged);
  return merged;
}
