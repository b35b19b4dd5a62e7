import type { CallFact, Property, ScopeFact } from '../../model/code-facts';
import { is, known, UNKNOWN, type Value } from './values';

const BASE_STEPS = 100_000;
/** Ordinary code takes about ten. A file that mounts a whole application reads, and so may spend, far more than its own. */
const STEPS_PER_CALL_READ = 50;
/** Wrappers are followed this deep. */
const MAX_NESTING = 10;
/** A function that sets off more invocations than this is costly. */
const COSTLY_INVOCATIONS = 20;
/** After this many runs in a row that were costly, or that told little, another would be no better. */
const MAX_POOR_RUNS = 2;
const MAX_SPREADS_OF_ONE_LITERAL = 3;

/**
 * What the evaluator may spend on one file. It counts steps, never time, so that the links do not depend on the machine.
 * A function that it may not run gives its declared return type instead.
 */
export class Budget {
  private steps = 0;
  private invocations = 0;
  private readonly callsRead = new Set<CallFact>();
  private readonly running: { scope: ScopeFact; invocationsBefore: number }[] = [];
  private readonly poorRuns = new Map<ScopeFact, number>();
  private readonly spreading: (readonly Property[])[] = [];
  /** From then on no function is run or followed, and the file's links may be incomplete. */
  isSpent = false;

  /** False once even plain expressions, whose cost should only grow with the code, have taken as much again. */
  takeStep(): boolean {
    const allowed = BASE_STEPS + STEPS_PER_CALL_READ * this.callsRead.size;
    if (++this.steps > allowed) this.isSpent = true;
    return this.steps <= 2 * allowed;
  }

  noteRead(call: CallFact): void {
    this.callsRead.add(call);
  }

  /**
   * Reads what an object literal spreads. That happens when a member is asked for, long after the function that made
   * the object has left, so `{ ...recurse() }` needs an end of its own.
   */
  spread<T>(literal: readonly Property[], read: () => T, tooDeep: T): T {
    const { spreading } = this;
    if (spreading.filter((it) => it === literal).length >= MAX_SPREADS_OF_ONE_LITERAL) return tooDeep;
    spreading.push(literal);
    const result = read();
    spreading.pop();
    return result;
  }

  /** Whether the function may run. If so, `leave` must follow. */
  enter(scope: ScopeFact): boolean {
    const { running } = this;
    // Functions that call each other in many ways would take time exponential in the nesting. The outermost always runs.
    const isPoor = running.length > 0 && (this.poorRuns.get(scope) ?? 0) >= MAX_POOR_RUNS;
    if (this.isSpent || isPoor || running.length >= MAX_NESTING) return false;
    if (running.filter((it) => it.scope === scope).length > 1) return false;
    running.push({ scope, invocationsBefore: ++this.invocations });
    return true;
  }

  leave(result: Value): void {
    const run = this.running.pop();
    if (!run) return;
    const cost = this.invocations - run.invocationsBefore;
    const saysNoMoreThanItsType = run.scope.returnType === undefined ? result === UNKNOWN : isVague(result);
    const isPoor = cost > COSTLY_INVOCATIONS ? !isTelling(result) : cost > 1 && saysNoMoreThanItsType;
    this.poorRuns.set(run.scope, isPoor ? (this.poorRuns.get(run.scope) ?? 0) + 1 : 0);
  }
}

/** What paths, routers and queries are made of. */
function isTelling(result: Value): boolean {
  return typeof result === 'string' || is(result, 'external');
}

/** Unknown, known by its type alone, or one of several things that are no texts. */
function isVague(result: Value): boolean {
  const present = known(result);
  if (is(present, 'choice')) return !present.options.some((it) => typeof it === 'string');
  return is(present, 'unknown') || (is(present, 'instance') && !present.creation);
}
