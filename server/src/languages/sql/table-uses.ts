import type { Access, TableUse } from '../../model/schema-facts';
import { Reader, tokenize, withoutComments, type Token } from './tokens';

const STATEMENT =
  /\bselect\b[^]*\bfrom\b|\b(?:insert|replace|merge)\b[\w\s]{0,20}\binto\b|\bupdate\b[^]*\bset\b|\bdelete\b[^]*\bfrom\b|^\s*(?:truncate|copy|alter\s+table)\b/i;
/** Functions whose arguments hold a `FROM` that names no table. */
const FROM_FUNCTION = /^(EXTRACT|SUBSTRING|TRIM|OVERLAY|POSITION)$/;
const AFTER_TABLE =
  /^(WHERE|JOIN|INNER|LEFT|RIGHT|FULL|CROSS|NATURAL|ON|USING|GROUP|ORDER|LIMIT|HAVING|UNION|EXCEPT|INTERSECT|SET|RETURNING|WINDOW|FOR|ARRAY|PREWHERE|SELECT|FROM)$/;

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

/** `a x, b AS y`: subqueries are passed over here, since the scan comes to them by itself. */
function tableList(reader: Reader): string[] {
  const tables: string[] = [];
  do {
    reader.takeAny('ONLY', 'LATERAL');
    const name = reader.group() ? undefined : reader.qualifiedName();
    if (name && !reader.group()) tables.push(name);
    reader.take('AS');
    if (!AFTER_TABLE.test(reader.key())) reader.name();
  } while (reader.take(','));
  return tables;
}

function written(reader: Reader, key: string, before: string): string[] {
  if (key === 'INTO' || (key === 'COPY' && before === '')) {
    reader.take('TABLE');
    return [reader.qualifiedName() ?? ''];
  }
  if (key === 'TRUNCATE') {
    reader.take('TABLE');
    return tableList(reader);
  }
  if (key === 'ALTER' && reader.take('TABLE')) return [reader.qualifiedName() ?? ''];
  if (key !== 'UPDATE' || /^(FOR|DO|KEY|ON|THEN)$/.test(before)) return [];
  if (reader.take('OR')) reader.at++;
  reader.takeAny('IGNORE', 'LOW_PRIORITY');
  return tableList(reader);
}

/** The tables that SQL text reads and writes, each once. An unknown part of the text may stand as any symbol. */
export function tableUses(text: string): TableUse[] {
  return looksLikeSql(text) ? usesOfTokens(withoutComments(tokenize(text))) : [];
}

export function usesOfTokens(tokens: Token[]): TableUse[] {
  const common = commonTableNames(tokens);
  const uses = new Map<string, TableUse>();
  const note = (tables: string[], access: Access): void => {
    for (const table of tables) {
      const isCommon = access === 'reads' && common.has(table.toLowerCase());
      if (table && !isCommon) uses.set(`${access} ${table}`, { table, access });
    }
  };
  const callers: string[] = [];
  tokens.forEach(({ key }, at) => {
    const before = tokens[at - 1]?.key ?? '';
    const reader = new Reader(tokens, at + 1);
    if (key === '(') callers.push(before);
    else if (key === ')') callers.pop();
    else if (before === '.') return;
    else if (key === 'FROM' && before === 'DELETE') note(tableList(reader), 'writes');
    else if (key === 'FROM' && (before === 'DISTINCT' || FROM_FUNCTION.test(callers.at(-1) ?? ''))) return;
    else if (key === 'FROM' || key === 'USING' || (key === 'JOIN' && before !== 'ARRAY')) {
      const deletesAlias = key === 'FROM' && tokens[at - 2]?.key === 'DELETE';
      note(tableList(reader), deletesAlias ? 'writes' : 'reads');
    } else note(written(reader, key, before), 'writes');
  });
  return [...uses.values()];
}
