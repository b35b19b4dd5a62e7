import type { Edge } from '../../../model/graph';
import type { Column, Gap, Table } from '../../../model/surface';
import type { Framework } from '../../framework';
import { type AssemblyInput, findingsOf } from '../assembly-input';
import { assembleRoutes } from '../routing/assemble';
import { accessEdges } from './assembly/access-edges';
import { addColumn, Catalog } from './assembly/catalog';
import { migratedTables } from './assembly/histories';
import { Routines } from './assembly/routines';
import { schemaGaps } from './assembly/schema-gaps';
import {
  bareName,
  type Model,
  type ModelColumn,
  type ModelFinding,
  type NamingFinding,
  type Ref,
  type Relation,
  type RelationFinding,
  rowRef,
  tableRef,
  type UseFinding,
} from './findings';
import { hookEdges } from './hooks';
import { camelCase, snakeCase } from './naming';

/** What code generators fill in. A plain `templates/` folder is as often a feature with a table of its own. */
const CODE_TEMPLATE = /[:/](_templates|\.hygen|plop-templates)\/|\{\{|__(name|fileName)[^/]*__/;

function withoutTemplates<T>(byFile: ReadonlyMap<string, T>): Map<string, T> {
  return new Map([...byFile].filter(([key]) => !CODE_TEMPLATE.test(key)));
}

/** The tables, with all that finds and describes them. */
export interface Database {
  catalog: Catalog;
  models: Model[];
  relations: Relation[];
  routines: Routines;
  /** Without the files that code generators fill in. */
  input: AssemblyInput;
}

/** Turns every file's findings into tables, and into the edges from the symbols that read and write them. */
export function assembleTables(
  all: AssemblyInput,
  frameworks: readonly Framework[],
): { tables: Table[]; edges: Edge[]; gaps: Gap[] } {
  const { catalog, relations, routines, input } = assembleDatabase(all, frameworks);
  const written = ownedByRoutes(findingsOf<UseFinding>(input, 'table-use'), all, frameworks);
  const uses = [...written, ...written.flatMap((use) => routines.setOffBy(use))];
  return {
    tables: catalog.tables,
    edges: [...accessEdges(catalog, relations, uses), ...hookEdges(input, catalog)],
    gaps: schemaGaps(input, catalog, routines),
  };
}

/** Routes are only assembled for this where some use needs them. */
function ownedByRoutes(uses: UseFinding[], input: AssemblyInput, frameworks: readonly Framework[]): UseFinding[] {
  if (uses.every(({ sharedHandler }) => sharedHandler === undefined)) return uses;
  const { bySharedHandler } = assembleRoutes(input, frameworks);
  return uses.flatMap((use) =>
    use.sharedHandler === undefined
      ? use
      : (bySharedHandler.get(use.sharedHandler) ?? []).map((from) => ({ ...use, from })),
  );
}

export function assembleDatabase(all: AssemblyInput, frameworks: readonly Framework[]): Database {
  const input = { ...all, findings: withoutTemplates(all.findings), schemas: withoutTemplates(all.schemas) };
  const joined = frameworks.flatMap((framework) => framework.assembleModels?.(input) ?? []);
  const models = [...joined.flatMap((it) => it.models), ...findingsOf<ModelFinding>(input, 'model')];
  const catalog = new Catalog();
  const { targets, derivedNames, complete } = addModels(
    catalog,
    models,
    findingsOf<NamingFinding>(input, 'model-naming'),
  );
  // A Prisma schema lists all the tables of the migrations beside it.
  const schemaFolders = [...input.schemas].flatMap(([key, { models: declared }]) =>
    declared?.length ? key.replace(/(\/(schema|models))?\/[^/]*$/, '') : [],
  );
  for (const { name, columns, ...source } of migratedTables(input, new Set(models.map(({ repo }) => repo)))) {
    const isDropped =
      catalog.find(tableRef(name), source.repo).length === 0 &&
      schemaFolders.some((it) => `${source.repo}:${source.path}`.startsWith(`${it}/migrations/`));
    if (isDropped) continue;
    const table = catalog.describe(name, source);
    delete table.certainty;
    // A naming setting that we did not see shows in how the migrations spell a column.
    const has = (wanted: string): boolean => columns.some((column) => column.name === wanted);
    for (const column of table.columns) {
      const snake = snakeCase(column.name);
      if (derivedNames.has(column) && !has(column.name) && has(snake) && !table.columns.some((it) => it.name === snake))
        column.name = snake;
    }
    const isDeclared = ({ name: wanted }: Column): boolean =>
      table.columns.some((it) => it.name.toLowerCase() === wanted.toLowerCase());
    for (const column of complete.has(table) ? columns.filter(isDeclared) : columns) addColumn(table, column);
  }
  for (const [column, target] of targets)
    column.references = referenceTo(catalog, column.repo, target) ?? column.references;
  for (const column of catalog.tables.flatMap(({ columns }) => columns)) {
    const { references } = column;
    if (!references) delete column.references;
    else {
      const target = { ref: tableRef(references.table), table: bareName(references.table), column: references.column };
      column.references = referenceTo(catalog, column.repo, target);
    }
  }
  const relations = [
    ...joined.flatMap((it) => it.relations ?? []),
    ...findingsOf<RelationFinding>(input, 'model-relation'),
  ];
  return { catalog, models, relations, routines: new Routines(input, catalog), input };
}

type Target = NonNullable<ModelColumn['target']>;

/** Returns the foreign keys, which can be resolved only once every table is known, the derived names,
 * and the tables whose model lists all their columns. */
function addModels(
  catalog: Catalog,
  models: Model[],
  namings: NamingFinding[],
): { targets: Map<Column, Target>; derivedNames: Set<Column>; complete: Set<Table> } {
  const complete = new Set<Table>();
  const targets = new Map<Column, Target>();
  const derivedNames = new Set<Column>();
  for (const { table: name, refs, columns, framework, repo, path, line, symbol, isGuess, isComplete } of models) {
    const table = catalog.describe(
      name,
      { repo, path, line, framework, ...(symbol ? { symbol } : {}) },
      [...refs, ...refs.map((ref) => rowRef(framework, modelNameIn(ref)))],
      columns.map((it) => it.name),
    );
    // The models before it mapped only a part of the table.
    if (columns.length > 2 * table.columns.length && table.columns.length > 0) Object.assign(table, { path, line });
    if (isComplete) complete.add(table);
    if (isGuess) table.certainty = 'inferred';
    const casing = namings.find((naming) => naming.repo === repo && naming.framework === framework)?.casing;
    for (const { derived, target, field, ...column } of columns) {
      if (derived && casing) column.name = casing === 'snake' ? snakeCase(column.name) : camelCase(column.name);
      const added = addColumn(table, column);
      if (field !== undefined) catalog.fields.set(added, field);
      if (target) targets.set(added, target);
      if (derived) derivedNames.add(added);
    }
  }
  return { targets, derivedNames, complete };
}

/** `Order` of a class's id or of a registered name, also where the class is called `OrderEntity`. */
function modelNameIn(ref: Ref): string {
  return ref.replace(/.*[:#.]/, '').replace(/(?<=.)(Entity|Model)$/, '');
}

function referenceTo(catalog: Catalog, repo: string, target: Target): Column['references'] {
  const [found] = catalog.find(target.ref, repo);
  const table = found?.name ?? target.table;
  if (table === undefined) return undefined;
  const wanted = target.column && [target.column, snakeCase(target.column)];
  const matches = found?.columns.filter(({ name, primary }) => (wanted ? wanted.includes(name) : primary));
  const column = matches?.length === 1 ? matches[0]?.name : target.column;
  return column ? { table, column } : { table };
}
