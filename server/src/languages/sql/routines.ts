import type { Routine } from '../../model/schema-facts';
import { columnUsesOfTokens } from './column-uses';
import { forwardTokens } from './schema-steps';
import { usesOfTokens } from './table-uses';
import { Reader, type Token, tokenize, withoutComments } from './tokens';

const KIND = /^(VIEW|FUNCTION|PROCEDURE|TRIGGER)$/;
/** `OR REPLACE`, `MATERIALIZED`, or MySQL's `DEFINER = name` may stand before the kind. */
const MAX_MODIFIERS = 8;
const BEFORE_CALL = /^(CALL|PERFORM|FUNCTION|PROCEDURE|EXEC)$/;

/** The views, functions, procedures and triggers that SQL creates, renames or drops, in order. */
export function routinesOfTokens(all: Token[]): Routine[] {
  const tokens = forwardTokens(all);
  const starts = tokens.flatMap((_, at) => (startsRoutine(tokens, at) ? at : []));
  return starts.flatMap((start, order) => readRoutine(new Reader(tokens.slice(start, starts[order + 1]))) ?? []);
}

function startsRoutine(tokens: Token[], at: number): boolean {
  const { key } = tokens[at] as Token;
  return (
    key === 'CREATE' ||
    key === 'DROP' ||
    (key === 'ALTER' && /^(VIEW|FUNCTION|PROCEDURE)$/.test(tokens[at + 1]?.key ?? ''))
  );
}

function readRoutine(reader: Reader): Routine | undefined {
  const { line } = reader;
  const verb = reader.key();
  const isDropped = verb === 'DROP' || undefined;
  const head = reader.tokens.slice(0, MAX_MODIFIERS);
  const at = head.findIndex(({ key }) => KIND.test(key) || /^(TABLE|INDEX|;)$/.test(key));
  const kind = head[at]?.key ?? '';
  if (!KIND.test(kind)) return undefined;
  reader.at = at + 1;
  if (reader.take('IF')) reader.at += reader.key() === 'NOT' ? 2 : 1;
  const written = reader.qualifiedName()?.replace(/.*\./, '').toLowerCase();
  if (!written) return undefined;
  if (verb === 'ALTER') {
    reader.group();
    const renamedTo = reader.take('RENAME', 'TO') ? reader.name()?.toLowerCase() : undefined;
    return renamedTo === undefined
      ? undefined
      : { name: written, line, isDropped: true, renamedTo, uses: [], calls: [] };
  }
  const firedBy = kind === 'TRIGGER' ? readEvents(reader) : undefined;
  // A trigger often has its function's name, and its own only among the triggers of one table.
  const name = firedBy ? `${written} on ${firedBy.table}` : written;
  const body = isDropped ? [] : bodyOf(reader.tokens.slice(reader.at));
  const signature = reader.group();
  const variables = variablesOf(signature?.tokens ?? [], body);
  const uses = statementsOf(body).flatMap((statement) =>
    usesOfTokens(statement)
      .filter(({ table }) => !fillsVariable(statement, table))
      .map((use) => ({
        ...use,
        names: columnUsesOfTokens(statement, use.table).names.filter((it) => !variables.has(it)),
      })),
  );
  const parameters = kind === 'FUNCTION' && !isDropped ? signature?.items().flatMap(parameterIn) : undefined;
  return { name, line, isDropped, uses, calls: routinesCalled(body), firedBy, parameters };
}

function parameterIn(reader: Reader): NonNullable<Routine['parameters']> {
  if (reader.take('OUT')) return [];
  reader.takeAny('IN', 'INOUT', 'VARIADIC');
  const name = reader.name();
  const isRequired = !reader.tokens.some(({ key }) => key === 'DEFAULT' || key === '=');
  // A single word is a type.
  return name === undefined || reader.done ? [] : [{ name, isRequired }];
}

function readEvents(reader: Reader): Routine['firedBy'] {
  const events = new Set<string>();
  for (; !reader.done && !reader.take('ON') && reader.key() !== ';'; reader.at++) events.add(reader.key());
  const table = reader.qualifiedName() ?? '';
  return { table, onDelete: events.has('DELETE'), onOtherWrite: events.has('INSERT') || events.has('UPDATE') };
}

/** Quoted text, as PostgreSQL has it, or all up to the last `END` of a block, or one statement. */
function bodyOf(rest: Token[]): Token[] {
  const end = rest.findIndex(({ key }) => key === ';');
  const statement = end < 0 ? rest : rest.slice(0, end);
  const quoted = statement.find(({ kind }) => kind === 'body');
  if (quoted) return withoutComments(tokenize(quoted.text));
  const isBlock = statement.some(({ key }) => key === 'BEGIN');
  return isBlock ? rest.slice(0, rest.findLastIndex(({ key }) => key === 'END') + 1) : statement;
}

function statementsOf(body: Token[]): Token[][] {
  const statements: Token[][] = [[]];
  for (const token of body) {
    if (token.key === ';') statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements;
}

/** All the words of its parameters and declarations, since a type's name is no column's either. */
function variablesOf(parameters: Token[], body: Token[]): Set<string> {
  const declarations = body.slice(
    0,
    Math.max(
      0,
      body.findIndex(({ key }) => key === 'BEGIN'),
    ),
  );
  return new Set([...parameters, ...declarations].map(({ text }) => text));
}

/** `SELECT total INTO amount` fills a variable. */
function fillsVariable(body: Token[], name: string): boolean {
  return body.some(({ key }, at) => {
    const fills = key === 'INTO' && !/^(INSERT|MERGE|REPLACE|IGNORE)$/.test(body[at - 1]?.key ?? '');
    return fills && body[at + 1]?.text === name;
  });
}

/** The names that are called and may be a project's own: those of several words, and all that a `CALL` names. */
export function routinesCalled(tokens: Token[]): string[] {
  const names = tokens.flatMap(({ kind, text }, at) => {
    if ((kind !== 'word' && kind !== 'quoted') || tokens[at + 1]?.key !== '(') return [];
    const before = tokens[tokens[at - 1]?.key === '.' ? at - 3 : at - 1]?.key ?? '';
    return BEFORE_CALL.test(before) || (before !== 'INTO' && /_|[a-z][A-Z]/.test(text)) ? text.toLowerCase() : [];
  });
  return [...new Set(names)];
}
