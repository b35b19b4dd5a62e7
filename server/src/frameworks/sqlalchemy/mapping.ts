import {
  type Call,
  classMember,
  type ClassValue,
  declaredMember,
  type Evaluator,
  externalBases,
  fillHoles,
  is,
  type Layer,
  plainText,
  type Value,
} from '../api';
import { snakeCase } from '../shared/tables/naming';
import { ancestry, decoratorsOf, ownValue } from '../shared/tables/reading/classes';
import { externalsOf, libraryName } from '../shared/tables/reading/values';

export const SQLALCHEMY = /^(sqlalchemy|sqlmodel|flask_sqlalchemy|advanced_alchemy)$/;

/** The call of one of these library functions that made a value; `deferred(Column())` counts as its column. */
export function madeBy(value: Value | undefined, names: RegExp): Call | undefined {
  // A subclass of `Column` is one.
  if (is(value, 'instance') && value.creation) {
    const bases = externalBases(value.creation.evaluator, value);
    const extendsOne = bases.some((it) => SQLALCHEMY.test(it.package) && names.test(libraryName(it) ?? ''));
    return extendsOne ? value.creation : undefined;
  }
  const made = externalsOf(value).find((it) => it.call);
  const isWrapper = /^(deferred|column_property)$/.test(libraryName(made) ?? '');
  if (isWrapper && madeBy(made?.call?.at(0), /^(Column|mapped_column)$/)) return madeBy(made?.call?.at(0), names);
  return names.test(libraryName(made) ?? '') ? made?.call : undefined;
}

export function tableCall(value: Value | undefined): Call | undefined {
  return externalsOf(value).some((it) => SQLALCHEMY.test(it.package)) ? madeBy(value, /^Table$/) : undefined;
}

export function isSqlModel(evaluator: Evaluator, value: ClassValue): boolean {
  return externalBases(evaluator, value).some((base) => base.package === 'sqlmodel');
}

/** A `__tablename__` method whose result we cannot work out nearly always puts the class's name in snake case. */
export function guessedName(evaluator: Evaluator, value: ClassValue): string | undefined {
  const name = classMember(evaluator, value, '__tablename__');
  if (plainText(name) !== undefined || declaredMember(evaluator, value, '__tablename__')?.member.kind !== 'getter')
    return undefined;
  return typeof name === 'string' ? fillHoles(name, () => snakeCase(value.facts.name)) : snakeCase(value.facts.name);
}

/** From one of the library's bases, or from a class that `@as_declarative` made one. */
export function descendsFromBase(evaluator: Evaluator, value: ClassValue): boolean {
  const isMadeBase = ({ class: { facts, closure } }: Layer): boolean =>
    [...decoratorsOf(evaluator, facts.decorators, closure, SQLALCHEMY).keys()].some((it) =>
      it.startsWith('as_declarative'),
    );
  return (
    externalBases(evaluator, value).some((base) => SQLALCHEMY.test(base.package)) ||
    (value.facts.extends.length > 0 && ancestry(evaluator, value).slice(1).some(isMadeBase))
  );
}

export function isDeclarativeBase(evaluator: Evaluator, { facts, closure }: ClassValue): boolean {
  return facts.extends.some((base) => libraryName(evaluator.evaluate(base, closure))?.startsWith('DeclarativeBase'));
}

/** The table that a class is mapped to; a subclass without its own shares its parent's. */
export function tableOf(evaluator: Evaluator, value: ClassValue): string | undefined {
  if (ownValue(evaluator, value, '__abstract__') === true) return undefined;
  const bases = externalBases(evaluator, value);
  const named = (): string | undefined =>
    plainText(classMember(evaluator, value, '__tablename__')) ??
    plainText(tableCall(ownValue(evaluator, value, '__table__'))?.at(0)) ??
    guessedName(evaluator, value);
  if (isSqlModel(evaluator, value)) {
    const table = value.facts.keywords?.find(([key]) => key === 'table')?.[1];
    return table !== undefined && evaluator.evaluate(table, value.closure) === true
      ? (named() ?? value.facts.name.toLowerCase())
      : undefined;
  }
  if (!descendsFromBase(evaluator, value)) return plainText(ownValue(evaluator, value, '__tablename__'));
  if (isDeclarativeBase(evaluator, value)) return undefined;
  // Flask-SQLAlchemy names the table of each class that declares a primary key.
  const namesItself = bases.some((base) => base.package === 'flask_sqlalchemy' && /[)>]\.Model\b/.test(base.path));
  const parent = ancestry(evaluator, value)[1]?.class;
  return named() ?? (namesItself ? ((parent && tableOf(evaluator, parent)) ?? snakeCase(value.facts.name)) : undefined);
}
