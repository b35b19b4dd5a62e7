import type { ColumnTraits } from '../../model/schema-facts';
import { plainText, stepsOf, type Value } from '../api';
import { cascadesBy, externalsOf, flag, option, textOption } from '../shared/tables/reading/values';

/** `STRING` of `DataTypes.STRING(20).BINARY`. */
function dataTypeOf(value: Value | undefined): string | undefined {
  const steps = externalsOf(value).flatMap(stepsOf);
  return plainText(value) ?? steps.find(({ name }) => /^[A-Z][A-Z\d]+$/.test(name ?? ''))?.name;
}

/** An attribute of a model or of a migration: a data type, or options that hold one. */
export function readAttribute(value: Value | undefined): { field?: string; traits: ColumnTraits } {
  const references = option(value, 'references');
  const model = option(references, 'model');
  const table = plainText(model) ?? textOption(model, 'tableName');
  const primary = option(value, 'primaryKey') === true;
  const traits: ColumnTraits = { nullable: !primary && (flag(option(value, 'allowNull')) ?? true) };
  const type = dataTypeOf(option(value, 'type') ?? value);
  if (type) traits.type = type;
  if (primary) traits.primary = true;
  if (option(value, 'unique') === true) traits.unique = true;
  if (table) traits.references = { table, column: textOption(references, 'key') };
  if (table && cascadesBy(option(value, 'onDelete'))) traits.cascades = true;
  return { field: textOption(value, 'field') ?? textOption(value, 'columnName'), traits };
}
