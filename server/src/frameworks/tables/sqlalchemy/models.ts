import type { Call } from '../../../graph/evaluator/call';
import { classMember, externalBases, memberValue } from '../../../graph/evaluator/classes';
import type { Evaluator } from '../../../graph/evaluator/evaluator';
import { plainText } from '../../../graph/evaluator/text';
import { type ClassValue, is, itemsOf, type Value } from '../../../graph/evaluator/values';
import type { Tracer } from '../../../graph/linker/tracer';
import type { Location } from '../../../model/ids';
import { type ModelColumn, type ModelFinding, tableRef } from '../findings';
import { snakeCase } from '../naming';
import { objectOf, writtenName } from '../reading/chains';
import { ancestry, classId, type Field, fieldsOf, placeOf } from '../reading/classes';
import { externalsOf, flag, libraryName } from '../reading/values';

export const SQLALCHEMY = /^(sqlalchemy|sqlmodel|flask_sqlalchemy|advanced_alchemy)$/;

const NOT_A_COLUMN = /^([Rr]elationship|column_property|composite|synonym|association_proxy|query_expression)$/;

/** The call of one of these library functions that made a value; `deferred(Column())` counts as its column. */
function madeBy(value: Value | undefined, names: RegExp): Call | undefined {
  const made = externalsOf(value).find((it) => it.call);
  if (libraryName(made) === 'deferred') return madeBy(made?.call?.at(0), names);
  return names.test(libraryName(made) ?? '') ? made?.call : undefined;
}

export function tableCall(value: Value | undefined): Call | undefined {
  return externalsOf(value).some((it) => SQLALCHEMY.test(it.package)) ? madeBy(value, /^Table$/) : undefined;
}

function ownValue(evaluator: Evaluator, { facts, closure }: ClassValue, name: string): Value | undefined {
  const expr = facts.members.find((member) => member.name === name)?.value;
  return expr === undefined ? undefined : evaluator.evaluate(expr, closure);
}

function isSqlModel(evaluator: Evaluator, value: ClassValue): boolean {
  return externalBases(evaluator, value).some((base) => base.package === 'sqlmodel');
}

/** The table that a class is mapped to; a subclass without its own shares its parent's. */
export function tableOf(evaluator: Evaluator, value: ClassValue): string | undefined {
  if (!value.file.isPython || ownValue(evaluator, value, '__abstract__') === true) return undefined;
  const bases = externalBases(evaluator, value);
  const named = (): string | undefined =>
    plainText(classMember(evaluator, value, '__tablename__')) ??
    plainText(tableCall(ownValue(evaluator, value, '__table__'))?.at(0));
  if (isSqlModel(evaluator, value)) {
    const table = value.facts.keywords?.find(([key]) => key === 'table')?.[1];
    return table !== undefined && evaluator.evaluate(table, value.closure) === true
      ? (named() ?? value.facts.name.toLowerCase())
      : undefined;
  }
  if (!bases.some((base) => SQLALCHEMY.test(base.package)))
    return plainText(ownValue(evaluator, value, '__tablename__'));
  const isRoot = value.facts.extends.some((base) =>
    libraryName(evaluator.evaluate(base, value.closure))?.startsWith('DeclarativeBase'),
  );
  if (isRoot) return undefined;
  // Flask-SQLAlchemy names the table of each class that declares a primary key.
  const namesItself = bases.some((base) => base.package === 'flask_sqlalchemy' && base.parent?.name === 'Model');
  const parent = ancestry(evaluator, value)[1]?.class;
  return named() ?? (namesItself ? ((parent && tableOf(evaluator, parent)) ?? snakeCase(value.facts.name)) : undefined);
}

function targetOf(written: string | undefined): ModelColumn['target'] {
  const [column, table] = written?.split('.').reverse() ?? [];
  return table ? { ref: tableRef(table), table, column } : undefined;
}

/** `ForeignKey(User.id)`. */
function attributeTarget(key: Call): ModelColumn['target'] {
  const [attribute] = key.facts.args;
  const model = key.evaluator.evaluate(objectOf(attribute) ?? null, key.frame);
  return is(model, 'class') ? { ref: classId(model), column: writtenName(key, attribute) } : undefined;
}

/** What `Column()`, `mapped_column()` or SQLModel's `Field()` says, over what the annotation does. */
function columnOf(call: Call | undefined, standard: ModelColumn): ModelColumn {
  const inner = madeBy(call?.argument('sa_column'), /^Column$/);
  if (inner) return columnOf(inner, standard);
  const isField = call?.name === 'Field';
  const args = isField ? [] : (call?.args ?? []);
  const key = args.map((arg) => madeBy(arg, /^ForeignKey$/)).find(Boolean);
  const primary = call?.argument('primary_key') === true;
  const type = args
    .map((arg) => (is(arg, 'class') ? arg.facts.name : libraryName(arg)))
    .find((name) => name && name !== 'ForeignKey');
  return {
    ...standard,
    name: plainText(args[0]) ?? (isField ? undefined : plainText(call?.argument('name'))) ?? standard.name,
    type: type ?? standard.type,
    primary: primary || undefined,
    unique: call?.argument('unique') === true || undefined,
    nullable: !primary && (flag(call?.argument('nullable')) ?? standard.nullable),
    target: (key && attributeTarget(key)) ?? targetOf(plainText(key ? key.at(0) : call?.argument('foreign_key'))),
  };
}

function fieldColumn(tracer: Tracer, owner: ClassValue, field: Field, annotationsCount: boolean): ModelColumn[] {
  const { evaluator } = tracer;
  const { member, layer } = field;
  const { name, typeText = '' } = member;
  const value =
    member.kind === 'getter'
      ? memberValue(evaluator, owner, layer, member)
      : evaluator.evaluate(member.value ?? null, layer.frame);
  const call = madeBy(value, /^(Column|mapped_column|Field)$/);
  const isMapped = /^["']?(\w+\.)?Mapped\[/.test(typeText) && !madeBy(value, NOT_A_COLUMN);
  const isPydantic =
    annotationsCount &&
    typeText !== '' &&
    !/^_|^model_config$/.test(name) &&
    !typeText.includes('ClassVar') &&
    !madeBy(value, NOT_A_COLUMN);
  if (annotationsCount ? !isPydantic : !call && !isMapped) return [];
  const type = typeText.replace(/^(\w+\.)?Mapped\[(.*)\]$/, '$2');
  const nullable = type === '' || /\bNone\b|Optional\[/.test(type);
  return [columnOf(call, { name, ...placeOf(tracer, field), type: type || undefined, nullable })];
}

function tableColumns(tracer: Tracer, table: Call, place: Location): ModelColumn[] {
  const columns = table.args.flatMap((arg) => madeBy(arg, /^Column$/) ?? []);
  const found = columns.map((call) =>
    columnOf(call, {
      name: '',
      ...(call.file === table.file ? tracer.locate(call.file, call.facts.line) : place),
      nullable: true,
    }),
  );
  return withConstraints(
    found.filter(({ name }) => name),
    table.args,
  );
}

function withConstraints(columns: ModelColumn[], constraints: Value[]): ModelColumn[] {
  for (const constraint of constraints) {
    const primary = madeBy(constraint, /^PrimaryKeyConstraint$/)?.args ?? [];
    const foreign = madeBy(constraint, /^ForeignKeyConstraint$/);
    for (const column of columns) {
      const at = itemsOf(foreign?.at(0)).indexOf(column.name);
      if (at >= 0) column.target = targetOf(plainText(itemsOf(foreign?.at(1))[at]));
      if (primary.includes(column.name)) Object.assign(column, { primary: true, nullable: false });
    }
  }
  return columns;
}

/** `Table('name', metadata, Column(...))`. */
export function readTable(call: Call, tracer: Tracer): void {
  const table = call.name === 'Table' && tableCall(call.result) ? plainText(call.at(0)) : undefined;
  if (!table) return;
  const place = tracer.locate(call.file, call.facts.line);
  const symbol = call.facts.owner && tracer.siteOf(call).from;
  tracer.emit<ModelFinding>({
    kind: 'model',
    ...place,
    framework: 'sqlalchemy',
    table,
    refs: [],
    symbol,
    columns: tableColumns(tracer, call, place),
  });
}

export function readMappedClass(value: ClassValue, tracer: Tracer): void {
  const { evaluator } = tracer;
  const table = tableOf(evaluator, value);
  if (!table) return;
  const layers = ancestry(evaluator, value);
  // What a mapped parent has, itself or from its own bases, is in the parent's table.
  const parents = layers
    .slice(1)
    .filter(
      (layer) => tableOf(evaluator, layer.class) !== undefined && externalBases(evaluator, layer.class).length > 0,
    );
  const taken = new Set(parents.flatMap((layer) => ancestry(evaluator, layer.class)).map((layer) => layer.class.facts));
  const fields = fieldsOf(
    layers.filter((layer) => !taken.has(layer.class.facts)),
    ({ symbol, kind }) => symbol !== undefined && kind !== 'method',
  );
  const isPydantic = isSqlModel(evaluator, value);
  const columns = fields.flatMap((field) =>
    field.member.name.startsWith('__') ? [] : fieldColumn(tracer, value, field, isPydantic),
  );
  if (columns.length === 0 && parents.length === 0 && !ownValue(evaluator, value, '__table__')) return;
  const symbol = classId(value);
  tracer.emit<ModelFinding>({
    kind: 'model',
    ...tracer.locate(value.file, value.facts.line),
    framework: isPydantic ? 'sqlmodel' : 'sqlalchemy',
    table,
    refs: [symbol],
    symbol,
    columns: withConstraints(columns, itemsOf(ownValue(evaluator, value, '__table_args__'))),
  });
}
