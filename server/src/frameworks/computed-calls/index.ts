import type { Expr } from '../../model/code-facts';
import type { NodeId } from '../../model/ids';
import { type Call, type CodeFile, declarationOf, is, known, optionsOf, plainText, symbolOf, type Value } from '../api';
import type { Framework } from '../framework';
import { addGap } from '../shared/gaps';
import { writtenName } from '../shared/routing/handlers';

const NAMES_FIELD = /(^|[._])(field|att(r|ribute)?|col(umn)?|key|prop(erty)?)([._]?name)?$/;
const NAMES_DATA_CLASS = /(^|_)(model|schema|type)$/;

/** `player[action]()` and `getattr(commands, word)`: any member of the holder may be meant. */
export const computedCalls: Framework = {
  name: 'computed calls',
  language: 'any',
  onCall(call, tracer) {
    if (call.depth > 0) return;
    if (call.frame.round === '' && callsLookedUp(call)) addGap(tracer, call, { kind: 'use' });
    const pick = pickOf(call);
    if (!pick || readsField(call)) return;
    const { evaluator, frame } = call;
    const isKnown = optionsOf(evaluator.evaluate(pick.key, frame)).every((it) => plainText(it) !== undefined);
    // The linker follows a known key, but not `getattr`.
    if (isKnown && call.name !== 'getattr') return;
    for (const object of optionsOf(known(evaluator.evaluate(pick.object, frame)))) {
      // `Box[int]()` names a type argument.
      if (is(object, 'class') && object.file.semantics.subscriptsClasses && call.name !== 'getattr') continue;
      const holder = holderOf(object, pick.object, call);
      const isCalled = !isKnown || is(evaluator.member(object, plainText(call.at(1)) ?? ''), 'function');
      if (holder && isCalled) addGap(tracer, call, { kind: 'use', holder });
      else if (!holder && !isKnown && picksFromUnknown(call, object)) addGap(tracer, call, { kind: 'use' });
    }
  },
};

/** `registry.get(kind)()` and `for (const hook of hooks) hook()`, where nothing tells what the collection holds. */
function callsLookedUp(call: Call): boolean {
  const { file, facts } = call;
  const binding = typeof facts.callee === 'number' ? file.code.bindings[facts.callee] : undefined;
  const written = binding ? binding.value : facts.callee;
  if (facts.form === 'new' || binding?.scope === 0 || typeof written !== 'object' || written === null) return false;
  if (NAMES_DATA_CLASS.test(binding?.name ?? '')) return false;
  const isLookup = written.kind === 'call' && call.evaluator.callAt(call.frame, written.index).name === 'get';
  const isItem = written.kind === 'parameter' && written.index === 0 && goesThroughList(file, written.scope);
  return (isLookup || isItem) && !optionsOf(call.callee).some((it) => is(it, 'function') || is(it, 'class'));
}

/** `handlers[kind](request)`, where not even the table is known. */
function picksFromUnknown({ name, callee, count, facts }: Call, table: Value): boolean {
  const isRun = name !== 'getattr' && facts.form !== 'new' && count > 0;
  return isRun && is(table, 'unknown') && optionsOf(callee).every((it) => is(it, 'unknown'));
}

/** `getattr(row, field)`, where nothing calls what it gives. */
function readsField({ name, file, facts, index }: Call): boolean {
  if (name !== 'getattr' || !NAMES_FIELD.test(writtenName({ file }, facts.args[1]) ?? '')) return false;
  const isResult = (expr: Expr | undefined): boolean =>
    typeof expr === 'number'
      ? isResult(file.code.bindings[expr]?.value)
      : typeof expr === 'object' && expr?.kind === 'call' && expr.index === index;
  return !file.code.calls.some(({ callee }) => isResult(callee));
}

function goesThroughList(file: CodeFile, scope: number): boolean {
  const { loop, callback } = file.scope(scope);
  const taker = file.lastNameOf(file.code.calls[callback?.call ?? -1]?.callee);
  return loop !== undefined || taker === 'forEach' || taker === 'map';
}

function pickOf({ file, facts: { callee, args } }: Call): { object: Expr; key: Expr } | undefined {
  const written = file.boundTo(callee);
  if (typeof written !== 'object' || written === null) return undefined;
  if (written.kind === 'index') return written;
  const [object = null, key = null] = args;
  return written.kind === 'global' && written.name === 'getattr' ? { object, key } : undefined;
}

function holderOf(object: Value, written: Expr, { evaluator, frame }: Call): NodeId | undefined {
  if (is(object, 'module')) return object.file?.key;
  if (is(object, 'object')) return declarationOf(evaluator, written, frame);
  return symbolOf(is(object, 'instance') ? object.class : is(object, 'class') ? object : undefined);
}
