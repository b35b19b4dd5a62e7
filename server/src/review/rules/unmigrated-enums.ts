import { listedTexts } from '../../frameworks/shared/shapes/field-values';
import { isMigration } from '../../frameworks/shared/tables/migrations/paths';
import { plainText } from '../../graph/evaluator/text';
import { readBlocks } from '../../languages/prisma/blocks';
import { type FileKey, locationOf } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { escapePattern } from '../../text/patterns';
import type { Rule } from '../change';
import type { Inspector } from '../inspector';
import { findingAt } from './missing-migration';

interface EnumValue {
  type: string;
  /** As the database has it. */
  value: string;
  line: number;
}

/** A database refuses a value that its own enum lacks. */
export const unmigratedEnums: Rule = (change) => {
  const { before, after } = change;
  const isMigrated = ({ value }: EnumValue): boolean => {
    const quoted = new RegExp(`'${escapePattern(value)}'`);
    return after
      .filesWith(value)
      .some(({ key, path }) => (isMigration(path) || path.endsWith('.sql')) && quoted.test(after.read(key) ?? ''));
  };
  const schemas = change.written.filter((key) => key.endsWith('.prisma') || after.read(key)?.includes('pgEnum'));
  return schemas.flatMap((key) => {
    const old = enumValuesIn(before, change.fileBefore(key));
    return enumValuesIn(after, key).flatMap((added): ReviewFinding[] => {
      const siblings = old.filter(({ type }) => type === added.type);
      // SQLite's migrations, and a schema that is only pushed, spell none of them.
      if (siblings.some(({ value }) => value === added.value) || !siblings.some(isMigrated) || isMigrated(added))
        return [];
      const subject = `${added.type}.${added.value}`;
      const message = `The schema has ${subject}, but the migrations do not make it.`;
      return [findingAt(locationOf(key, added.line), subject, message)];
    });
  });
};

function enumValuesIn(state: Inspector, schema: FileKey): EnumValue[] {
  return schema.endsWith('.prisma') ? inPrisma(state, schema) : inDrizzle(state, schema);
}

function inDrizzle(state: Inspector, schema: FileKey): EnumValue[] {
  const calls = state.linesMatching(schema, /\bpgEnum\(/).flatMap((at) => state.callsAt(at));
  return calls.flatMap((call) => {
    const type = call.name === 'pgEnum' ? plainText(call.at(0)) : undefined;
    return type === undefined
      ? []
      : (listedTexts(call.at(1)) ?? []).map((value) => ({ type, value, line: call.facts.line }));
  });
}

function inPrisma(state: Inspector, schema: FileKey): EnumValue[] {
  const enums = readBlocks(state.read(schema) ?? '').blocks.filter(({ keyword }) => keyword === 'enum');
  return enums.flatMap(({ name: type, entries }) =>
    entries.flatMap(({ line, tokens }) => {
      const [name = ''] = tokens;
      const mapped = tokens.find((it) => it.startsWith('"'))?.slice(1, -1);
      return name.startsWith('@') ? [] : { type, value: mapped ?? name, line };
    }),
  );
}
