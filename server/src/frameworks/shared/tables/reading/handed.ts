import type { CallFact, CodeFacts, Expr } from '../../../../model/code-facts';
import { type Call, type ClassValue, type CodeFile, is, plainText } from '../../../api';
import { isInheritedBy } from '../../functions';
import { handedValues, objectOfMethod } from '../../handed-values';
import type { Ref } from '../findings';
import { classesOf, classId } from './classes';

/** Tells from its syntax alone that a call may query a table whose name is worked out at run time. */
export type TakesName = (call: CallFact, file: CodeFile) => boolean;

const genericDeclarations = new WeakMap<CodeFacts, Map<TakesName, Set<string>>>();

/** Models and rows that a function is handed, and a model whose inherited method it is. */
export function handedClasses(call: Call, isModel: (value: ClassValue) => boolean): Ref[] {
  const { callee } = call;
  if (!is(callee, 'function')) return [];
  const given = handedValues(call).filter((it) => is(it, 'class'));
  const { parameters } = callee.file.scope(callee.scope);
  const heirs = classesOf(objectOfMethod(call)).filter((it) => isInheritedBy(it, callee));
  // With a declared type, the function's own queries are already told.
  const rows = call.args.flatMap((it, at) =>
    is(it, 'instance') && parameters[at]?.type === undefined ? it.class : [],
  );
  // `or_404(Order.by_id, id)`
  const ofMethods = call.args.flatMap((it) =>
    is(it, 'function') && is(it.self, 'class') && isInheritedBy(it.self, it) ? it.self : [],
  );
  return [...given, ...heirs, ...rows, ...ofMethods].filter(isModel).map(classId);
}

/** Any text may be a table's name, so texts count only for a function, a class or a factory that queries by one. */
export function handedNames(call: Call, takesName: TakesName): string[] {
  const { callee } = call;
  if (!is(callee, 'function')) return [];
  const declaration = topLevelName(callee.file.scope(callee.scope).owner);
  if (!declarationsThat(takesName, callee.file).has(declaration)) return [];
  return handedValues(call).flatMap((it) => plainText(it) ?? []);
}

/** For the calls of these names, whose first argument is the name. */
export function computedNameOf(...methods: RegExp[]): TakesName {
  return ({ callee, args }, file) =>
    isComputed(args[0]) && methods.some((it) => it.test(file.lastNameOf(callee) ?? ''));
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
