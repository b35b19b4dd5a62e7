import type { Access, TableUse } from '../../model/schema-facts';
import { Reader } from './tokens';

const AFTER_TABLE =
  /^(WHERE|JOIN|INNER|LEFT|RIGHT|FULL|CROSS|NATURAL|ON|USING|GROUP|ORDER|LIMIT|HAVING|UNION|EXCEPT|INTERSECT|SET|RETURNING|WINDOW|FOR|ARRAY|PREWHERE|SELECT|FROM)$/;
export const MODIFIER = /^(LOW_PRIORITY|HIGH_PRIORITY|DELAYED|QUICK|IGNORE)$/;

interface Source {
  table: string;
  alias?: string;
}

/** `a x, b AS y`: subqueries are passed over here, since the scan comes to them by itself. */
function sourceList(reader: Reader): Source[] {
  const sources: Source[] = [];
  do {
    reader.takeAny('ONLY', 'LATERAL');
    const name = reader.group() ? undefined : reader.qualifiedName();
    const table = reader.group() ? undefined : name;
    reader.take('AS');
    const alias = AFTER_TABLE.test(reader.key()) ? undefined : reader.name();
    if (table) sources.push({ table, alias });
  } while (reader.take(','));
  return sources;
}

export function tableList(reader: Reader): string[] {
  return sourceList(reader).map(({ table }) => table);
}

/** The tables of the rest of a statement, without those of its subqueries. */
function joinedSources({ tokens, at }: Reader): Source[] {
  const reader = new Reader(tokens, at);
  const sources: Source[] = [];
  while (!reader.done && !/^(WHERE|;|\))$/.test(reader.key())) {
    if (reader.takeAny('FROM', 'JOIN', 'USING')) sources.push(...sourceList(reader));
    else reader.skip();
  }
  return sources;
}

function tableCalled(name: string, sources: Source[]): string | undefined {
  const isCalled = ({ table, alias }: Source): boolean =>
    (alias ?? table.replace(/.*\./, '')).toLowerCase() === name.toLowerCase();
  return sources.find(isCalled)?.table;
}

function skipModifiers(reader: Reader): void {
  if (reader.take('OR')) reader.at++;
  if (reader.take('TOP', '(')) while (!reader.done && !reader.take(')')) reader.skip();
  while (MODIFIER.test(reader.key())) reader.at++;
}

/** What stands before the dot of each assigned column; undefined for a column alone. */
function assignedQualifiers(reader: Reader): (string | undefined)[] {
  while (!reader.done && !reader.take('SET')) reader.skip();
  return assignmentsAt(reader).map((it) => (it.key(1) === '.' ? it.name() : undefined));
}

/** The items of a `SET`, with `reader` just behind that word. */
export function assignmentsAt(reader: Reader): Reader[] {
  const start = reader.at;
  while (!reader.done && !/^(WHERE|FROM|RETURNING|;)$/.test(reader.key())) reader.skip();
  return new Reader(reader.tokens.slice(start, reader.at)).items();
}

/** MySQL says in `SET` which of the joined tables change, and SQL Server may name its target by an alias. */
export function usesOfUpdate(reader: Reader): TableUse[] {
  skipModifiers(reader);
  const listed = sourceList(reader);
  const joined = joinedSources(reader);
  const targets = listed.map(({ table }) => tableCalled(table, joined) ?? table);
  const written = assignedQualifiers(reader).flatMap(
    (qualifier) => (qualifier && tableCalled(qualifier, [...listed, ...joined])) || targets,
  );
  const changed = written.length > 0 ? written : targets;
  return [
    ...usesAs('writes', changed),
    ...usesAs(
      'reads',
      targets.filter((it) => !changed.includes(it)),
    ),
  ];
}

/** `DELETE FROM a`, `DELETE a WHERE`, and `DELETE x, y FROM a x JOIN b y`. */
export function deletedTables(reader: Reader): string[] {
  skipModifiers(reader);
  const hasFrom = reader.take('FROM');
  const targets = tableList(reader).map((it) => it.replace(/\.$/, ''));
  reader.take('*');
  if (!hasFrom && !/^(FROM|WHERE)$/.test(reader.key())) return [];
  const sources = joinedSources(reader);
  return targets.map((name) => tableCalled(name, sources) ?? name);
}

/** MySQL and SQL Server do without `INTO`. */
export function insertedTables(reader: Reader): string[] {
  skipModifiers(reader);
  const table = reader.key() === 'INTO' ? undefined : reader.qualifiedName();
  reader.group();
  return table && /^(SET|VALUES?|SELECT)$/.test(reader.key()) ? [table] : [];
}

export function usesAs(access: Access, tables: string[]): TableUse[] {
  return tables.map((table) => ({ table, access }));
}
