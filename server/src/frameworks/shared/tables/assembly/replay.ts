import type { Location } from '../../../../model/ids';
import type { ColumnTraits, SchemaStep } from '../../../../model/schema-facts';
import type { Column } from '../../../../model/surface';
import { bareName } from '../findings';

export interface ReplayedTable extends Location {
  name: string;
  framework: string;
  columns: Column[];
}

export interface Script {
  repo: string;
  path: string;
  framework: string;
  steps: SchemaStep[];
}

const DEFAULT_SCHEMA = /^(public|dbo|main)\./i;

function isSame(a: string | undefined, b: string): boolean {
  return a?.toLowerCase() === b.toLowerCase();
}

/** A database that migrations are applied to. Alterations of a table that it does not have are put aside. */
export class Replay {
  private readonly byName = new Map<string, ReplayedTable>();
  private readonly constraints = new Map<string, { column: Column; traits: ColumnTraits }[]>();
  private readonly created = new Set<string>();
  private readonly putAside: { step: SchemaStep; place: Location }[] = [];

  /** A table that it alters without having it is taken over from the one of these that has it. */
  constructor(private readonly startingPoints: readonly Replay[] = []) {}

  get tables(): ReplayedTable[] {
    return [...this.byName.values()];
  }

  run(script: Script): void {
    for (const step of script.steps) {
      const place = { repo: script.repo, path: script.path, line: step.line };
      const isAlteration = step.op !== 'create' && step.op !== 'drop';
      const table = this.byName.get(this.keyOf(step.table)) ?? (isAlteration ? this.takeOver(step.table) : undefined);
      if (step.op === 'create' && !(table && step.ifMissing)) {
        this.created.add(exactKey(step.table));
        const inherited = (step.like ?? []).flatMap((name) => this.byName.get(this.keyOf(name))?.columns ?? []);
        const columns = inherited.map((column) => ({ ...column }));
        this.byName.set(exactKey(step.table), {
          ...place,
          name: bareName(step.table),
          framework: script.framework,
          columns,
        });
      } else if (table) this.change(table, step, place);
      else if (isAlteration) this.putAside.push({ step, place });
    }
  }

  /** Where each module has migrations of its own, one may alter a table that another has created. */
  alterTablesOf(neighbours: readonly Replay[]): void {
    for (const { step, place } of this.putAside) {
      const holder = this.created.has(exactKey(step.table)) ? undefined : Replay.onlyHolder(neighbours, step.table);
      const table = holder?.byName.get(holder.keyOf(step.table));
      if (table) holder?.change(table, step, place);
    }
  }

  private static onlyHolder(replays: readonly Replay[], name: string): Replay | undefined {
    const [holder, ...others] = replays.filter((it) => it.byName.has(it.keyOf(name)));
    return others.length === 0 ? holder : undefined;
  }

  private takeOver(name: string): ReplayedTable | undefined {
    const holder = Replay.onlyHolder(this.startingPoints, name);
    if (!holder) return undefined;
    const key = holder.keyOf(name);
    const table = holder.byName.get(key) as ReplayedTable;
    holder.byName.delete(key);
    this.byName.set(key, table);
    return table;
  }

  /** A name without a schema also finds the table in another, as the search path would. */
  private keyOf(name: string): string {
    const key = exactKey(name);
    if (this.byName.has(key)) return key;
    const others = [...this.byName.keys()];
    return others.find((other) => other === bareName(key) || bareName(other) === key) ?? key;
  }

  private change(table: ReplayedTable, step: SchemaStep, place: Location): void {
    const column = 'column' in step ? table.columns.find(({ name }) => isSame(name, step.column)) : undefined;
    switch (step.op) {
      case 'drop':
        this.byName.delete(this.keyOf(step.table));
        break;
      case 'rename': {
        const key = this.keyOf(step.table);
        const schema = step.to.includes('.') ? '' : key.slice(0, key.lastIndexOf('.') + 1);
        this.byName.delete(key);
        for (const other of this.referencesTo(table)) other.references = { ...other.references, table: step.to };
        table.name = bareName(step.to);
        this.byName.set(schema + exactKey(step.to), table);
        break;
      }
      case 'swap': {
        const other = this.byName.get(this.keyOf(step.other));
        if (other) [table.columns, other.columns] = [other.columns, table.columns];
        break;
      }
      case 'add-column':
        if (column) Object.assign(column, step.traits);
        else table.columns.push({ name: step.column, ...place, ...step.traits });
        break;
      case 'drop-column':
        table.columns = table.columns.filter((other) => other !== column);
        break;
      case 'rename-column':
        for (const other of this.referencesTo(table)) {
          if (isSame(other.references?.column, step.column)) other.references = { table: table.name, column: step.to };
        }
        if (column) Object.assign(column, { name: step.to }, place);
        break;
      case 'alter-column':
        if (column) this.alter(table, column, step.traits, step.constraint);
        break;
      case 'drop-constraint':
        for (const held of this.constraints.get(step.constraint) ?? []) {
          if (!table.columns.includes(held.column)) continue;
          for (const trait of ['references', 'cascades', 'unique', 'primary'] as const)
            if (held.traits[trait]) delete held.column[trait];
        }
        break;
      case 'create':
    }
  }

  private alter(table: ReplayedTable, column: Column, traits: ColumnTraits, constraint: string | undefined): void {
    Object.assign(column, traits);
    const name = constraint ?? (traits.references && `${table.name}_${column.name}_fkey`);
    if (name) this.constraints.set(name, [...(this.constraints.get(name) ?? []), { column, traits }]);
  }

  private referencesTo({ name }: ReplayedTable): Column[] {
    const columns = this.tables.flatMap((table) => table.columns);
    return columns.filter(({ references }) => references && isSame(bareName(references.table), name));
  }
}

function exactKey(name: string): string {
  return name.replace(DEFAULT_SCHEMA, '').toLowerCase();
}
