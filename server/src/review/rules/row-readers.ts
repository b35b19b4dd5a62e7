import { findingsOf } from '../../frameworks/shared/assembly-input';
import { ITEM, plainField } from '../../frameworks/shared/shapes/shape';
import type { UseFinding } from '../../frameworks/shared/tables/findings';
import { callNamed } from '../../frameworks/shared/values';
import type { Call } from '../../graph/evaluator/call';
import { lineKeyOf, type Location, splitSymbolId } from '../../model/ids';
import type { Column, Table } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import { wordsOf } from '../../text/words';
import type { Change } from '../change';
import { databaseOf } from '../database';
import { ReplyReaders } from '../reply-readers';
import { allLostMembers } from './broken-reference';

/** A place that names a table or a column which is gone. */
export interface Naming {
  table: Table;
  column?: Column;
  at: Location;
  doubt?: string;
}

const PLAIN_ROWS = /^(prisma|drizzle)$/;
const GIVES_ROWS = /^(find(Many|First|Unique)\w*|create|update|upsert)$/;

/** Attributes of a model or of its rows that stood for a column. */
export async function onModels(change: Change): Promise<Naming[]> {
  const { catalog } = databaseOf(change.before);
  return (await allLostMembers(change)).flatMap(({ ofModel, name, at }) => {
    const table = catalog.tables.find(({ sources }) =>
      sources.some(({ symbol }) => symbol && change.symbolNow(symbol) === ofModel),
    );
    const column = table?.columns.find((it) => (catalog.fields.get(it) ?? it.name) === name);
    const isGone = change.comparison.nodes.some(
      (it) =>
        it.before?.id === table?.id && it.parts.some((part) => part.change === 'removed' && part.name === column?.name),
    );
    return table && column && isGone ? { table, column, at } : [];
  });
}

/** Prisma and Drizzle give rows that are of no class. */
export async function onPlainRows(change: Change): Promise<Naming[]> {
  const { after, comparison } = change;
  const [old, now] = [databaseOf(change.before).catalog, databaseOf(after).catalog];
  const namings: Naming[] = [];
  for (const { before: was, after: kept } of comparison.nodes) {
    const [table, current] = [
      old.tables.find(({ id }) => id === was?.id),
      now.tables.find(({ id }) => id === kept?.id),
    ];
    if (!table || !current || !table.sources.some(({ framework }) => PLAIN_ROWS.test(framework))) continue;
    const fieldOf = (column: Column): string => old.fields.get(column) ?? column.name;
    const gone = table.columns.filter((column) => now.columnsNamed(current, [fieldOf(column)]).length === 0);
    if (gone.length === 0) continue;
    const isOfTable = ({ via, certainty, ref, repo, path }: UseFinding): boolean =>
      !via?.length && certainty !== 'inferred' && now.find(ref, repo, path).includes(current);
    const queries = findingsOf<UseFinding>(databaseOf(after).input, 'table-use').filter(isOfTable);
    const sites = new Set(queries.map(lineKeyOf));
    const isOwnQuery = (call: Call): boolean =>
      givesWholeRows(call) && sites.has(`${call.file.key}:${call.facts.line}`);
    const readers = new ReplyReaders(after, new Set(gone.map((column) => plainField(fieldOf(column)))));
    for (const { fields, ...at } of await readers.of(
      queries.map(({ from }) => from),
      isOwnQuery,
    )) {
      const column = gone.find((it) => fields.filter((name) => name !== ITEM).join() === fieldOf(it));
      if (column) namings.push({ table, column, at });
    }
  }
  return namings;
}

function givesWholeRows({ name = '', receiver }: Call): boolean {
  return GIVES_ROWS.test(name) || (name === 'from' && callNamed(receiver, 'select')?.count === 0);
}

/** A template is handed its rows under names alone, so `{{ order.total }}` is only likely to mean the model's. */
export function inTemplates(change: Change): Naming[] {
  const { after, comparison } = change;
  const { catalog } = databaseOf(change.before);
  return comparison.nodes.flatMap(({ before: was, parts }) => {
    const table = catalog.tables.find(({ id }) => id === was?.id);
    const model = table?.sources.find(({ symbol }) => symbol)?.symbol;
    if (!table || !model) return [];
    const row = wordsOf(splitSymbolId(model)?.qualifiedName ?? '').at(-1) ?? '';
    const gone = table.columns.filter(({ name }) => parts.some((it) => it.change === 'removed' && it.name === name));
    return gone.flatMap((column) => {
      const field = catalog.fields.get(column) ?? column.name;
      if (after.index.symbol(`${change.symbolNow(model)}.${field}`)) return [];
      const read = new RegExp(String.raw`\{[{%][^}]*${escapePattern(row)}\.${escapePattern(field)}\b`);
      const pages = after.filesWith(field).filter(({ language }) => language === 'html');
      const doubt = "the template's variable is only named like the model";
      return pages.flatMap(({ key }) => after.linesMatching(key, read)).map((at) => ({ table, column, at, doubt }));
    });
  });
}
