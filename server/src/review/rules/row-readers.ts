import { is, symbolOf, type Value } from '../../frameworks/api';
import type { Call } from '../../graph/evaluator/call';
import { accessOf } from '../../model/edge-kinds';
import { keyOf, type Location } from '../../model/ids';
import type { Column, Table } from '../../model/surface';
import { escapePattern, wholeWord } from '../../text/patterns';
import { stemsOf } from '../../text/words';
import type { Change } from '../change';
import { databaseOf } from '../database';
import { droppedFields, isDropped, readsByName } from '../dropped-fields';
import type { Inspector } from '../inspector';
import { allLostMembers } from '../references/dependents';
import { NAMED_ALIKE, readsInTemplates } from '../references/template-names';
import { schemaFieldsOver } from '../row-schemas';
import { namedOnTable } from '../table-members';

/** A place that names a table or a column which is gone. */
export interface Naming {
  table: Table;
  column?: Column;
  at: Location;
  doubt?: string;
}

const COMPONENT_FILE = /\.([jt]sx|vue|svelte|astro|html)$/;
const CLAUSES = ['where', 'orderBy', 'select', 'data'];

/** Attributes of a model or of its rows that stood for a column. */
export async function onModels(change: Change): Promise<Naming[]> {
  return (await allLostMembers(change)).flatMap(({ ofModel, name, at }) => {
    if (!ofModel) return [];
    const { catalog } = databaseOf(change.before);
    const table = catalog.tables.find(({ sources }) =>
      sources.some(({ symbol }) => symbol && change.symbolNow(symbol) === ofModel),
    );
    const column = table?.columns.find((it) => (catalog.fields.get(it) ?? it.name) === name);
    return table && column && isDropped(change, table, column) ? { table, column, at } : [];
  });
}

/** The ordering, the indexes and the constraints in the `Meta` of a Django model. */
export function inModelOptions(change: Change): Naming[] {
  const { catalog } = databaseOf(change.before);
  return catalog.tables.flatMap((table) => {
    const metas = table.sources.flatMap(({ framework, symbol }) =>
      framework === 'django' && symbol ? (change.after.index.symbol(`${change.symbolNow(symbol)}.Meta`) ?? []) : [],
    );
    return metas.flatMap((meta) =>
      table.columns
        .filter((column) => isDropped(change, table, column))
        .flatMap((column) => {
          const field = escapePattern(catalog.fields.get(column) ?? column.name);
          // A field whose column was only renamed is still there.
          if (change.after.index.symbol(meta.id.replace(/Meta$/, field))) return [];
          const listed = new RegExp(String.raw`^(?!.*(verbose_name|_\()).*[[(,]\s*['"]-?${field}['"]`, 'm');
          const lines = change.after.linesMatching(keyOf(meta), listed);
          return lines
            .filter(({ line }) => line > meta.line && line <= meta.endLine)
            .map((at) => ({ table, column, at }));
        }),
    );
  });
}

/** A table's member that stood for the column, also in a relation, an index or a condition that is built apart. */
export function onTables(change: Change): Naming[] {
  const { tables } = databaseOf(change.after).catalog;
  return droppedFields(change).flatMap(({ table, column, field }) => {
    const kept = tables.find(({ id }) => id === table.id);
    return ((kept && namedOnTable(change.after, kept, field)) ?? []).map((at) => ({ table, column, at }));
  });
}

/** A row's attribute that is still set, and that no statement will save. */
export function inAssignments(change: Change): Naming[] {
  const { before, after } = change;
  return droppedFields(change).flatMap(({ table, column, field }) => {
    const writers = before.graph.incoming(table.id).filter(({ kind }) => kind === 'writes');
    return writers.flatMap(({ from, columns }) => {
      // Where the map did not see the column set, the row's variable must be named for its table.
      const row = columns?.includes(column.name) ? '\\w' : `${escapePattern(stemsOf(table.name).at(-1) ?? '')}\\w*`;
      const assigns = new RegExp(String.raw`${row}\.${escapePattern(field)}\s*[-+]?=(?!=)`, 'i');
      const [was, writer] = [before.index.symbol(from), after.index.symbol(change.symbolNow(from))];
      if (!was || !writer || after.isTest(writer)) return [];
      const written = after.graph.outgoing(writer.id).flatMap((it) => (it.kind === 'writes' ? (it.columns ?? []) : []));
      const isKept = ({ line, text }: Location & { text: string }): boolean =>
        line >= writer.line && line <= writer.endLine && before.linesOf(was).some((it) => it.trim() === text.trim());
      const lines = written.includes(column.name) ? [] : after.linesMatching(keyOf(writer), assigns).filter(isKept);
      return lines.map((at) => ({ table, column, at, doubt: computedDoubt(change, column, field) }));
    });
  });
}

/** `Model(field=value)`, wherever that row is saved. */
export function inConstructors(change: Change): Naming[] {
  const { after } = change;
  return droppedFields(change).flatMap(({ table, column, field, model = '' }) => {
    const id = change.symbolNow(model);
    if (!column.path.endsWith('.py') || after.index.symbol(`${id}.__init__`)) return [];
    const givesField = ({ callee, facts }: Call): boolean =>
      symbolOf(callee) === id && facts.keywords?.some(([name]) => name === field) === true;
    const calls = after.graph.incoming(id).filter((edge) => after.callsAt(edge).some(givesField));
    return calls.map((at) => ({ table, column, at, doubt: computedDoubt(change, column, field) }));
  });
}

/** `createBoard({ slug })` or `findBoards({ where: { slug } })`, where that function hands the table what it is given. */
export function inHandedRows(change: Change): Naming[] {
  const { before, after } = change;
  return droppedFields(change).flatMap(({ table, column, field }) => {
    const queries = before.graph.incoming(table.id).filter((edge) => accessOf(edge));
    return queries.flatMap(({ from, kind, columns }) => {
      const user = after.index.symbol(change.symbolNow(from));
      if (!user || after.linesOf(user).some((line) => wholeWord(field).test(line))) return [];
      const namesField = (value: Value | undefined): boolean => is(value, 'object') && value.keys().includes(field);
      const holdsField = (argument: Value): boolean =>
        (kind === 'writes' && !columns && namesField(argument)) ||
        (is(argument, 'object') && CLAUSES.some((clause) => namesField(argument.get(clause))));
      const handsField = ({ callee, args }: Call): boolean => symbolOf(callee) === user.id && args.some(holdsField);
      const calls = after.graph
        .incoming(user.id)
        .filter((it) => !after.isTest(it) && after.callsAt(it).some(handsField));
      return calls.map((at) => ({ table, column, at, doubt: `${user.name} may not use all that it is given` }));
    });
  });
}

/** A virtual field, an accessor or a decorator that is not read may have taken the column's place. */
export function computedDoubt({ before, after }: Change, column: Column, field: string): string | undefined {
  const name = escapePattern(field);
  const declares = new RegExp(String.raw`(virtual\(|alias:|\b[gs]et )\s*['"]?${name}\b|VIRTUAL`);
  const members = ({ index }: Inspector): number =>
    index.symbolsIn(keyOf(column)).filter((it) => it.name === field).length;
  const isStillMember = !column.path.endsWith('.prisma') && members(after) > 0 && members(after) >= members(before);
  return isStillMember || after.linesMatching(keyOf(column), declares).length > 0
    ? 'its model may still have it'
    : undefined;
}

export function inSchemas(change: Change): Naming[] {
  return droppedFields(change).flatMap(({ table, column, field, model }) =>
    (model ? schemaFieldsOver(change, change.symbolNow(model), field) : []).map((it) => ({ table, column, ...it })),
  );
}

/** SQLAlchemy's `order_by="Member.joined_at"`, which it evaluates when the first query runs. */
export function inRelationships(change: Change): Naming[] {
  const { after } = change;
  return droppedFields(change).flatMap(({ table, column, field, model = '' }) => {
    const name = after.index.symbol(change.symbolNow(model))?.name;
    if (name === undefined || !column.path.endsWith('.py')) return [];
    const option = String.raw`\b(order_by|primaryjoin|secondaryjoin|foreign_keys|remote_side)=\[?['"][^'"]*`;
    const naming = new RegExp(String.raw`${option}\b${escapePattern(`${name}.${field}`)}\b`);
    return after.sourceLinesWith(field, naming).map((at) => ({ table, column, at }));
  });
}

/** REST framework's `source="buyer.name"`, where only a relation to that table has this name. */
export function inSerializerSources(change: Change): Naming[] {
  const { catalog, relations } = databaseOf(change.before);
  return droppedFields(change).flatMap(({ table, column, field }) => {
    if (!column.path.endsWith('.py')) return [];
    const source = new RegExp(String.raw`\bsource=['"](?:\w+\.)*(\w+)\.${escapePattern(field)}['"]`);
    return change.after.sourceLinesWith(field, source).flatMap((at) => {
      const named = relations.filter(({ name }) => name === source.exec(at.text)?.[1]);
      const leadsThere = named.length > 0 && named.every(({ to, repo }) => catalog.find(to, repo).includes(table));
      return leadsThere ? { table, column, at } : [];
    });
  });
}

export function inTemplates(change: Change): Naming[] {
  return droppedFields(change).flatMap(({ table, column, field, model }) =>
    (model ? readsInTemplates(change.after, model, field) : []).map((at) => ({
      table,
      column,
      at,
      doubt: NAMED_ALIKE,
    })),
  );
}

/** `request.device.lastSeenAt`, on a row whose way from its query is not followed. */
export function onNamedRows(change: Change): Naming[] {
  return droppedFields(change).flatMap((dropped) => {
    const { table, column, field } = dropped;
    const row = escapePattern(stemsOf(table.name).at(-1) ?? '');
    const isOnRow = new RegExp(String.raw`${row}\w*\??\.${escapePattern(field)}\b`, 'i');
    // A client may well get the old name from a server that now works it out.
    const isBesideModel = (at: Location): boolean => at.repo === table.repo && !COMPONENT_FILE.test(at.path);
    const reads = readsByName(change, dropped).filter((at) => isOnRow.test(at.text) && isBesideModel(at));
    return reads.map((at) => ({ table, column, at, doubt: 'the object is only named like its model' }));
  });
}
