import { assignmentsAt } from './targets';
import { Reader, type Token, tokenize, withoutComments } from './tokens';

/** A `*` after one of these stands for all columns. */
const BEFORE_ALL = /^(SELECT|DISTINCT|RETURNING|,)$/;

export interface ColumnUses {
  names: string[];
  /** Those of them that are written with the table or its alias, or that the statement fills. */
  qualified: string[];
  takesRows: boolean;
}

/** The names in a statement that may be columns of one of its tables, and whether it also takes that table's whole rows. */
export function columnUses(text: string, table: string): ColumnUses {
  return columnUsesOfTokens(withoutComments(tokenize(text)), table);
}

export function columnUsesOfTokens(tokens: Token[], table: string): ColumnUses {
  const nameAt = (at: number): string | undefined => (isName(tokens[at]) ? tokens[at]?.text.toLowerCase() : undefined);
  const own = table.replace(/.*\./, '').toLowerCase();
  const qualifiers = new Set<string | undefined>([own]);
  const names = new Set<string>();
  const qualified = new Set(filledColumns(tokens, own));
  const aliases = new Set(tokens.map((_, at) => (givesAlias(tokens, at) ? nameAt(at) : undefined)));
  const declared = columnsOfCommonTables(tokens);
  let takesRows = tokens.some(({ key }) => key === 'DELETE' || key === 'TRUNCATE');
  tokens.forEach((_, at) => {
    if (nameAt(at) !== own || tokens[at + 1]?.key === '.') return;
    qualifiers.add(nameAt(at + (tokens[at + 1]?.key === 'AS' ? 2 : 1)) ?? own);
    takesRows ||= tokens[at - 1]?.key === 'INTO' && tokens[at + 1]?.key !== '(';
  });
  tokens.forEach((token, at) => {
    const before = tokens[at - 1]?.key ?? '';
    if (before === '.' && !qualifiers.has(nameAt(at - 2))) return;
    if (token.key === '*') takesRows ||= before === '.' || BEFORE_ALL.test(before);
    if (!isName(token) || givesAlias(tokens, at) || /^[.(]$/.test(tokens[at + 1]?.key ?? '')) return;
    if (isParameterOrType(tokens, at) || (before !== '.' && declared.includes(token.text))) return;
    if (before === '.') qualified.add(token.text);
    const usesAlias = before !== '.' && aliases.has(nameAt(at)) && tokens.slice(0, at).some(({ key }) => key === 'BY');
    if (!usesAlias) names.add(token.text);
  });
  return { names: [...names].filter((name) => !KEYWORD.test(name)), qualified: [...qualified], takesRows };
}

/** After `AS`, or between a call and the end of a result. */
function givesAlias(tokens: Token[], at: number): boolean {
  const [before, after] = [tokens[at - 1]?.key, tokens[at + 1]?.key];
  if (before !== ')' || (after !== ',' && after !== 'FROM')) return before === 'AS';
  // In `DISTINCT ON (kind) id, …` the name is a column's.
  const opening = tokens.findLastIndex(({ key }, index) => index < at && key === '(');
  return !/^(ON|TOP)$/.test(tokens[opening - 1]?.key ?? '');
}

/** `:name`, `@name`, `%(name)s` and `::name`. */
function isParameterOrType(tokens: Token[], at: number): boolean {
  const before = tokens[at - 1]?.key;
  return before === ':' || before === '@' || (before === '(' && tokens[at - 2]?.key === '%');
}

/** Those of `WITH totals (name, sum) AS (…)` that its own query does not name. */
function columnsOfCommonTables(tokens: Token[]): string[] {
  return tokens.flatMap(({ key }, at) => {
    const reader = new Reader(tokens, at + 2);
    const names = (key === 'WITH' || key === 'RECURSIVE') && reader.key() === '(' ? reader.names() : [];
    const query = names.length > 0 && reader.take('AS') ? (reader.group()?.tokens ?? []) : [];
    return names.filter((name) => query.length > 0 && !query.some(({ text }) => text === name));
  });
}

/** The names of a `SELECT`'s results. Undefined for any other statement, and where a `*` or an expression leaves one open. */
export function resultColumns(text: string): string[] | undefined {
  const reader = new Reader(withoutComments(tokenize(text)));
  if (!reader.take('SELECT')) return undefined;
  while (!reader.done && reader.key() !== 'FROM') reader.skip();
  const last = new Reader(reader.tokens.slice(1, reader.at)).items().map(({ tokens }) => tokens.at(-1));
  return last.every(isName) ? last.map((it) => it?.text ?? '') : undefined;
}

/** The list of an `INSERT`, and what an `UPDATE` sets. */
function filledColumns(tokens: Token[], table: string): string[] {
  const reader = new Reader(tokens);
  const verb = reader.take('INSERT', 'INTO') ? 'insert' : reader.take('UPDATE') ? 'update' : undefined;
  if (!verb || reader.qualifiedName()?.replace(/.*\./, '').toLowerCase() !== table) return [];
  if (verb === 'insert') return reader.key(1) === 'SELECT' ? [] : reader.names();
  const assignments = reader.take('SET') ? assignmentsAt(reader) : [];
  return assignments.flatMap((it) => (it.key(1) === '=' ? (it.name() ?? []) : []));
}

/** Only the commonest: what is no column is dropped later anyway. */
const KEYWORD = /^(select|from|where|and|or|as|on|join|left|inner|insert|into|update|set|by|in|is|not|null|\d+)$/i;

function isName(token: Token | undefined): boolean {
  return token?.kind === 'word' || token?.kind === 'quoted';
}
