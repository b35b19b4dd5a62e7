import {
  type Call,
  type ClassValue,
  declaredMember,
  externalBases,
  is,
  itemsOf,
  type Layer,
  plainText,
  type Tracer,
} from '../api';
import { addUnnamedTable, noteDeclaration } from '../shared/gaps';
import type { ModelFinding } from '../shared/tables/findings';
import {
  addParentTable,
  ancestry,
  classId,
  decoratorsOf,
  fieldsOf,
  layersBeyond,
  ownValue,
} from '../shared/tables/reading/classes';
import { namingCallOf } from '../shared/tables/reading/model-factories';
import { option } from '../shared/tables/reading/values';
import { fieldColumn, tableColumns, withConstraints } from './columns';
import {
  descendsFromBase,
  guessedName,
  isDeclarativeBase,
  isSqlModel,
  SQLALCHEMY,
  tableCall,
  tableOf,
} from './mapping';
import { readRelationship, registeredName } from './relationships';

/** It reads the tables from a running database. */
function isReflection({ name = '', callee }: Call): boolean {
  return /^(reflect|automap_base)$/.test(name) && is(callee, 'external') && SQLALCHEMY.test(callee.package);
}

/** `Table('name', metadata, Column(...))`. */
export function readTable(call: Call, tracer: Tracer): void {
  if (isReflection(call)) noteDeclaration(tracer, call, 'table', false);
  if (call.name !== 'Table' || !tableCall(call.result)) return;
  const table = plainText(call.at(0));
  noteDeclaration(tracer, call, 'table', table !== undefined);
  const naming = table && namingCallOf(call, tracer);
  if (!table || !naming) return;
  const place = tracer.locate(naming.file, naming.facts.line);
  const symbol = naming.facts.owner && tracer.siteOf(naming).from;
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

/** A base that gives names to its subclasses but has no key is no table itself. */
function isDeclarativeRoot(tracer: Tracer, value: ClassValue): boolean {
  const { evaluator } = tracer;
  if (isSqlModel(evaluator, value) || declaredMember(evaluator, value, '__tablename__')?.member.kind !== 'getter')
    return false;
  return !hasKey(tracer, value);
}

function hasKey(tracer: Tracer, value: ClassValue): boolean {
  const { evaluator } = tracer;
  const fields = fieldsOf(ancestry(evaluator, value), ({ kind }) => kind !== 'method');
  const columns = fields.flatMap((field) => fieldColumn(tracer, value, field, false));
  return (
    withConstraints(columns, itemsOf(ownValue(evaluator, value, '__table_args__'))).some(({ primary }) => primary) ||
    option(ownValue(evaluator, value, '__mapper_args__'), 'primary_key') !== undefined
  );
}

/** Such a class has a table, under a name that is given at run time. */
function isMappedWithoutName(tracer: Tracer, value: ClassValue): boolean {
  const { evaluator } = tracer;
  if (!descendsFromBase(evaluator, value) || isSqlModel(evaluator, value) || isDeclarativeBase(evaluator, value))
    return false;
  return ownValue(evaluator, value, '__abstract__') === undefined && hasKey(tracer, value);
}

/** A plain mixin may name a table too, and is none. */
function hasDeclarativeBase({ evaluator }: Tracer, value: ClassValue): boolean {
  const isDecorated = ({ class: { facts, closure } }: Layer): boolean =>
    decoratorsOf(evaluator, facts.decorators, closure, SQLALCHEMY).size > 0;
  return externalBases(evaluator, value).length > 0 || ancestry(evaluator, value).some(isDecorated);
}

export function readMappedClass(value: ClassValue, tracer: Tracer): void {
  const { evaluator } = tracer;
  const table = tableOf(evaluator, value);
  if (!table && isMappedWithoutName(tracer, value)) addUnnamedTable(tracer, value);
  if (!table || isDeclarativeRoot(tracer, value)) return;
  const layers = ancestry(evaluator, value);
  // What a mapped parent has, itself or from its own bases, is in the parent's table.
  const parents = layers
    .slice(1)
    .map((layer) => layer.class)
    .filter(
      (it) => tableOf(evaluator, it) !== undefined && hasDeclarativeBase(tracer, it) && !isDeclarativeRoot(tracer, it),
    );
  const fields = fieldsOf(
    layersBeyond(evaluator, layers, parents),
    ({ symbol, kind }) => symbol !== undefined && kind !== 'method',
  );
  const isPydantic = isSqlModel(evaluator, value);
  const columns = fields.flatMap((field) =>
    field.member.name.startsWith('__') ? [] : fieldColumn(tracer, value, field, isPydantic),
  );
  if (columns.length === 0 && parents.length === 0 && !ownValue(evaluator, value, '__table__')) return;
  const symbol = classId(value);
  for (const field of fields) readRelationship(tracer, value, field);
  // Without a primary key of its own, a subclass shares its parent's table whatever name it gives.
  const parent = columns.some(({ primary }) => primary) ? undefined : parents[0];
  const shared = parent && tableOf(evaluator, parent);
  if (parents[0] && !shared && columns.some(({ primary, target }) => primary && target))
    addParentTable(tracer, value, parents[0]);
  tracer.emit<ModelFinding>({
    kind: 'model',
    ...tracer.locate(value.file, value.facts.line),
    framework: isPydantic ? 'sqlmodel' : 'sqlalchemy',
    table: shared ?? table,
    isGuess: guessedName(evaluator, parent ?? value) !== undefined || undefined,
    refs: [symbol, registeredName(value.facts.name)],
    symbol,
    columns: withConstraints(columns, itemsOf(ownValue(evaluator, value, '__table_args__'))),
  });
}
