import {
  argumentList,
  type Call,
  externalRoot,
  type ExternalValue,
  invoke,
  is,
  itemsOf,
  plainText,
  stepsOf,
  type Tracer,
  type Value,
} from '../api';
import { noteDeclaration } from '../shared/gaps';
import {
  type ModelColumn,
  type ModelFinding,
  type Ref,
  type RelationFinding,
  tableRef,
} from '../shared/tables/findings';
import { camelCase, snakeCase } from '../shared/tables/naming';
import { namingCallOf } from '../shared/tables/reading/model-factories';
import { cascadesBy, entriesOf, externalsOf, option, unwrapped } from '../shared/tables/reading/values';

const GIVES_VALUE = /^\$?(default|onUpdate|generated)/;
const DRIZZLE = 'drizzle-orm';
const MAKES_TABLE =
  /(?:^|\.)(?:\w+Table|\w+TableCreator\(\)|\w+Schema\(\)\.table|(?:snake|camel)Case\.table)(?:\.withRLS)?$/;

/** What a callback gives that is handed Drizzle's helpers, such as its column types. */
export function calledBack(
  call: Call,
  value: Value | undefined,
  first: Value = externalRoot(DRIZZLE, DRIZZLE),
): Value | undefined {
  return is(value, 'function') ? invoke(call.evaluator, value, argumentList([first]), call) : value;
}

function makesTable(callee: ExternalValue | undefined): boolean {
  return callee?.package === DRIZZLE && MAKES_TABLE.test(callee.path);
}

/** A table creator's function may add a prefix. */
function nameOf(call: Call): string | undefined {
  const given = plainText(call.at(0));
  const creator = externalsOf(call.callee)[0]?.call;
  return creator && given ? plainText(calledBack(creator, creator.at(0), given)) : given;
}

/** The name of the table that a value is, is an alias of, or is a column of. */
export function tableNameOf(value: Value | undefined): string | undefined {
  for (const step of externalsOf(value)
    .filter((it) => it.package === DRIZZLE)
    .flatMap(stepsOf)) {
    if (/^alias(edTable)?$/.test(step.call?.name ?? '')) return tableNameOf(step.call?.at(0));
    if (step.call && makesTable(step.parent)) return nameOf(step.call);
  }
  return undefined;
}

export function drizzleRefs(value: Value | undefined): Ref[] {
  const names = externalsOf(value).flatMap((it) => tableNameOf(it) ?? []);
  return [...new Set(names)].map(tableRef);
}

function targetOf(column: Value | undefined): ModelColumn['target'] {
  const [ref] = drizzleRefs(column);
  const [external] = externalsOf(column);
  const table = external?.parent?.call;
  const definition = table && external.name && option(calledBack(table, table.at(1)), external.name);
  const name = plainText(callsIn(definition)[0]?.at(0)) ?? external?.name;
  return ref ? { ref, column: name } : undefined;
}

function callsIn(value: Value | undefined): Call[] {
  return externalsOf(value)
    .slice(0, 1)
    .flatMap(stepsOf)
    .flatMap(({ call }) => call ?? [])
    .filter(({ name }) => !/^(customType|\w+Schema|enum|pgEnum)$/.test(name ?? ''));
}

function columnOf(tracer: Tracer, table: Call, key: string, value: Value): ModelColumn {
  const calls = callsIn(value);
  const [first] = calls;
  const modifier = (name: string): Call | undefined => calls.find((call) => call.name === name);
  const name = plainText(first?.at(0));
  const primary = modifier('primaryKey') !== undefined;
  const casing = /(snake|camel)Case\./.exec(externalsOf(table.callee)[0]?.path ?? '')?.[1];
  const { file, facts } = first ?? table;
  return {
    name: name || (casing === 'snake' ? snakeCase(key) : casing === 'camel' ? camelCase(key) : key),
    field: key,
    derived: !name && !casing,
    ...tracer.locate(file, facts.line),
    type: first?.name,
    primary: primary || undefined,
    nullable: !primary && !modifier('notNull'),
    hasDefault: calls.some((it) => GIVES_VALUE.test(it.name ?? '')) || undefined,
    unique: modifier('unique') ? true : undefined,
    cascades: cascadesBy(option(modifier('references')?.at(1), 'onDelete')),
    target: targetOf(unwrapped(tracer.evaluator, modifier('references')?.at(0))),
  };
}

/** `primaryKey({ columns })` and `foreignKey({ columns, foreignColumns })` in the table's third argument. */
function addConstraints(call: Call, columns: Map<string, ModelColumn>): void {
  const extra = calledBack(call, call.at(2));
  for (const constraint of [...itemsOf(extra), ...entriesOf(extra).map(([, value]) => value)]) {
    const [made] = callsIn(constraint);
    const listed = option(made?.at(0), 'columns');
    (listed ? itemsOf(listed) : (made?.args ?? [])).forEach((item, at) => {
      const column = columns.get(externalsOf(item)[0]?.name ?? '');
      if (column && made?.name === 'primaryKey') Object.assign(column, { primary: true, nullable: false });
      if (column && made?.name === 'foreignKey')
        column.target = targetOf(itemsOf(option(made.at(0), 'foreignColumns'))[at]);
    });
  }
}

export function readTable(call: Call, tracer: Tracer): void {
  if (!externalsOf(call.callee).some(makesTable)) return;
  const table = nameOf(call);
  if (call.count > 1) noteDeclaration(tracer, call, 'table', table !== undefined);
  const naming = table && namingCallOf(call, tracer);
  if (!table || !naming) return;
  const columns = new Map(
    entriesOf(calledBack(call, call.at(1))).map(([key, value]) => [key, columnOf(tracer, call, key, value)]),
  );
  addConstraints(call, columns);
  const { owner, line } = naming.facts;
  tracer.emit<ModelFinding>({
    kind: 'model',
    ...tracer.locate(naming.file, line),
    framework: 'drizzle',
    table,
    // Relational queries know a table by the name of its constant.
    refs: owner ? [`drizzle:${owner}`] : [],
    symbol: owner && tracer.siteOf(naming).from,
    columns: [...columns.values()],
    isComplete: columns.size > 0 && option(calledBack(call, call.at(1)), '') === undefined,
  });
}

/** `relations(users, ({ many }) => ({ posts: many(posts) }))`. */
export function readRelations(call: Call, tracer: Tracer): void {
  const [from] = drizzleRefs(call.at(0));
  for (const [name, relation] of from ? entriesOf(calledBack(call, call.at(1))) : []) {
    const [to] = drizzleRefs(callsIn(relation)[0]?.at(0));
    if (from && to) tracer.emit<RelationFinding>({ kind: 'model-relation', repo: call.file.repo, from, name, to });
  }
}

/** `defineRelations(schema, (r) => ({ users: { posts: r.many.posts() } }))`, where tables go by their keys in the schema. */
export function readDefinedRelations(call: Call, tracer: Tracer): void {
  const refOf = (key: string | undefined): Ref | undefined =>
    key === undefined ? undefined : drizzleRefs(call.evaluator.member(call.at(0), key))[0];
  for (const [key, relations] of entriesOf(calledBack(call, call.at(1)))) {
    for (const [name, relation] of entriesOf(relations)) {
      const [from, to] = [refOf(key), refOf(callsIn(relation)[0]?.name)];
      if (from && to) tracer.emit<RelationFinding>({ kind: 'model-relation', repo: call.file.repo, from, name, to });
    }
  }
}
