import type { TableUse } from '../../model/schema-facts';
import { deletedTables, insertedTables, MODIFIER, tableList, usesAs, usesOfUpdate } from './targets';
import { Reader, tokenize, withoutComments, type Token } from './tokens';

const STATEMENT =
  /\bselect\b[^]*\bfrom\b|\b(?:insert|replace|merge)\b[\w\s]{0,20}\binto\b|\bupdate\b[^]*\bset\b|\bdelete\b[^]*\bfrom\b|^\s*(?:truncate|copy|alter\s+table|load\s+data|insert|delete)\b/i;
/** After these, `UPDATE` or `DELETE` names an event or a lock, and begins no statement. */
const BEFORE_CLAUSE = /^(FOR|KEY|ON|BEFORE|AFTER|OF|OR|GRANT|,)$/;
/** Functions whose arguments hold a `FROM` that names no table. */
const FROM_FUNCTION = /^(EXTRACT|SUBSTRING|TRIM|OVERLAY|POSITION)$/;

/** A cheap test, to spare other text the tokenizer. */
function looksLikeSql(text: string): boolean {
  return STATEMENT.test(text);
}

function commonTableNames(tokens: Token[]): Set<string> {
  const names = new Set<string>();
  tokens.forEach(({ key }, at) => {
    if (key !== 'WITH' && key !== 'RECURSIVE' && key !== ',') return;
    const reader = new Reader(tokens, at + 1);
    const name = reader.name();
    if (reader.key(2) === ',' || reader.key(2) === ')') reader.group();
    if (name && reader.take('AS') && /^(\(|NOT|MATERIALIZED)$/.test(reader.key())) names.add(name.toLowerCase());
  });
  return names;
}

function usesOfCopy(reader: Reader): TableUse[] {
  const table = reader.qualifiedName();
  reader.group();
  return table ? [{ table, access: reader.key() === 'TO' ? 'reads' : 'writes' }] : [];
}

/** The uses that a keyword begins, with `reader` just behind it. */
function usesAfter(key: string, before: string, reader: Reader): TableUse[] {
  const isClause = BEFORE_CLAUSE.test(before) || reader.key() === 'SET';
  switch (key) {
    case 'FROM':
    case 'USING':
    case 'JOIN':
      return /^(DISTINCT|ARRAY)$/.test(before) ? [] : usesAs('reads', tableList(reader));
    case 'INTO':
      reader.take('TABLE');
      return usesAs('writes', [reader.qualifiedName() ?? '']);
    case 'INSERT':
      return isClause ? [] : usesAs('writes', insertedTables(reader));
    case 'UPDATE':
      return isClause ? [] : usesOfUpdate(reader);
    case 'DELETE':
      return isClause ? [] : usesAs('writes', deletedTables(reader));
    case 'TRUNCATE':
      reader.take('TABLE');
      return usesAs('writes', tableList(reader));
    case 'ALTER':
      return reader.take('TABLE') ? usesAs('writes', [reader.qualifiedName() ?? '']) : [];
    case 'COPY':
      return before === '' ? usesOfCopy(reader) : [];
    default:
      return [];
  }
}

/** A `FROM` that names what is deleted, or the file that is copied. */
function readsNothing(tokens: Token[], at: number): boolean {
  let start = at - 1;
  if (tokens[start]?.key === ')' && tokens[start - 3]?.key === 'TOP') start -= 4;
  while (MODIFIER.test(tokens[start]?.key ?? '')) start--;
  if (tokens[start]?.key === 'DELETE') return true;
  const source = tokens[at + 1];
  return tokens[0]?.key === 'COPY' && (source?.kind === 'string' || /^(STDIN|PROGRAM)$/.test(source?.key ?? ''));
}

/** The tables that SQL text reads and writes, each once. An unknown part of the text may stand as any symbol. */
export function tableUses(text: string): TableUse[] {
  return looksLikeSql(text) ? usesOfTokens(withoutComments(tokenize(text))) : [];
}

export function usesOfTokens(tokens: Token[]): TableUse[] {
  const common = commonTableNames(tokens);
  const uses = new Map<string, TableUse>();
  const callers: string[] = [];
  tokens.forEach(({ key }, at) => {
    const before = tokens[at - 1]?.key ?? '';
    if (key === '(') callers.push(before);
    if (key === ')') callers.pop();
    if (before === '.') return;
    if (key === 'FROM' && (FROM_FUNCTION.test(callers.at(-1) ?? '') || readsNothing(tokens, at))) return;
    for (const { table, access } of usesAfter(key, before, new Reader(tokens, at + 1))) {
      const isCommon = access === 'reads' && common.has(table.toLowerCase());
      if (table && !isCommon) uses.set(`${access} ${table}`, { table, access });
    }
  });
  return [...uses.values()];
}
