import type { CallFact, CodeFacts, Expr } from '../../../../model/code-facts';
import {
  type Call,
  type ClassValue,
  type CodeFile,
  type Frame,
  is,
  optionsOf,
  plainText,
  type Value,
} from '../../../api';
import { givenToBase } from '../../functions';
import type { Ref } from '../findings';
import { ancestry, classesOf, classId } from './classes';

const MAX_WRAPPING_OBJECTS = 3;
/** The options and the members that tell generic code which table it works on. */
const NAMES_TABLE = /table|model|entity|collection|repo|delegate/i;

/** Tells from its syntax alone that a call may query a table whose name is worked out at run time. */
export type TakesName = (call: CallFact, file: CodeFile) => boolean;

const handedTo = new WeakMap<Call, Value[]>();
const genericDeclarations = new WeakMap<CodeFacts, Map<TakesName, Set<string>>>();

/**
 * All that a function of the project is told by one call: its arguments, those of the factory that made it, and those
 * of its object's constructor, with what a subclass sets for it.
 */
export function handedValues(call: Call): Value[] {
  const { callee } = call;
  if (!is(callee, 'function')) return [];
  let values = handedTo.get(call);
  if (!values) {
    const given = [
      ...argumentsOf(call),
      ...argumentsOf(callee.boundBy),
      ...givenToFactory(callee.closure),
      ...madeWith(objectOfMethod(call), 0),
      ...givenToBase(call),
      ...setBySubclass(call),
    ].flatMap(optionsOf);
    handedTo.set(call, (values = [...given, ...given.flatMap(tableOptionsIn)]));
  }
  return values;
}

/** Models and rows that a function is handed, and a model whose inherited method it is. */
export function handedClasses(call: Call, isModel: (value: ClassValue) => boolean): Ref[] {
  const { callee } = call;
  if (!is(callee, 'function')) return [];
  const given = handedValues(call).filter((it) => is(it, 'class'));
  const { owner, parameters } = callee.file.scope(callee.scope);
  const heirs = classesOf(objectOfMethod(call)).filter(
    ({ file, facts }) => file !== callee.file || !owner.startsWith(`${facts.symbol}.`),
  );
  // With a declared type, the function's own queries are already told.
  const rows = call.args.flatMap((it, at) =>
    is(it, 'instance') && parameters[at]?.type === undefined ? it.class : [],
  );
  return [...given, ...heirs, ...rows].filter(isModel).map(classId);
}

/** Any text may be a table's name, so texts count only for a function, a class or a factory that queries by one. */
export function handedNames(call: Call, takesName: TakesName): string[] {
  const { callee } = call;
  if (!is(callee, 'function')) return [];
  const declaration = topLevelName(callee.file.scope(callee.scope).owner);
  if (!declarationsThat(takesName, callee.file).has(declaration)) return [];
  return handedValues(call).flatMap((it) => plainText(it) ?? []);
}

/** Whether an argument is worked out at run time, and might be a text. */
export function isComputed(argument: Expr | undefined): boolean {
  if (argument === undefined || typeof argument === 'string') return false;
  return typeof argument === 'number' || !/^(function|object|array|constant)$/.test(argument?.kind ?? '');
}

function declarationsThat(takesName: TakesName, file: CodeFile): Set<string> {
  const known = genericDeclarations.get(file.code) ?? new Map<TakesName, Set<string>>();
  genericDeclarations.set(file.code, known);
  let names = known.get(takesName);
  if (!names) {
    const queries = file.code.calls.filter((it) => takesName(it, file));
    known.set(takesName, (names = new Set(queries.map((it) => topLevelName(it.owner ?? file.scope(it.scope).owner)))));
  }
  return names;
}

function topLevelName(owner: string): string {
  return owner.split('.', 1)[0] ?? owner;
}

/** The receiver of `super().update()` is the base class, and its object is what counts. */
function objectOfMethod({ callee, receiver }: Call): Value | undefined {
  return is(callee, 'function') && is(callee.self, 'instance') ? callee.self : receiver;
}

function argumentsOf(call: Call | undefined): Value[] {
  const keywords = call?.keywords;
  const named = is(keywords, 'object') ? keywords.keys().map((key) => keywords.get(key) ?? null) : [];
  return [...(call?.args ?? []), ...named];
}

function givenToFactory(closure: Frame): Value[] {
  return closure.args ? argumentsOf(closure.caller) : [];
}

/** What an object's constructor was given, and in turn the objects among that: a helper around a repository. */
function madeWith(object: Value | undefined, depth: number): Value[] {
  const given = is(object, 'instance') && depth < MAX_WRAPPING_OBJECTS ? argumentsOf(object.creation) : [];
  return [...given, ...given.flatMap((it) => madeWith(it, depth + 1))];
}

/** Getters and static members, for an inherited method. */
function setBySubclass(call: Call): Value[] {
  const { callee, evaluator } = call;
  const object = objectOfMethod(call);
  const [own] = classesOf(object);
  if (!own || !is(callee, 'function')) return [];
  const { owner } = callee.file.scope(callee.scope);
  if (own.file === callee.file && owner.startsWith(`${own.facts.symbol}.`)) return [];
  return ancestry(evaluator, own)
    .flatMap((layer) => layer.class.facts.members)
    .filter(
      ({ kind, name, static: isStatic }) =>
        (kind === 'getter' || (kind === 'field' && (isStatic || object === own))) && NAMES_TABLE.test(name),
    )
    .map(({ name, static: isStatic }) => evaluator.member(isStatic ? own : object, name));
}

function tableOptionsIn(value: Value): Value[] {
  if (!is(value, 'object')) return [];
  return value.keys().flatMap((key) => (NAMES_TABLE.test(key) ? optionsOf(value.get(key) ?? null) : []));
}
