import type { ColumnTraits, SchemaChange } from '../../model/schema-facts';
import { readDefinition, readTraits, readType } from './definitions';
import type { Reader } from './tokens';

const NOT_A_COLUMN = /^(INDEX|KEY|PRIMARY|CHECK|PARTITION|PROJECTION|TTL|ORDER|SETTING|QUERY|COMMENT|SAMPLE)$/;

/** The column that an action names; undefined when it is about something else, such as an index. */
function columnOf(reader: Reader): string | undefined {
  if (!reader.take('COLUMN') && NOT_A_COLUMN.test(reader.key()) && reader.tokens.length > reader.at + 1)
    return undefined;
  reader.take('IF', 'EXISTS');
  return reader.qualifiedName();
}

function add(reader: Reader): SchemaChange[] {
  if (reader.key() === 'PARTITION') return [];
  const isColumn = reader.take('COLUMN');
  reader.take('IF', 'NOT', 'EXISTS');
  const several = reader.group();
  if (several) return several.items().flatMap(readDefinition);
  if (!isColumn) return readDefinition(reader);
  const column = reader.qualifiedName();
  return column ? [{ op: 'add-column', column, traits: readTraits(reader) }] : [];
}

function drop(reader: Reader): SchemaChange[] {
  if (reader.take('CONSTRAINT') || reader.take('FOREIGN', 'KEY')) {
    reader.take('IF', 'EXISTS');
    const constraint = reader.name();
    return constraint ? [{ op: 'drop-constraint', constraint }] : [];
  }
  const column = columnOf(reader);
  return column ? [{ op: 'drop-column', column }] : [];
}

function rename(reader: Reader): SchemaChange[] {
  if (reader.key() === 'CONSTRAINT') return [];
  const toTable = reader.takeAny('TO', 'AS');
  const name = toTable ? reader.qualifiedName() : columnOf(reader);
  if (!name) return [];
  const to = !toTable && reader.take('TO') ? reader.qualifiedName() : undefined;
  return [to ? { op: 'rename-column', column: name, to } : { op: 'rename', to: name }];
}

function alteredTraits(reader: Reader): ColumnTraits | undefined {
  if (reader.take('SET', 'NOT', 'NULL')) return { nullable: false };
  if (reader.take('DROP', 'NOT', 'NULL')) return { nullable: true };
  if (reader.take('SET', 'DEFAULT')) return { hasDefault: true };
  if (reader.take('DROP', 'DEFAULT')) return { hasDefault: false };
  if (reader.take('TYPE') || reader.take('SET', 'DATA', 'TYPE')) return { type: readType(reader) };
  return /^(SET|DROP|ADD|RESET|RESTART)$/.test(reader.key()) ? undefined : readTraits(reader);
}

/** One of the comma-separated actions of `ALTER TABLE`. */
export function readAction(reader: Reader): SchemaChange[] {
  if (!reader.take('WITH', 'CHECK')) reader.take('WITH', 'NOCHECK');
  if (reader.take('ADD')) return add(reader);
  if (reader.take('DROP')) return drop(reader);
  if (reader.take('RENAME')) return rename(reader);
  const verb = reader.key();
  if (!reader.takeAny('ALTER', 'MODIFY', 'CHANGE') || reader.key() === 'CONSTRAINT') return [];
  const column = columnOf(reader);
  if (!column) return [];
  if (verb === 'CHANGE') {
    const to = reader.name() ?? column;
    return [
      { op: 'rename-column', column, to },
      { op: 'alter-column', column: to, traits: readTraits(reader) },
    ];
  }
  const traits = verb === 'ALTER' ? alteredTraits(reader) : readTraits(reader);
  return traits ? [{ op: 'alter-column', column, traits }] : [];
}
