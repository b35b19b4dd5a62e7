import type { SchemaChange, SchemaStep } from '../../model/schema-facts';
import { readAction } from './alter-table';
import { readDefinition, readSelectList } from './definitions';
import { Reader, tokenize, withoutComments, type Token } from './tokens';

/** How dbmate, goose, sql-migrate, node-pg-migrate, Play, MyBatis and node-sqlite mark the halves of one file. */
const SECTION =
  /^(?:--|#)[-\s]*(?:migrate:|\+goose\s+|\+migrate\s+|!|\/\/\s*@)(up|down|undo)s?\b|^--[-\s]*(up|down)(?:\s+migration)?[-\s]*$/i;
const STATEMENT_VERB = /^(CREATE|ALTER|DROP|RENAME|EXCHANGE)$/;

/** Without the comments, and the section that undoes a migration. */
export function forwardTokens(tokens: Token[]): Token[] {
  let forward = true;
  return tokens.filter(({ kind, text }) => {
    if (kind !== 'comment') return forward;
    const section = SECTION.exec(text);
    if (section) forward = (section[1] ?? section[2])?.toLowerCase() === 'up';
    return false;
  });
}

function stepsOf(table: string, items: Reader[], read: (item: Reader) => SchemaChange[]): SchemaStep[] {
  return items.flatMap((item) => {
    const { line } = item;
    return read(item).map((change) => ({ ...change, table, line }));
  });
}

function skipCluster(reader: Reader): void {
  if (reader.take('ON', 'CLUSTER')) reader.at++;
}

function createTable(reader: Reader, line: number): SchemaStep[] {
  const ifMissing = reader.take('IF', 'NOT', 'EXISTS');
  const table = reader.qualifiedName();
  skipCluster(reader);
  // A partition is queried through its parent.
  if (!table || reader.take('PARTITION', 'OF')) return [];
  const like: (string | undefined)[] = [];
  if (reader.take('USING')) reader.at++;
  const columns = stepsOf(table, reader.group()?.items() ?? [], (item) => {
    if (!item.take('LIKE')) return item.key(1) === '=' ? [] : readDefinition(item);
    like.push(item.qualifiedName());
    return [];
  });
  if (reader.take('INHERITS')) like.push(...(reader.group()?.items() ?? []).map((item) => item.qualifiedName()));
  while (columns.length === 0 && !reader.done) {
    if (reader.take('SELECT')) {
      const selected = readSelectList(reader);
      like.push(selected.like);
      for (const column of selected.columns) columns.push({ op: 'add-column', table, line, column, traits: {} });
      break;
    }
    if (reader.take('AS', 'TABLE')) like.push(reader.qualifiedName());
    else if (reader.takeAny('LIKE', 'AS') && !/^(SELECT|WITH)$/.test(reader.key())) like.push(reader.qualifiedName());
    else if (reader.key() !== 'SELECT') reader.at++;
  }
  const sources = like.filter((name) => name !== undefined);
  const create: SchemaStep = { op: 'create', table, line };
  if (ifMissing) create.ifMissing = true;
  if (sources.length > 0) create.like = sources;
  // A constraint may stand before the column that it names.
  const added = columns.filter(({ op }) => op === 'add-column');
  return [create, ...added, ...columns.filter(({ op }) => op !== 'add-column')];
}

function uniqueIndex(reader: Reader, line: number): SchemaStep[] {
  while (!reader.done && !reader.take('ON')) reader.at++;
  reader.take('ONLY');
  const table = reader.qualifiedName();
  if (reader.take('USING')) reader.at++;
  const [only, ...others] = reader.group()?.items() ?? [];
  const column = only?.name();
  if (!table || !column || others.length > 0 || reader.key() === 'WHERE') return [];
  return [{ op: 'alter-column', table, line, column, traits: { unique: true } }];
}

function alterTable(reader: Reader): SchemaStep[] {
  reader.take('IF', 'EXISTS');
  reader.take('ONLY');
  const table = reader.qualifiedName();
  skipCluster(reader);
  return table ? stepsOf(table, reader.items(), readAction) : [];
}

function eachTable(reader: Reader, change: (item: Reader) => SchemaChange | undefined): SchemaStep[] {
  reader.take('IF', 'EXISTS');
  return reader.items().flatMap((item) => {
    const { line } = item;
    const table = item.qualifiedName();
    const step = change(item);
    return table && step ? [{ ...step, table, line }] : [];
  });
}

function readStatement(reader: Reader): SchemaStep[] {
  const { line } = reader;
  if (reader.take('ALTER', 'TABLE')) return alterTable(reader);
  if (reader.take('DROP', 'TABLE')) return eachTable(reader, () => ({ op: 'drop' }));
  if (reader.take('RENAME', 'TABLE') || reader.take('EXCHANGE', 'TABLES')) {
    return eachTable(reader, (item) => {
      const swaps = item.take('AND');
      const other = swaps || item.take('TO') ? item.qualifiedName() : undefined;
      return other === undefined ? undefined : swaps ? { op: 'swap', other } : { op: 'rename', to: other };
    });
  }
  if (!reader.take('CREATE')) return [];
  if (reader.take('UNIQUE', 'INDEX')) return uniqueIndex(reader, line);
  reader.take('OR', 'REPLACE');
  reader.takeAny('UNLOGGED', 'VIRTUAL', 'FOREIGN', 'EXTERNAL');
  return reader.take('TABLE') ? createTable(reader, line) : [];
}

/** A statement ends at a semicolon or, since some dialects need none, where the next one about a table begins. */
function statementEnd(tokens: Token[], start: number): number {
  const beginsAnother = (at: number): boolean =>
    STATEMENT_VERB.test(tokens[at]?.key ?? '') && (tokens[at + 1]?.key === 'TABLE' || tokens[at]?.key === 'CREATE');
  let end = start + 1;
  while (end < tokens.length && tokens[end]?.key !== ';' && !beginsAnother(end)) end++;
  return end;
}

export function stepsOfTokens(all: Token[]): SchemaStep[] {
  const tokens = forwardTokens(all);
  const steps: SchemaStep[][] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    const before = tokens[at - 1]?.key;
    // A `DO` block runs at once, unlike a function's body.
    if (token?.kind === 'body' && (before === 'DO' || tokens[at - 3]?.key === 'DO')) {
      steps.push(stepsOfTokens(withoutComments(tokenize(token.text, token.line))));
    } else if (token?.kind === 'string' && /^(EXECUTE|EXEC)$/.test(before ?? '') && tokens[at + 1]?.key === ';') {
      steps.push(stepsOfTokens(tokenize(token.text.replaceAll("''", "'"), token.line)));
    } else if (STATEMENT_VERB.test(token?.key ?? '') && before !== 'SHOW' && before !== 'GRANT') {
      const end = statementEnd(tokens, at);
      steps.push(readStatement(new Reader(tokens.slice(at, end))));
      at = end - 1;
    }
  }
  return steps.flat();
}

/** The changes that SQL text makes to tables, in order. Statements that it does not know are passed over. */
export function schemaSteps(text: string): SchemaStep[] {
  return stepsOfTokens(tokenize(text));
}
