import type { Call, Tracer, Value } from '../api';
import type { ModelColumn, ModelFinding } from '../shared/tables/findings';
import { snakeCase } from '../shared/tables/naming';
import { entriesOf, option, textOption } from '../shared/tables/reading/values';
import { callNamed } from '../shared/values';

/** The entity that `new EntitySchema({ name })` describes. */
export function nameOfSchema(value: Value | undefined): string | undefined {
  return textOption(callNamed(value, 'EntitySchema')?.at(0), 'name');
}

export function readEntitySchema(call: Call, tracer: Tracer): void {
  const name = call.name === 'EntitySchema' && call.depth === 0 ? nameOfSchema(call.result) : undefined;
  if (name === undefined) return;
  const place = tracer.locate(call.file, call.facts.line);
  const options = call.at(0);
  const own = entriesOf(option(options, 'columns')).map(([field, column]): ModelColumn => {
    const given = textOption(column, 'name');
    return {
      name: given ?? field,
      field,
      ...place,
      derived: !given,
      primary: option(column, 'primary') === true || undefined,
    };
  });
  const keys = entriesOf(option(options, 'relations')).flatMap(([field, relation]): ModelColumn[] => {
    const join = option(relation, 'joinColumn');
    const given = textOption(join, 'name');
    const hasKey = textOption(relation, 'type') === 'many-to-one' || Boolean(join);
    const target = { ref: `typeorm:${textOption(relation, 'target')}` };
    return hasKey ? [{ name: given ?? `${field}Id`, field, ...place, derived: !given, target }] : [];
  });
  const columns = [...own, ...keys.filter((key) => !own.some((it) => it.name === key.name))];
  const table = textOption(options, 'tableName') ?? snakeCase(name);
  tracer.emit<ModelFinding>({
    kind: 'model',
    ...place,
    framework: 'typeorm',
    table,
    refs: [`typeorm:${name}`],
    columns,
  });
}
