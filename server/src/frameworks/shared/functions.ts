import type { Expr } from '../../model/code-facts';
import { MODULE_SYMBOL, type NodeId, splitSymbolId } from '../../model/ids';
import {
  type Call,
  type ClassValue,
  type CodeFile,
  enter,
  type Frame,
  type FunctionValue,
  is,
  layersOf,
  moduleNamed,
  type Tracer,
  truthOf,
  type Value,
} from '../api';

/** The function that a symbol is, with only its declared types known. */
export function functionOf({ evaluator }: Tracer, id: NodeId | undefined): FunctionValue | undefined {
  const { key, qualifiedName = '' } = (id && splitSymbolId(id)) || {};
  const file = evaluator.codebase.file(key);
  const scope = file?.code.scopes.findIndex(({ named, owner }) => named && owner === qualifiedName) ?? -1;
  if (!file || scope <= 0) return undefined;
  evaluator.dependOnName(file, qualifiedName.split('.')[0] ?? '');
  return { kind: 'function', file, scope, closure: evaluator.moduleFrame(file) };
}

/** A function's own symbol. One that has no name, such as what a factory returns, belongs to the symbol around it. */
export function symbolHolding({ file, scope }: FunctionValue): NodeId | undefined {
  const { owner } = file.scope(scope);
  return owner === MODULE_SYMBOL ? undefined : file.idOf(owner);
}

/** A scope and all those inside it. */
export function scopesWithin(file: CodeFile, scope: number): number[] {
  return [scope, ...file.scopesIn(scope).flatMap((inner) => scopesWithin(file, inner))];
}

/** The calls in a function's body and in the functions written there. Only a `caller` makes its arguments known. */
export function callsIn({ evaluator }: Pick<Tracer, 'evaluator'>, target: FunctionValue, caller?: Call): Call[] {
  const frame = enter(target, caller, caller);
  const indexes = scopesWithin(target.file, target.scope).flatMap((scope) => target.file.scope(scope).calls);
  return indexes.map((index) => evaluator.callAt(frame, index));
}

/** The same call as its own function sees it, whoever called that. */
export function seenAlone(call: Call): Call {
  return call.evaluator.callAt(call.evaluator.moduleFrame(call.file), call.index);
}

/** Inside a wrapper that was followed, only the names that its caller settled: the others are the wrapper's own. */
export function namesFromCaller(call: Call, namesOf: (call: Call) => string[]): string[] {
  const names = namesOf(call);
  const own = call.frame.caller && names.length > 0 ? namesOf(seenAlone(call)) : [];
  return names.filter((name) => !own.includes(name));
}

/** The calls among a function's or a class's decorators. */
export function decoratorCallsOf(
  { evaluator }: Pick<Tracer, 'evaluator'>,
  decorators: readonly Expr[] | undefined,
  frame: Frame,
): Call[] {
  return (decorators ?? []).flatMap((it) => {
    if (typeof it !== 'object' || it?.kind !== 'call') return [];
    const call = evaluator.callAt(frame, it.index);
    const { alternatives } = call;
    return alternatives.length > 0 ? alternatives : call;
  });
}

/** For a call of an inherited method: what the subclasses tell it, through their fields and their constructors. */
export function givenToBase({ callee, receiver, evaluator }: Call): Value[] {
  if (!is(callee, 'function') || !is(receiver, 'instance')) return [];
  const { self } = callee.file.scope(callee.scope);
  const declaring = self && 'class' in self ? callee.file.code.classes[self.class] : undefined;
  const given: Value[] = [];
  if (!declaring || declaring === receiver.class.facts) return given;
  for (const { class: owner, frame } of layersOf(evaluator, receiver)) {
    for (let at = 0; at < (frame.args?.count ?? 0); at++) given.push(frame.args?.at(at) ?? null);
    if (owner.facts === declaring) break;
    for (const { kind, value } of owner.facts.members)
      if (kind === 'field' && value !== undefined) given.push(evaluator.evaluate(value, frame));
  }
  return given;
}

/** Whether a method was declared by another class than this one. */
export function isInheritedBy({ file, facts }: ClassValue, method: FunctionValue): boolean {
  return file !== method.file || !method.file.scope(method.scope).owner.startsWith(`${facts.symbol}.`);
}

/** What a Python path such as `shop.tasks.purge` names in the project. */
export function memberByDottedName(
  { evaluator, file }: Pick<Call, 'evaluator' | 'file'>,
  path: string | undefined,
): Value | undefined {
  const [, holder, name] = /^([\w.]+)[.:](\w+)$/.exec(path ?? '') ?? [];
  const module = holder === undefined ? undefined : moduleNamed(evaluator, file, holder);
  return is(module, 'module') && name !== undefined ? evaluator.ownMember(module, name) : undefined;
}

/** False where the values at hand rule the call out. Only some calls have their conditions noted: see `CallFact.reach`. */
export function mayBeReached({ evaluator, frame, file, facts: { reach, scope } }: Call): boolean {
  const holds = (when: Expr | undefined): boolean | undefined =>
    when === undefined || truthOf(evaluator.evaluate(when, frame));
  const earlierReturns = file.scope(scope).returns.slice(0, reach?.returnsBefore ?? 0);
  return holds(reach?.when) !== false && !earlierReturns.some(({ when }) => holds(when) === true);
}
