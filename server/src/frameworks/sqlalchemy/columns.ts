import type { Location } from '../../model/ids';
import { type Call, type ClassValue, is, itemsOf, memberValue, plainText, type Tracer, type Value } from '../api';
import { annotationsOf } from '../shared/annotations';
import { type ModelColumn, tableRef } from '../shared/tables/findings';
import { objectOf } from '../shared/tables/reading/chains';
import { classId, type Field, placeOf } from '../shared/tables/reading/classes';
import { cascadesBy, externalsOf, flag, libraryName } from '../shared/tables/reading/values';
import { madeBy } from './mapping';

const NOT_A_COLUMN = /^([Rr]elationship|column_property|synonym|association_proxy|query_expression)$/;
const MAKES_COLUMN = /^(Column|mapped_column)$/;

function targetOf(written: string | undefined): ModelColumn['target'] {
  const [column, table] = written?.split('.').reverse() ?? [];
  return table ? { ref: tableRef(table), table, column } : undefined;
}

/** `ForeignKey(User.id)`. */
function attributeTarget(key: Call): ModelColumn['target'] {
  const [attribute] = key.facts.args;
  const model = key.evaluator.evaluate(objectOf(attribute) ?? null, key.frame);
  return is(model, 'class') ? { ref: classId(model), column: key.file.lastNameOf(attribute) } : undefined;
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
    cascades: cascadesBy((key ?? call)?.argument('ondelete')),
    target: (key && attributeTarget(key)) ?? targetOf(plainText(key ? key.at(0) : call?.argument('foreign_key'))),
  };
}

function isDeclaredAttribute(decorator: Value): boolean {
  return externalsOf(decorator).some(({ path }) => path.includes('declared_attr'));
}

export function fieldColumn(tracer: Tracer, owner: ClassValue, field: Field, annotationsCount: boolean): ModelColumn[] {
  const { evaluator } = tracer;
  const { member, layer } = field;
  const { name, typeText = '' } = member;
  // A property that returns another column is no column itself.
  if (member.kind === 'getter' && !tracer.evaluateAll(member.decorators, layer.frame).some(isDeclaredAttribute))
    return [];
  const value =
    member.kind === 'getter'
      ? memberValue(evaluator, owner, layer, member)
      : evaluator.evaluate(member.value ?? null, layer.frame);
  const call = madeBy(value, /^(Column|mapped_column|Field)$/);
  const isAlias = externalsOf(evaluator.evaluate(member.type ?? null, layer.frame)).some(({ path }) =>
    /\bMapped<>/.test(path),
  );
  const isMapped = (isAlias || /^["']?(\w+\.)?Mapped\[/.test(typeText)) && !madeBy(value, NOT_A_COLUMN);
  const isPydantic =
    annotationsCount &&
    typeText !== '' &&
    !/^_|^model_config$/.test(name) &&
    !typeText.includes('ClassVar') &&
    !madeBy(value, NOT_A_COLUMN);
  if (annotationsCount ? !isPydantic : !call && !isMapped) return [];
  const type = typeText.replace(/^(\w+\.)?Mapped\[(.*)\]$/, '$2');
  const nullable = type === '' || /\bNone\b|Optional\[/.test(type);
  const standard = { name, field: name, ...placeOf(tracer, field), type: type || undefined, nullable };
  const parts = madeBy(value, /^composite$/)?.args.flatMap((it) => madeBy(it, MAKES_COLUMN) ?? []);
  if (parts) return parts.map((part) => columnOf(part, { ...standard, field: undefined }));
  const template = templateOf(tracer, field);
  if (!template) return [columnOf(call, standard)];
  // The attribute's own call adds to what its annotation says.
  const given = Object.entries(columnOf(call, standard)).filter(
    ([key, it]) => call && it !== undefined && key !== 'nullable',
  );
  return [{ ...columnOf(template, standard), name, ...Object.fromEntries(given) }];
}

/** The `mapped_column(…)` of `Mapped[key]`, where `key` is an `Annotated` type. */
function templateOf({ evaluator }: Tracer, { member: { type }, layer }: Field): Call | undefined {
  const [inner] = typeof type === 'object' && type?.kind === 'instance' ? (type.args ?? []) : [];
  const annotations = annotationsOf(evaluator, inner, layer.frame);
  return annotations.map((it) => madeBy(it, MAKES_COLUMN)).find(Boolean);
}

export function tableColumns(tracer: Tracer, table: Call, place: Location): ModelColumn[] {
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

export function withConstraints(columns: ModelColumn[], constraints: Value[]): ModelColumn[] {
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
