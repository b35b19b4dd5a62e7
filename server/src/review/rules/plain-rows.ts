import { drizzleRefs } from '../../frameworks/drizzle/tables';
import { prismaRef } from '../../frameworks/prisma/models';
import { findingsOf } from '../../frameworks/shared/assembly-input';
import { ITEM, plainField } from '../../frameworks/shared/shapes/shape';
import type { Ref, UseFinding } from '../../frameworks/shared/tables/findings';
import { chainOf } from '../../frameworks/shared/tables/reading/chains';
import { callNamed } from '../../frameworks/shared/values';
import type { Call } from '../../graph/evaluator/call';
import { is, optionsOf, type Value } from '../../graph/evaluator/values';
import { keyOf, lineKeyOf, type Location, locationOf } from '../../model/ids';
import type { Column, Table } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import type { Change } from '../change';
import { databaseOf } from '../database';
import type { Inspector } from '../inspector';
import { mentionsIn } from '../references/mentions';
import { ReplyReaders } from '../reply-readers';
import { computedDoubt, type Naming } from './row-readers';

const PLAIN_ROWS = /^(prisma|drizzle|mongoose|sequelize)$/;
const GIVES_ROWS = /^(find((Many|First|Unique|One|ById)\w*|All|ByPk)?|create|update|upsert)$/;
/** Prisma's `Pot`, and `Prisma.PotGetPayload<…>`. */
const PRISMA_ROW = /^(?:Prisma\.(\w+)GetPayload|([A-Z]\w*))<>$/;
const TYPED_FILE = /\.(tsx?|vue|svelte)$/;

/** The columns that a table has lost, by the names of their fields. */
type LostFields = Map<string, Column>;

/** Rows that are of no class of the project's. */
export async function onPlainRows(change: Change): Promise<Naming[]> {
  const { after, comparison } = change;
  const [old, now] = [databaseOf(change.before).catalog, databaseOf(after).catalog];
  const namings: Naming[] = [];
  for (const { before: was, after: kept } of comparison.nodes) {
    const table = old.tables.find(({ id }) => id === was?.id);
    const current = now.tables.find(({ id }) => id === kept?.id);
    if (!table || !current || !table.sources.some(({ framework }) => PLAIN_ROWS.test(framework))) continue;
    const fields = table.columns.map((column): [string, Column] => [old.fields.get(column) ?? column.name, column]);
    const lost: LostFields = new Map(fields.filter(([field]) => now.columnsNamed(current, [field]).length === 0));
    if (lost.size === 0) continue;
    for (const { field, at } of [
      ...(await readsOfResults(after, current, lost)),
      ...(await readsOfTyped(after, current, lost)),
    ]) {
      const column = lost.get(field) as Column;
      namings.push({ table, column, at, doubt: computedDoubt(change, column, field) });
    }
  }
  return namings;
}

interface FieldRead {
  field: string;
  at: Location;
}

/** On what its queries give, and on its rows where a query of another table includes them. */
async function readsOfResults(state: Inspector, table: Table, lost: LostFields): Promise<FieldRead[]> {
  const { catalog, input, relations } = databaseOf(state);
  // MongoDB's own driver is held to no schema.
  const isMongo = table.sources.some(({ framework }) => framework === 'mongoose');
  const sure = findingsOf<UseFinding>(input, 'table-use').filter(
    ({ certainty, ref }) => certainty !== 'inferred' && !(isMongo && ref.startsWith('table:')),
  );
  const startOf = ({ ref, repo, path }: UseFinding): Table[] => catalog.find(ref, repo, path);
  const queriesByWay = new Map([['', sure.filter((use) => !use.via?.length && startOf(use).includes(table))]]);
  for (const { name, from, to, repo } of relations) {
    if (!catalog.find(to, repo).includes(table)) continue;
    const includes = (use: UseFinding): boolean =>
      use.via?.join() === name && startOf(use).some((it) => catalog.find(from, repo).includes(it));
    queriesByWay.set(`${name}.`, [...(queriesByWay.get(`${name}.`) ?? []), ...sure.filter(includes)]);
  }

  const readers = new ReplyReaders(state, new Set([...lost.keys()].map(plainField)));
  const found: FieldRead[] = [];
  for (const [way, queries] of queriesByWay) {
    const sites = new Set(queries.map(lineKeyOf));
    const isQuery = (call: Call): boolean =>
      (givesWholeRows(call) && sites.has(`${call.file.key}:${call.facts.line}`)) || returnsRowsOf(call, sites);
    const reads =
      queries.length > 0
        ? await readers.of(
            queries.map(({ from }) => from),
            isQuery,
          )
        : [];
    for (const { fields, ...at } of reads) {
      const written = fields.filter((name) => name !== ITEM).join('.');
      const field = written.startsWith(way) ? written.slice(way.length) : '';
      if (lost.has(field)) found.push({ field, at });
    }
  }
  return found;
}

function givesWholeRows({ name = '', receiver }: Call): boolean {
  return GIVES_ROWS.test(name) || (name === 'from' && callNamed(receiver, 'select')?.count === 0);
}

/** Drizzle's `insert(pots).values(…).returning()`, whose query stands at its first call. */
function returnsRowsOf(call: Call, sites: ReadonlySet<string>): boolean {
  const isWhole = call.name === 'returning' && call.count === 0;
  return isWhole && chainOf(call).some(({ file, facts }) => sites.has(`${file.key}:${facts.line}`));
}

/** On what is declared with a type that the ORM makes for the table's rows. */
async function readsOfTyped(state: Inspector, table: Table, lost: LostFields): Promise<FieldRead[]> {
  const { catalog } = databaseOf(state);
  const found: FieldRead[] = [];
  for (const field of lost.keys()) {
    const member = new RegExp(String.raw`\.${escapePattern(field)}\b|[{,]\s*${escapePattern(field)}\b`);
    const spelling = state.sourceLinesWith(field, member).filter(({ path }) => TYPED_FILE.test(path));
    for (const key of new Set(spelling.map(keyOf))) {
      for (const { holder, line } of await mentionsIn(state, key, new Set([field]))) {
        const at = locationOf(key, line);
        const isOfTable = rowTypesOf(holder).some((ref) => catalog.find(ref, at.repo, at.path).includes(table));
        if (isOfTable && !isDeclaredBeside(holder, field)) found.push({ field, at });
      }
    }
  }
  return found;
}

function rowTypesOf(holder: Value): Ref[] {
  return optionsOf(holder).flatMap((type) => {
    if (!is(type, 'external')) return [];
    const [, payloadOf, model = payloadOf] = /prisma/i.test(type.module) ? (PRISMA_ROW.exec(type.path) ?? []) : [];
    if (model !== undefined) return [prismaRef(model)];
    if (/\.\$infer(Select|Insert)(<>)?$/.test(type.path)) return drizzleRefs(type);
    return /^Infer(Select|Insert)Model<>$/.test(type.path) ? drizzleRefs(type.typeArgs?.[0]) : [];
  });
}

/** `Pot & { glaze: string }` has the field whatever the table has. */
function isDeclaredBeside(holder: Value, field: string): boolean {
  return optionsOf(holder).some((part) => is(part, 'instance') || (is(part, 'object') && part.keys().includes(field)));
}
