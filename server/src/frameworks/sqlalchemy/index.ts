import type { Expr } from '../../model/code-facts';
import type { Access } from '../../model/schema-facts';
import {
  arrayOf,
  type Call,
  type ClassValue,
  externalMember,
  externalRoot,
  externalStep,
  instanceOf,
  is,
  itemsOf,
  objectOf as objectWith,
  plainText,
  type Tracer,
  UNKNOWN,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { decoratorCallsOf } from '../shared/functions';
import { addGap } from '../shared/gaps';
import { handedValues } from '../shared/handed-values';
import { type Ref, tableRef, type Use } from '../shared/tables/findings';
import { isMigrationScript } from '../shared/tables/migrations/paths';
import { words } from '../shared/tables/naming';
import { chainAround, chainOf, endsChain, objectOf } from '../shared/tables/reading/chains';
import { classesOf, classId, metaModelsOf } from '../shared/tables/reading/classes';
import { handedClasses } from '../shared/tables/reading/handed';
import { readLazyLoads } from '../shared/tables/reading/lazy-loads';
import { followingFactories } from '../shared/tables/reading/model-factories';
import { queryObserver } from '../shared/tables/reading/uses';
import { entriesOf, externalsOf, isOpaque } from '../shared/tables/reading/values';
import { changesByCall, linkedByConstructor, readChangedRows, readFieldsSet } from './changed-rows';
import { listenedRow, readListener } from './events';
import { SQLALCHEMY, tableCall, tableOf } from './mapping';
import { readMappedClass, readTable } from './models';
import { isRelationship, readsAlongRelationship, relatedRows } from './relationships';

const SELECTS = words('select query select_from join outerjoin join_from get get_one get_or_404');
const CHANGES = words(
  `insert update delete delete_all add add_all merge merge_all bulk_save_objects
  bulk_insert_mappings bulk_update_mappings`,
);
const SESSION_NAME = /^(db|\w*session|sess|s)$/i;
const SAVES_ROW = words('add add_all merge delete');
const ONE_ROW = words(`first one one_or_none scalar scalar_one scalar_one_or_none get get_one get_or_404 first_or_404
  one_or_404`);

const MODEL_VARIABLE = /^(?=[a-z_]+$).*(model|class|_cls|entity|table)$/;
const TAKES_STATEMENT = /^(exec|execute|scalars?|(first|one)_or_404)$/;
const RUNS_QUERY = /^(execute|exec|scalars|query)$/;

/** Stands for a session of no declared type. */
const ANY_SESSION = externalMember(externalRoot('sqlalchemy.orm', 'sqlalchemy'), 'Session');
const DECLARATIVE_BASE = externalMember(externalRoot('sqlalchemy.orm', 'sqlalchemy'), 'Base');

/** A model, its row, a list of rows, one of its columns (`User.id`), or a `Table`. */
function modelsIn(call: Call, expr: Expr | undefined): (ClassValue | string)[] {
  if (expr === undefined) return [];
  const value = call.evaluator.evaluate(expr, call.frame);
  const table = plainText(tableCall(value)?.at(0));
  if (table) return [table];
  const holder = call.evaluator.evaluate(objectOf(expr) ?? null, call.frame);
  const classes = [value, ...itemsOf(value)].flatMap(withRowsInside).flatMap(classesOf);
  return (classes.length > 0 || !is(holder, 'class') ? classes : [holder]).filter(
    (it) => tableOf(call.evaluator, it) !== undefined,
  );
}

/** `Customer(orders=[Order()])` is saved with its orders. */
function withRowsInside(row: Value): Value[] {
  const given = is(row, 'instance') ? entriesOf(row.creation?.keywords).map(([, value]) => value) : [];
  return [row, ...[...given, ...given.flatMap(itemsOf)].filter((it) => is(it, 'instance') && it.creation)];
}

function refOf(model: ClassValue | string): Ref {
  return typeof model === 'string' ? tableRef(model) : classId(model);
}

/** The library's own, since a dialect's `insert` is often imported under another. */
function nameOf({ callee, name = '' }: Call): string {
  return is(callee, 'external') && SQLALCHEMY.test(callee.package) ? (callee.name ?? name) : name;
}

function isSession(call: Call): boolean {
  if (externalsOf(call.callee).some((it) => SQLALCHEMY.test(it.package))) return true;
  const isUnknown = isOpaque(call) || externalsOf(call.callee).length > 0;
  const isOnSession = (link: Call): boolean => SESSION_NAME.test(link.receiverName ?? '');
  return isUnknown && chainOf(call).some(isOnSession);
}

/** A method of the project's that is declared to give a statement, such as the `insert` of whichever dialect is in use. */
function makesStatement({ callee, result }: Call): boolean {
  return is(callee, 'function') && externalsOf(result).some((it) => SQLALCHEMY.test(it.package));
}

/** `User` of `User.query.filter()`, and `users` of `users.insert()`. */
function chainSubject(first: Call): (ClassValue | string)[] {
  const holder = objectOf(first.facts.callee);
  if (/^(query|__table__)$/.test(first.file.lastNameOf(holder) ?? '')) return modelsIn(first, objectOf(holder));
  return tableCall(first.receiver) ? modelsIn(first, holder) : [];
}

function usesOf(call: Call, tracer: Tracer): Use[] {
  const changed = changesByCall(call);
  return changed.length > 0 ? changed : [...usesOfStatement(call, tracer), ...readsAlongRelationship(call)];
}

function usesOfStatement(call: Call, tracer: Tracer): Use[] {
  if (!endsChain(call, tracer) || (!isOpaque(call) && externalsOf(call.callee).length === 0)) return [];
  const { evaluator } = call;
  const chain = chainOf(call);
  const changes = chain.some((link) => CHANGES.has(nameOf(link)));
  const named = chain.flatMap((link, at): [ClassValue | string, Access][] => {
    const name = nameOf(link);
    const models =
      (SELECTS.has(name) || CHANGES.has(name)) && (isSession(link) || makesStatement(link))
        ? link.facts.args.flatMap((arg) => modelsIn(link, arg))
        : [];
    const isTarget = CHANGES.has(name) || (changes && name === 'query');
    const subjects = at === 0 || tableCall(link.receiver) ? chainSubject(link) : [];
    return [
      ...models.map((model): [ClassValue | string, Access] => [model, isTarget ? 'writes' : 'reads']),
      ...subjects.map((model): [ClassValue | string, Access] => [model, changes ? 'writes' : 'reads']),
    ];
  });
  const uses = named.map(([model, access]): Use => ({ ref: refOf(model), access }));
  return changes && uses.length > 0
    ? [...uses, ...call.args.flatMap((it) => linkedByConstructor(evaluator, it))]
    : uses;
}

/** Rows that a query gives, so that `session.delete(row)` and calls of a row's methods can be told. */
function resultOf(call: Call): Value | undefined {
  const name = call.name ?? '';
  // The base that it makes descends from the class that it is given.
  if (name === 'declarative_base' && is(call.argument('cls'), 'class'))
    return { kind: 'choice', options: [call.argument('cls') ?? null, DECLARATIVE_BASE] };
  // And so does `db.Model`.
  if (name === 'SQLAlchemy' && is(call.callee, 'external') && is(call.argument('model_class'), 'class')) {
    const db = externalStep(call.callee, '()', { call });
    const options = [call.argument('model_class') ?? null, externalMember(db, 'Model')];
    return { ...db, added: objectWith([['Model', { kind: 'choice', options }]]) };
  }
  if (/^(aliased|with_polymorphic)$/.test(name) && is(call.at(0), 'class')) return call.at(0);
  if (name === 'model_validate' && is(call.receiver, 'class') && is(call.callee, 'external'))
    return instanceOf(call.receiver);
  if (name === 'load' && is(call.callee, 'external')) return rowOfSchema(call);
  if (RUNS_QUERY.test(name) && isOpaque(call) && isSession(call) && rowOf(call))
    return externalStep(ANY_SESSION, `.${name}()`, { call });
  if (name === 'paginate' && isSession(call)) return pageOf(call);
  if ((!ONE_ROW.has(name) && name !== 'all') || !isSession(call)) return undefined;
  const row = rowOf(call);
  return row && name === 'all' ? arrayOf([], row) : row;
}

/** Flask-SQLAlchemy pages a query, or the statement that `db.paginate` is given. */
function pageOf(call: Call): Value | undefined {
  const statement = externalsOf(call.at(0))[0]?.call;
  const row = (statement && rowOf(statement)) ?? rowOf(call);
  return row && { ...arrayOf([], row), added: objectWith([['items', arrayOf([], row)]]) };
}

/** marshmallow-sqlalchemy's schemas load rows of their `Meta.model`. */
function rowOfSchema({ receiver, evaluator }: Call): Value | undefined {
  const [model] = classesOf(receiver).flatMap((schema) => metaModelsOf(evaluator, schema));
  return model && instanceOf(model);
}

/** One of the rows that a chain selects. */
function rowOf(call: Call): Value | undefined {
  const links = chainOf(call).flatMap((link) => {
    const statement = TAKES_STATEMENT.test(link.name ?? '') ? externalsOf(link.at(0))[0]?.call : undefined;
    return statement ? chainOf(statement) : [link];
  });
  const selecting = links.filter((link) => /^(select|query|get\w*)$/.test(link.name ?? ''));
  const several = selecting.find((link) => !link.name?.startsWith('get') && link.count > 1);
  if (several && !chainOf(call).some(({ name }) => name?.startsWith('scalar')))
    return arrayOf(several.args.map((it) => (is(it, 'class') ? instanceOf(it) : UNKNOWN)));
  const selected = selecting.map((link) => link.at(0));
  const model = [...selected, ...chainSubject(links[0] ?? call)].find((it) => is(it, 'class'));
  return model && instanceOf(model);
}

/** `session.query(model)`, where the model is looked up at run time. */
function takesUnknownModel(call: Call): boolean {
  const [given] = call.facts.args;
  if (typeof given !== 'number' || !MODEL_VARIABLE.test(call.file.lastNameOf(given) ?? '')) return false;
  return (
    /^(query|select|get|insert|update|delete)$/.test(nameOf(call)) &&
    isSession(call) &&
    modelsIn(call, given).length === 0
  );
}

const queries = queryObserver({
  usesOf,
  isQuery: takesUnknownModel,
  refsOf: (value, { evaluator }) =>
    is(value, 'class') && tableOf(evaluator, value) !== undefined ? [classId(value)] : [],
  picksColumns: (chain) =>
    chain.some(
      ({ name, facts: { args } }) =>
        /^(select|query)$/.test(name ?? '') && args.length > 0 && args.every((it) => objectOf(it) !== undefined),
    ),
  handed: (call) => [
    ...handedClasses(call, (it) => tableOf(call.evaluator, it) !== undefined),
    ...handedValues(call)
      .flatMap((it) => plainText(tableCall(it)?.at(0)) ?? [])
      .map(tableRef),
  ],
});

function savesUnknownRow(call: Call, tracer: Tracer): boolean {
  if (call.depth > 0 || !SAVES_ROW.has(call.name ?? '') || call.count !== 1 || typeof call.at(0) === 'string')
    return false;
  const whole = chainAround(call).at(-1) ?? call;
  return isSession(call) && usesOf(whole, tracer).length === 0 && !isMigrationScript(call.file);
}

export const sqlalchemy: Framework = {
  name: 'sqlalchemy',
  language: 'python',
  packages: [/sqlalchemy|sqlmodel|alchemy/i],
  resultOf,
  parameterValue: ({ evaluator, frame }, index) => listenedRow(evaluator, frame, index),
  libraryItem({ call }) {
    const row = call && isSession(call) ? rowOf(call) : undefined;
    // `execute` gives tuples, even of one.
    return call?.name === 'execute' && is(row, 'instance') ? arrayOf([row]) : row;
  },
  inheritedMember: ({ evaluator, instance, declared }, name) =>
    SQLALCHEMY.test(declared.package) && tableOf(evaluator, instance.class) !== undefined
      ? relatedRows(evaluator, instance, name)
      : undefined,
  ...queries,
  follows: followingFactories(/^Table$/, queries.follows),
  onFile(tracer) {
    readChangedRows(tracer);
    readFieldsSet(tracer);
    readLazyLoads(tracer, (row, name) => isRelationship(tracer.evaluator, row, name));
  },
  onClass(value, tracer) {
    // A migration's own models are snapshots of the past.
    if (!isMigrationScript(value.file)) readMappedClass(value, tracer);
  },
  onDecorated(listener, tracer) {
    for (const call of decoratorCallsOf(tracer, listener.file.scope(listener.scope).decorators, listener.closure))
      if (call.name === 'listens_for') readListener(tracer, call, listener);
  },
  onCall(call, tracer) {
    if (call.name === 'listen' && call.count === 3) readListener(tracer, call, call.at(2));
    if (!isMigrationScript(tracer.file)) readTable(call, tracer);
    queries.onCall(call, tracer);
    if (savesUnknownRow(call, tracer)) addGap(tracer, call, { kind: 'row' });
    else if (call.name === 'commit' && call.depth === 0 && isSession(call)) addGap(tracer, call, { kind: 'commit' });
  },
};
