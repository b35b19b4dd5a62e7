import { findingsOf } from '../../frameworks/shared/assembly-input';
import type { UseFinding } from '../../frameworks/shared/tables/findings';
import { option } from '../../frameworks/shared/values';
import { is } from '../../graph/evaluator/values';
import { isScript } from '../../languages/file-kinds';
import { type Block, readBlocks } from '../../languages/prisma/blocks';
import type { Location } from '../../model/ids';
import type { Column, Table } from '../../model/surface';
import type { Change } from '../change';
import { databaseOf } from '../database';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

const TAKES_UNIQUE = /^(findUnique(OrThrow)?|update|upsert|delete)$/;

/** What a Prisma schema gives code besides its fields: the values of its enums, and the keys that find one row. */
export function lostPrismaNames(change: Change): LostUse[] {
  if (!change.written.some((key) => key.endsWith('.prisma'))) return [];
  const [old, now] = [blocksOf(change.before), blocksOf(change.after)];
  return [
    ...lostEnumValues(change.after, old, now),
    ...lostCompoundKeys(change.after, old, now),
    ...lostUniqueFields(change),
  ];
}

function blocksOf(state: Inspector): Block[] {
  const schemas = state.index.files().filter(({ path }) => path.endsWith('.prisma'));
  return schemas.flatMap(({ key }) => readBlocks(state.read(key) ?? '').blocks);
}

function inScripts(state: Inspector, word: string, pattern: string): Location[] {
  return state.sourceLinesWith(word, new RegExp(pattern)).filter(({ path }) => isScript(path));
}

function lostEnumValues(state: Inspector, old: Block[], now: Block[]): LostUse[] {
  const valuesOf = ({ entries }: Block): string[] =>
    entries.flatMap(({ tokens: [name = ''] }) => (/^\w+$/.test(name) ? name : []));
  const enums = now.filter(({ keyword }) => keyword === 'enum');
  return enums.flatMap((block) => {
    const was = old.find(({ keyword, name }) => keyword === 'enum' && name === block.name);
    const fields = now.flatMap(({ entries }) =>
      entries.flatMap(({ tokens: [name, type] }) => (type === block.name ? (name ?? []) : [])),
    );
    return (was ? valuesOf(was).filter((it) => !valuesOf(block).includes(it)) : []).flatMap((value) => {
      const subject = `${block.name}.${value}`;
      const loss = {
        subject,
        problem: `${block.name} no longer has ${value}, which is still used.`,
        remedy: 'Restore it, or change its users.',
      };
      const isDeclaredInCode = state.index.symbolsNamed(block.name).some(({ path }) => isScript(path));
      const asMember = inScripts(state, value, String.raw`\b${block.name}\.${value}\b`);
      const asText =
        fields.length > 0
          ? inScripts(state, value, String.raw`\b(${fields.join('|')})\s*(:|[!=]==?)\s*['"]${value}['"]`)
          : [];
      return [
        ...asMember.map((at) => ({ ...loss, at, doubt: isDeclaredInCode ? 'code declares that name too' : undefined })),
        ...asText.map((at) => ({ ...loss, at, doubt: 'the text may be meant for another field of that name' })),
      ];
    });
  });
}

/** `@@unique([shelfId, place])` is `shelfId_place` in a query. */
function lostCompoundKeys(state: Inspector, old: Block[], now: Block[]): LostUse[] {
  const keysOf = (blocks: Block[]): string[] =>
    blocks.flatMap(({ entries }) =>
      entries.flatMap(({ tokens }) => {
        const fields = tokens.slice(tokens.indexOf('[') + 1, tokens.indexOf(']')).filter((it) => /^\w+$/.test(it));
        return /^@@(unique|id)$/.test(tokens[0] ?? '') && fields.length > 1 ? fields.join('_') : [];
      }),
    );
  const kept = keysOf(now);
  const isNamed = (key: string): boolean =>
    now.some(({ entries }) => entries.some(({ tokens }) => tokens.includes(`"${key}"`)));
  return [...new Set(keysOf(old))]
    .filter((key) => !kept.includes(key) && !isNamed(key))
    .flatMap((subject) =>
      inScripts(state, subject, String.raw`\b${subject}\s*:`).map((at) => ({
        subject,
        problem: `The key ${subject} is gone, but a query still names it.`,
        remedy: 'Restore it, or query by other fields.',
        at,
      })),
    );
}

function lostUniqueFields({ before, after }: Change): LostUse[] {
  const [old, now] = [databaseOf(before), databaseOf(after)];
  const isKey = (column: Column | undefined): boolean => column?.unique === true || column?.primary === true;
  const columnIn = ({ catalog }: typeof old, table: Table | undefined, field: string): Column | undefined =>
    table?.columns.find((it) => (catalog.fields.get(it) ?? it.name) === field);
  const losesKey = (table: Table): boolean =>
    old.catalog.tables.some(
      ({ id, columns }) => id === table.id && columns.filter(isKey).length > table.columns.filter(isKey).length,
    );
  const tables = now.catalog.tables.filter(losesKey);
  return (tables.length > 0 ? findingsOf<UseFinding>(now.input, 'table-use') : []).flatMap((use) => {
    const table = now.catalog.find(use.ref, use.repo, use.path).find((it) => tables.includes(it));
    const query =
      table && !use.via?.length ? after.callsAt(use).find(({ name = '' }) => TAKES_UNIQUE.test(name)) : undefined;
    const where = query && option(query.evaluator, query.at(0), 'where');
    const [field, ...others] = is(where, 'object') ? where.keys() : [];
    if (!table || field === undefined || others.length > 0 || after.isTest(use)) return [];
    const was = old.catalog.tables.find(({ id }) => id === table.id);
    const column = columnIn(now, table, field);
    if (!column || isKey(column) || !isKey(columnIn(old, was, field))) return [];
    const subject = `${table.name}.${field}`;
    return {
      subject,
      problem: `${subject} is no longer unique, but ${query?.name} still picks a row by it.`,
      remedy: 'Use another key, or findFirst.',
      at: use,
    };
  });
}
