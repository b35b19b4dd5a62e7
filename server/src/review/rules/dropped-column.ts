import { findingsOf } from '../../frameworks/shared/assembly-input';
import type { Database } from '../../frameworks/shared/tables/assemble';
import { relationWalker } from '../../frameworks/shared/tables/assembly/access-edges';
import type { UseFinding } from '../../frameworks/shared/tables/findings';
import { type FileKey, keyOf, type Location, type NodeId, placeOnly, splitFileKey } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { ReviewFinding } from '../../model/review';
import type { Column, Table } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import { count } from '../../text/plural';
import { type Change, placesOf, type Rule, verdict } from '../change';
import { annotationOf, databaseOf, hasLeftModel, isMadeAtRunTime } from '../database';
import { mayDropColumns } from '../dropped-fields';
import type { Inspector } from '../inspector';
import { onPlainRows } from './plain-rows';
import {
  inAssignments,
  inConstructors,
  inHandedRows,
  inModelOptions,
  inRelationships,
  inSchemas,
  inSerializerSources,
  inTemplates,
  type Naming,
  onModels,
  onNamedRows,
  onTables,
} from './row-readers';
import { inRoutines } from './sql-names';

const ADDS_FIELDS = /\.(plugin|add_to_class|contribute_to_class)\(|^\s*\.\.\./m;

export const droppedColumn: Rule = async (change) => {
  if (!mayDropColumns(change)) return [];
  const groups = new Map<string, Naming[]>();
  for (const naming of [
    ...inQueries(change),
    ...(await onModels(change)),
    ...(await onPlainRows(change)),
    ...onTables(change),
    ...inForeignKeys(change),
    ...inModelOptions(change),
    ...inAssignments(change),
    ...inConstructors(change),
    ...inHandedRows(change),
    ...inRelationships(change),
    ...inSchemas(change),
    ...inSerializerSources(change),
    ...inTemplates(change),
    ...onNamedRows(change),
    ...inRoutines(change),
  ])
    addToList(groups, naming.column ? `${naming.table.name}.${naming.column.name}` : naming.table.name, naming);
  return Array.from(groups, ([subject, namings]): ReviewFinding => {
    const { at, doubt, table, column } = namings.find((it) => it.doubt === undefined) ?? (namings[0] as Naming);
    const affected = placesOf(namings.map((it) => it.at));
    const message = `The ${column ? 'column' : 'table'} ${subject} is gone, but is still named in ${count(affected.length, 'place')}.`;
    return {
      rule: 'dropped-column',
      subject,
      ...placeOnly(at),
      ...verdict(message, doubt ?? unreadPartOf(change, table) ?? (column && annotationFor(change, column))),
      remedy: 'Change that code first, or keep it.',
      affected,
    };
  });
};

/** SQLAlchemy's `ForeignKey("users.id")`. */
function inForeignKeys({ before, after, comparison }: Change): Naming[] {
  const now = after.index.surface().nodes.table;
  const changed = before.index
    .surface()
    .nodes.table.filter(({ id }) => comparison.nodes.some((it) => it.before?.id === id));
  return changed.flatMap((table) => {
    const kept = now.find(({ name, repo }) => name === table.name && repo === table.repo);
    const keysTo = (column: string): Location[] =>
      after.sourceLinesWith(
        table.name,
        new RegExp(String.raw`ForeignKey\(['"](\w+\.)?${escapePattern(table.name)}\.${column}['"]`),
      );
    // Django's `ForeignKey("shop.Order")` names a model.
    if (!kept) return keysTo('[a-z_]+').map((at) => ({ table, at }));
    const gone = table.columns.filter(({ name }) => !kept.columns.some((it) => it.name === name));
    return gone.flatMap((column) => keysTo(escapePattern(column.name)).map((at) => ({ table, column, at })));
  });
}

function unreadPartOf(change: Change, { sources }: Table): string | undefined {
  const isOpened = sources.some(
    (it) => change.gains(change.fileNow(keyOf(it)), ADDS_FIELDS) || gainsForeignBase(change, it),
  );
  return isOpened ? 'a plugin, a spread or a base that its model has gained may declare it' : undefined;
}

/** What a column held may now be worked out by a query set, anywhere before the code that names it. */
function annotationFor(change: Change, { name }: Column): string | undefined {
  const givesExpression = annotationOf(name);
  const key = change.written.find(
    (it) => change.after.read(it)?.includes('.annotate(') && change.gains(it, givesExpression),
  );
  return key && `${splitFileKey(key).path} may now annotate rows with that name`;
}

function gainsForeignBase(change: Change, { symbol = '' }: Table['sources'][number]): boolean {
  const { before, after } = change;
  const basesOf = (state: Inspector, id: NodeId): string[] => {
    const model = state.index.symbol(id);
    const header = model && state.linesOf(model).find((line) => /\bclass\b/.test(line));
    return header?.match(/\b[A-Z]\w+/g) ?? [];
  };
  const old = basesOf(before, symbol);
  const isOurs = (name: string): boolean => after.index.symbolsNamed(name).length > 0;
  return basesOf(after, change.symbolNow(symbol)).some((it) => !old.includes(it) && it !== 'Model' && !isOurs(it));
}

/** Today's queries, read against the tables as they were. */
function inQueries(change: Change): Naming[] {
  const [old, now] = [databaseOf(change.before), databaseOf(change.after)];
  const all = findingsOf<UseFinding>(now.input, 'table-use');
  const uses = all.filter(({ via, fields }) => !via?.length || fields?.length);
  const walkers = new Map([old, now].map((it) => [it, relationWalker(it.catalog, it.relations)]));
  const tablesOf = (database: Database, use: UseFinding): Table[] =>
    database.catalog.find(use.ref, use.repo, use.path).flatMap((start) => walkers.get(database)?.(start, use) ?? []);
  return uses.flatMap((use) => {
    const [before, after] = [tablesOf(old, use), tablesOf(now, use)];
    const doubt = queryDoubt(use, before);
    // A model's class that is gone is a broken reference.
    if (after.length === 0)
      return use.ref.includes('#') || use.via?.length
        ? []
        : before.map((table) => ({ table, at: use, doubt: doubt ?? tableDoubt(change, table) }));
    // SQLAlchemy's `filter_by` names the columns of whatever was joined last.
    const beside = (): Table[] =>
      (use.path.endsWith('.py') ? all : uses)
        .filter((it) => it.from === use.from && it.line === use.line)
        .flatMap((it) => tablesOf(now, it));
    const isRelation = (field: string): boolean =>
      now.relations.some(
        (it) => it.name === field && now.catalog.find(it.from, it.repo).some((table) => after.includes(table)),
      );
    return (use.fields ?? []).flatMap((field) => {
      const named = (database: Database, table: Table): Column[] => columnsMeant(database, table, use, field);
      const lost = before.flatMap((table) => named(old, table).map((column) => ({ table, column, at: use, doubt })));
      if (lost.length === 0 || isRelation(field)) return [];
      const unmapped = use.qualified ? [] : lost.filter((it) => hasLeftModel(change.after, it.table, it.column));
      if (unmapped.length > 0 && use.ref.includes('#') && !isComputedNow(change, after, use, field)) return unmapped;
      // A bare name in a join may be another table's column.
      const isPlaced = (use.qualified ?? use.placed)?.includes(field) || placesEachName(use, after);
      const candidates = isPlaced ? after : beside();
      return candidates.some((table) => named(now, table).length > 0) || isComputedNow(change, after, use, field)
        ? []
        : lost;
    });
  });
}

function columnsMeant({ catalog }: Database, table: Table, { qualified }: UseFinding, field: string): Column[] {
  if (qualified) return table.columns.filter(({ name }) => name.toLowerCase() === field.toLowerCase());
  // A document's fields have one spelling, where an ORM may turn a name into another case.
  const isCollection = table.sources.every(({ framework }) => framework === 'mongoose');
  const names = isCollection ? [field] : catalog.columnsNamed(table, [field]);
  return table.columns.filter(({ name }) => names.includes(name));
}

/** These ORMs have a place in a query for each model's fields. */
function placesEachName({ ref }: UseFinding, tables: Table[]): boolean {
  const frameworks = ref.startsWith('table:') ? [] : tables.flatMap(({ sources }) => sources.map((it) => it.framework));
  return frameworks.some((it) => /^(django|prisma|sequelize|typeorm)$/.test(it));
}

function queryDoubt({ certainty, ref }: UseFinding, tables: Table[]): string | undefined {
  if (certainty === 'inferred' || tables.length > 1) return 'the query was only inferred to use that table';
  const isOfBareDriver =
    ref.startsWith('table:') && tables[0]?.sources.some(({ framework }) => /^mongo(db|ose)$/.test(framework));
  return isOfBareDriver ? "MongoDB's own driver is held to no schema" : undefined;
}

/** A property of the model may have taken the field's place. */
function isComputedNow({ after }: Change, tables: Table[], { qualified }: UseFinding, field: string): boolean {
  return (
    !qualified &&
    tables.some(({ sources }) => sources.some(({ symbol }) => symbol && after.index.symbol(`${symbol}.${field}`)))
  );
}

function tableDoubt({ before, after, written }: Change, table: Table): string | undefined {
  const declares = new RegExp(`(create|view|table\\w*)\\W+(\\w+\\W+){0,4}${escapePattern(table.name)}\\b`, 'i');
  const makes = (state: Inspector, key: FileKey): boolean =>
    state.linesMatching(key, declares).some(({ text }) => !/drop|rename/i.test(text));
  const isNewlyMade = (key: FileKey): boolean => !makes(before, key) && !/down/i.test(after.read(key) ?? '');
  const key = written.find((it) => makes(after, it) && (isMadeAtRunTime(table) || isNewlyMade(it)));
  return key && `${splitFileKey(key).path} may declare it in a way that is not read`;
}
