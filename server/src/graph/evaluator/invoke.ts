import { builtInResult } from './built-ins';
import type { Call } from './call';
import { instanceOf } from './classes';
import { isUnsetVariable, truthOf } from './conditions';
import { withDeclaredType } from './declared-types';
import type { Evaluator } from './evaluator';
import { type Arguments, Frame } from './frame';
import { runtimeResult } from './runtime-functions';
import {
  arrayOf,
  choice,
  externalStep,
  type FunctionValue,
  is,
  mapKnown,
  optionsOf,
  UNKNOWN,
  type Value,
} from './values';

export function resultOf(call: Call): Value {
  const { evaluator, facts } = call;
  if (facts.form === 'jsx' || facts.form === 'super') return UNKNOWN;
  const told = evaluator.libraries.resultOf(call);
  if (told !== undefined) return told;
  const builtIn = builtInResult(call);
  if (builtIn !== undefined) return builtIn;
  return mapKnown(call.callee, (callee) => {
    if (is(callee, 'class')) {
      const typeArgs = facts.typeArgs && call.typeArgs;
      return { kind: 'instance', class: callee, typeArgs, creation: call };
    }
    if (is(callee, 'external')) {
      const result = runtimeResult(call, callee) ?? evaluator.libraries.libraryResult(call, callee);
      return result ?? externalStep(callee, '()', { call });
    }
    if (!is(callee, 'function')) return UNKNOWN;
    const result = invoke(evaluator, callee, call, call);
    const { isGenerator, decorators } = callee.file.scope(callee.scope);
    if (isGenerator && !decorators?.length) return arrayOf([], choice(optionsOf(result).map(yieldedItem)));
    // An old-style constructor: its methods were assigned to its prototype.
    return facts.form === 'new' && result === null ? { kind: 'unknown', added: callee.added } : result;
  });
}

/** A generator's declared type may already be a list of what it yields. */
function yieldedItem(value: Value): Value {
  return is(value, 'array') && value.items.length === 0 ? (value.rest ?? UNKNOWN) : value;
}

/** The frame in which `target` runs with these arguments. */
export function enter(target: FunctionValue, args: Arguments | undefined, caller?: Call, round?: string): Frame {
  // A single-file component is a function whose body is the module, and has nothing around it.
  const closure = target.scope === 0 ? undefined : target.closure.frameOf(target.file.scope(target.scope).parent);
  const all = args && target.boundBy ? afterBound(target.boundBy, args) : args;
  return new Frame(target.file, target.scope, closure, { args: all, self: target.self, caller, round });
}

function afterBound(binding: Call, own: Arguments): Arguments {
  const bound = binding.count - 1;
  const named = [own.keywords, binding.keywords].filter((it) => is(it, 'object'));
  const keywords: Value = {
    kind: 'object',
    get: (name) => named.map((it) => it.get(name)).find((it) => it !== undefined),
    keys: () => [...new Set(named.flatMap((it) => it.keys()))],
  };
  return {
    count: bound + own.count,
    at: (position) => (position < bound ? binding.at(position + 1) : own.at(position - bound)),
    keywords: named.length > 0 ? keywords : undefined,
  };
}

/** What `target` returns. Without arguments, only their declared types are known. */
export function invoke(
  evaluator: Evaluator,
  target: FunctionValue,
  args?: Arguments,
  caller?: Call,
  round?: string,
): Value {
  const scope = target.file.scope(target.scope);
  if (scope.parent < 0) return UNKNOWN;
  const frame = enter(target, args, caller, round);
  const declared = scope.returnType === undefined ? UNKNOWN : evaluator.evaluate(scope.returnType, frame);
  if (!evaluator.budget.enter(scope)) return declared;

  const results: Value[] = [];
  const unconfigured: Value[] = [];
  for (const { value, when } of scope.returns) {
    const condition = when === undefined || evaluator.evaluate(when, frame);
    const isReached = truthOf(condition);
    if (isReached === false) continue;
    const returned = evaluator.evaluate(value, frame);
    results.push(returned);
    if (!isUnsetVariable(condition) && !isUnsetVariable(returned)) unconfigured.push(returned);
    if (isReached) break;
  }
  // A helper that uses a variable, or else gives a text, gives that default until the variable is configured.
  const hasDefault = unconfigured.some((it) => typeof it === 'string');
  const result = choice(hasDefault ? unconfigured : results);
  evaluator.budget.leave(result);
  if (results.length === 0) return scope.returnType === undefined ? null : declared;
  return withDeclaredType(evaluator, result, declared);
}

/** What calling any value gives, where there is no call in the source: `ReturnType<typeof f>`, a getter. */
export function returnTypeOf(evaluator: Evaluator, callee: Value): Value {
  return mapKnown(callee, (option) => {
    if (is(option, 'function')) return invoke(evaluator, option);
    if (is(option, 'class')) return instanceOf(option);
    return is(option, 'external') ? externalStep(option, '()', {}) : UNKNOWN;
  });
}
