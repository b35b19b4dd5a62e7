import type { ColumnTraits, SchemaChange } from '../../model/schema-facts';
import { Reader, type Token } from './tokens';

const AFTER_TYPE =
  /^(NOT|NULL|PRIMARY|UNIQUE|REFERENCES|DEFAULT|CONSTRAINT|CHECK|COLLATE|GENERATED|AUTO_?INCREMENT|IDENTITY|COMMENT|AS|ON|AFTER|FIRST|USING|CODEC|MATERIALIZED|ALIAS|TTL|CHARSET)$/;

function typeText(tokens: Token[]): string {
  // An enum's values are data, which the index does not keep.
  if (tokens.some(({ kind }) => kind === 'string')) return tokens[0]?.text ?? '';
  const spaced = (token: Token, at: number): boolean =>
    token.kind !== 'symbol' && at > 0 && !['(', '[', '.', ','].includes(tokens[at - 1]?.key ?? '');
  return tokens.map((token, at) => (spaced(token, at) ? ` ${token.text}` : token.text)).join('');
}

export function readType(reader: Reader): string | undefined {
  const start = reader.at;
  const endsType = (): boolean =>
    AFTER_TYPE.test(reader.key()) || `${reader.key()} ${reader.key(1)}` === 'CHARACTER SET';
  while (!reader.done && !endsType()) reader.skip();
  return typeText(reader.tokens.slice(start, reader.at)) || undefined;
}

/** What follows a column's name in its definition. */
export function readTraits(reader: Reader): ColumnTraits {
  const type = readType(reader);
  const traits: ColumnTraits = type ? { type, nullable: true } : { nullable: true };
  while (!reader.done) {
    if (reader.take('NOT', 'NULL')) traits.nullable = false;
    else if (reader.take('PRIMARY', 'KEY')) Object.assign(traits, { primary: true, nullable: false });
    else if (reader.take('DEFAULT')) traits.hasDefault = true;
    else if (reader.take('UNIQUE')) traits.unique = true;
    else if (reader.take('REFERENCES')) traits.references = readReferences(reader)(0);
    else if (reader.take('ON', 'DELETE', 'CASCADE')) traits.cascades = true;
    else reader.skip();
  }
  return traits;
}

/** What follows a foreign key's target. */
function readActions(reader: Reader): Pick<ColumnTraits, 'cascades'> {
  for (; !reader.done; reader.skip()) if (reader.take('ON', 'DELETE', 'CASCADE')) return { cascades: true };
  return {};
}

function readReferences(reader: Reader): (position: number) => ColumnTraits['references'] {
  const table = reader.qualifiedName();
  const columns = reader.names();
  return (position) => {
    const column = columns[position];
    return table === undefined ? undefined : column ? { table, column } : { table };
  };
}

/** `key`, `index` and the like are also fine names for a column; a type then follows, not a list of columns. */
function isIndex(reader: Reader): boolean {
  const key = reader.key();
  if (key === 'CHECK') return reader.key(1) === '(';
  if (key === 'EXCLUDE') return ['USING', '('].includes(reader.key(1));
  if (key === 'PERIOD') return reader.key(1) === 'FOR';
  if (key === 'FULLTEXT' || key === 'SPATIAL') return true;
  if (key !== 'KEY' && key !== 'INDEX' && key !== 'PROJECTION') return false;
  if (['(', 'IF'].includes(reader.key(1)) || reader.key(2) === 'USING') return true;
  if (reader.tokens.some((token) => token.key === 'GRANULARITY')) return true;
  const first = reader.tokens[reader.at + 3];
  return reader.key(2) === '(' && first?.kind !== 'string' && !/^(\d|MAX$)/.test(first?.key ?? '');
}

/** A table's constraint or index, as changes to its columns; undefined when a column's definition comes next. */
function readConstraint(reader: Reader): SchemaChange[] | undefined {
  const named = reader.take('CONSTRAINT');
  const constraint = named && !/^(PRIMARY|UNIQUE|FOREIGN|CHECK)$/.test(reader.key()) ? reader.name() : undefined;
  const columns = (): string[] => {
    while (!reader.done && reader.key() !== '(') reader.at++;
    return reader.names();
  };
  const alter = (column: string, traits: ColumnTraits): SchemaChange => ({
    op: 'alter-column',
    column,
    traits,
    ...(constraint ? { constraint } : {}),
  });
  if (reader.take('PRIMARY', 'KEY')) return columns().map((name) => alter(name, { primary: true, nullable: false }));
  if (reader.take('UNIQUE')) {
    const names = columns();
    return names.length === 1 ? names.map((name) => alter(name, { unique: true })) : [];
  }
  if (reader.take('FOREIGN', 'KEY')) {
    const names = columns();
    if (!reader.take('REFERENCES')) return [];
    const target = readReferences(reader);
    const actions = readActions(reader);
    return names.map((name, position) => alter(name, { references: target(position), ...actions }));
  }
  return named || isIndex(reader) ? [] : undefined;
}

/** One item of `CREATE TABLE (...)` or of `ADD`. */
export function readDefinition(reader: Reader): SchemaChange[] {
  const constraint = readConstraint(reader);
  if (constraint) return constraint;
  const column = reader.qualifiedName();
  return column === undefined ? [] : [{ op: 'add-column', column, traits: readTraits(reader) }];
}

/** The names that a `SELECT` gives its results, and the table whose every column it takes with `*`. */
export function readSelectList(reader: Reader): { columns: string[]; like?: string } {
  const start = reader.at;
  while (!reader.done && reader.key() !== 'FROM') reader.skip();
  const last = new Reader(reader.tokens.slice(start, reader.at)).items().flatMap(({ tokens }) => tokens.at(-1) ?? []);
  const columns = last.filter(({ kind }) => kind === 'word' || kind === 'quoted').map(({ text }) => text);
  const takesAll = last.some(({ key }) => key === '*') && reader.take('FROM');
  return { columns, like: takesAll ? reader.qualifiedName() : undefined };
}
