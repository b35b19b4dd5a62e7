import type { Expr } from '../../model/code-facts';
import { type NodeId, splitSymbolId } from '../../model/ids';
import { type Call, type CodeFile, enter, type Frame, type FunctionValue, type Tracer } from '../api';

/** The function that a symbol is, with only its declared types known. */
export function functionOf({ evaluator }: Tracer, id: NodeId | undefined): FunctionValue | undefined {
  const { key, qualifiedName = '' } = (id && splitSymbolId(id)) || {};
  const file = evaluator.codebase.file(key);
  const scope = file?.code.scopes.findIndex(({ named, owner }) => named && owner === qualifiedName) ?? -1;
  if (!file || scope <= 0) return undefined;
  evaluator.dependOnName(file, qualifiedName.split('.')[0] ?? '');
  return { kind: 'function', file, scope, closure: evaluator.moduleFrame(file) };
}

/** A scope and all those inside it. */
export function scopesWithin(file: CodeFile, scope: number): number[] {
  return [scope, ...file.scopesIn(scope).flatMap((inner) => scopesWithin(file, inner))];
}

/** The calls in a function's body and in the functions written there, with no arguments known. */
export function callsIn({ evaluator }: Tracer, target: FunctionValue): Call[] {
  const frame = enter(target, undefined);
  const indexes = scopesWithin(target.file, target.scope).flatMap((scope) => target.file.scope(scope).calls);
  return indexes.map((index) => evaluator.callAt(frame, index));
}

/** The same call as its own function sees it, whoever called that. */
export function seenAlone(call: Call): Call {
  return call.evaluator.callAt(call.evaluator.moduleFrame(call.file), call.index);
}

/** The calls among a function's or a class's decorators. */
export function decoratorCallsOf({ evaluator }: Tracer, decorators: readonly Expr[] | undefined, frame: Frame): Call[] {
  return (decorators ?? []).flatMap((it) =>
    typeof it === 'object' && it?.kind === 'call' ? evaluator.callAt(frame, it.index) : [],
  );
}
