import type { Expr, ScopeFact } from '../../../../model/code-facts';
import type { RequestTest } from '../../../../model/surface';
import { argumentList, type Call, enter, type Evaluator, Frame, is, known, truthOf, type Value } from '../../../api';
import { plainTextsIn } from '../../values';
import { truthForStrangers } from '../strangers';
import { callIn, equality, listedIn, membership, methodTest, valueOfLocal } from './comparisons';
import { isMadeOf, isRequest, mentionsRequest, NO_SESSION, partIn } from './request-parts';
import { all, any, not } from './request-test';

const MAX_CALL_DEPTH = 4;
const MAX_ITEMS = 200;
/** A flag that is set again and again doubles its test each time. */
const MAX_STEPS = 3000;
const UNSETTLED: RequestTest = { part: 'path' };

const stepsTaken = new WeakMap<Frame, number>();

/** The requests of a stranger for which a statement is reached: under `when`, and past the first of its function's returns. */
export function reachOf(
  evaluator: Evaluator,
  when: Expr | undefined,
  returnsBefore: number,
  frame: Frame,
): RequestTest {
  const earlier = frame.file.scope(frame.scope).returns.slice(0, returnsBefore);
  const returned = earlier.map((it) => (it.when === undefined ? null : inEachRound(evaluator, it.when, frame)));
  return all([not(any(returned)), when === undefined || inEachRound(evaluator, when, frame)]);
}

/** A condition that is about the item of a loop holds if it does in any round. */
function inEachRound(evaluator: Evaluator, when: Expr, frame: Frame): RequestTest {
  const { file } = frame;
  const conjuncts = conjunctsOf(when);
  // A loop stands among the conditions as an unknown one.
  if (!conjuncts.includes(null) || !mentionsRequest(evaluator, when, frame)) return testOf(evaluator, when, frame);
  const conditions = conjuncts.filter((it) => it !== null);
  const holdsIn = (round: Frame): RequestTest => all(conditions.map((it) => testOf(evaluator, it, round)));
  const isItemOf = (scope: number) => (it: Expr) =>
    typeof it === 'object' && it?.kind === 'parameter' && it.scope === scope;
  const loop = file
    .scopesIn(frame.scope)
    .find((it) => file.scope(it).loop !== undefined && isMadeOf(file, when, isItemOf(it)));
  if (loop === undefined) return holdsIn(frame);
  const items = itemsIn(evaluator.evaluate(file.scope(loop).loop ?? null, frame));
  const rounds = items.map((item, at) => new Frame(file, loop, frame, { args: argumentList([item]), round: `#${at}` }));
  return any(rounds.map(holdsIn));
}

export function conjunctsOf(when: Expr): Expr[] {
  const isBoth = typeof when === 'object' && when?.kind === 'binary' && when.operator === '&&';
  return isBoth ? [when.left, when.right].flatMap(conjunctsOf) : [when];
}

function itemsIn(list: Value | undefined): Value[] {
  const items = listedIn(list);
  return items.length > MAX_ITEMS ? [null] : items;
}

function testOf(evaluator: Evaluator, written: Expr, frame: Frame): RequestTest {
  const steps = stepsTaken.get(frame) ?? 0;
  stepsTaken.set(frame, steps + 1);
  if (steps > MAX_STEPS) return mentionsRequest(evaluator, written, frame) ? UNSETTLED : null;
  const forStrangers = truthForStrangers(frame.file, written);
  if (forStrangers !== undefined) return forStrangers;
  const expr = valueOfLocal(written, frame);
  if (typeof written === 'number' && frame.file.code.bindings[written]?.assigned)
    return goesThroughPaths(evaluator, frame) ? UNSETTLED : null;
  if (expr !== written && typeof expr === 'number') return testOf(evaluator, expr, frame);
  const test = typeof expr === 'object' && expr !== null ? compoundTest(evaluator, expr, frame) : undefined;
  if (test !== undefined) return test;
  if (!mentionsRequest(evaluator, expr, frame)) return isGivenAsAbsent(evaluator, expr, frame) ? false : null;
  return partIn(evaluator, expr, frame) !== undefined || UNSETTLED;
}

/** What a library tells its callback of a stranger's session, or a member of that. */
function isGivenAsAbsent(evaluator: Evaluator, written: Expr, frame: Frame): boolean {
  const expr = valueOfLocal(written, frame);
  if (typeof expr !== 'object' || expr?.kind !== 'member') return false;
  return /^(auth|token)$/.test(expr.name)
    ? evaluator.evaluate(expr, frame) === NO_SESSION
    : isGivenAsAbsent(evaluator, expr.object, frame);
}

/** A callback of `forEach` may set a flag by the path, under a condition that is not kept. */
function goesThroughPaths(evaluator: Evaluator, frame: Frame): boolean {
  const calls = frame.file.scope(frame.scope).calls.map((index) => evaluator.callAt(frame, index));
  return calls.some(
    ({ name, receiver }) => name === 'forEach' && plainTextsIn(receiver).some((it) => it.startsWith('/')),
  );
}

function compoundTest(evaluator: Evaluator, expr: Extract<Expr, object>, frame: Frame): RequestTest | undefined {
  const inner = (it: Expr): RequestTest => testOf(evaluator, it, frame);
  switch (expr.kind) {
    case 'constant':
      return Boolean(expr.value);
    case 'typed':
      return inner(expr.value);
    case 'not':
      return not(inner(expr.value));
    case 'conditional':
      return choiceTest(evaluator, expr, frame);
    case 'among':
      return membership(evaluator, expr.item, expr.of, frame);
    case 'index':
      return membership(evaluator, expr.key, expr.object, frame);
    case 'call':
      return callTest(evaluator.callAt(frame, expr.index));
    case 'member':
      if (expr.name === 'length' && callIn(evaluator, expr.object, frame)?.name === 'filter') return inner(expr.object);
      // What is read of a rule that was looked up by the path is no test of the path.
      return isLookedUp(evaluator, expr, frame) ? null : undefined;
    case 'binary': {
      const { operator, left, right } = expr;
      if (operator === '&&') return all([inner(left), inner(right)]);
      if (operator === '||' || operator === '??') return any([inner(left), inner(right)]);
      const isEqual = areEqual(evaluator, left, right, frame);
      return operator === '==' ? isEqual : not(isEqual);
    }
    default:
      return undefined;
  }
}

function choiceTest(
  evaluator: Evaluator,
  { test, yes, no }: Extract<Expr, { kind: 'conditional' }>,
  frame: Frame,
): RequestTest {
  const inner = (it: Expr): RequestTest => testOf(evaluator, it, frame);
  const decided = inner(test);
  if (decided !== null || !mentionsRequest(evaluator, yes, frame))
    return any([all([decided, inner(yes)]), all([not(decided), inner(no)])]);
  // The test is about a list's item, or is the loop in which a flag is set. Unless it is settled, either side may match.
  const truth = truthOf(evaluator.evaluate(test, frame));
  if (truth !== undefined) return inner(truth ? yes : no);
  return any([inEachRound(evaluator, { kind: 'binary', operator: '&&', left: null, right: yes }, frame), inner(no)]);
}

function areEqual(evaluator: Evaluator, left: Expr, right: Expr, frame: Frame): RequestTest {
  const compared = equality(evaluator, left, right, frame) ?? equality(evaluator, right, left, frame);
  if (compared !== undefined) return compared;
  const constantOf = (it: Expr): unknown => (typeof it === 'object' && it?.kind === 'constant' ? it.value : undefined);
  const constant = constantOf(right);
  // `switch (true)`
  if (constantOf(left) === true) return testOf(evaluator, right, frame);
  if (constant === -1 && callIn(evaluator, left, frame)?.name === 'findIndex')
    return not(testOf(evaluator, left, frame));
  if (constant === null || constant === false) return not(testOf(evaluator, left, frame));
  if (constant === true) return testOf(evaluator, left, frame);
  const isAboutRequest = (it: Expr): boolean =>
    mentionsRequest(evaluator, it, frame) && !isLookedUp(evaluator, it, frame);
  return [left, right].some(isAboutRequest) ? UNSETTLED : null;
}

function isLookedUp(evaluator: Evaluator, expr: Expr, frame: Frame): boolean {
  return typeof expr === 'object' && expr?.kind === 'member' && callIn(evaluator, expr.object, frame)?.name === 'find';
}

function callTest(call: Call): RequestTest | undefined {
  const { evaluator, frame, facts, name = '' } = call;
  const [first = null] = facts.args;
  if (call.depth > MAX_CALL_DEPTH) return undefined;
  if (/^(Boolean|bool)$/.test(name)) return testOf(evaluator, first, frame);
  const isAboutRequest = mentionsRequest(evaluator, { kind: 'call', index: call.index }, frame);
  if (!isAboutRequest && !call.args.some(isRequest)) return undefined;
  if (/^(some|find(Index)?|filter|every)$/.test(name) && is(call.at(0), 'function'))
    return (name === 'every' ? all : any)(testsOfItems(call));
  // Python's `any(... for item in items)`
  if (/^(any|all)$/.test(name) && typeof first === 'object' && first?.kind === 'call')
    return (name === 'all' ? all : any)(testsOfItems(evaluator.callAt(frame, first.index)));
  const callee = known(call.callee);
  return is(callee, 'function') ? resultTest(evaluator, enter(callee, call, call)) : methodTest(call);
}

/** What the callback of a list's method says of each item. */
function testsOfItems(call: Call): RequestTest[] {
  const callback = call.at(0);
  if (!is(callback, 'function')) return [UNSETTLED];
  return itemsIn(call.receiver).map((item, at) =>
    resultTest(call.evaluator, enter(callback, argumentList([item]), call, `#${at}`)),
  );
}

/** The requests for which a function returns something true. */
export function resultTest(evaluator: Evaluator, frame: Frame): RequestTest {
  const givesTrue = ({ value, when }: ScopeFact['returns'][number], at: number): RequestTest =>
    all([reachOf(evaluator, when, at, frame), testOf(evaluator, value, frame)]);
  return any(frame.file.scope(frame.scope).returns.map(givesTrue));
}
