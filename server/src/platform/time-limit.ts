import { createContext, Script } from 'node:vm';
import { errorCode } from './file-errors';

const TIMED_OUT = 'ERR_SCRIPT_EXECUTION_TIMEOUT';
const MAX_ATTEMPTS = 4;

const sandbox: { work?: () => unknown } = {};
let script: Script | undefined;

/** How many milliseconds a parser gets for text of this length. */
export function timeToParse(characters: number): number {
  return 1500 + characters * 0.01;
}

/** Runs synchronous work, and throws if it takes too long. No other means interrupts a parser that is in a loop. */
export function withinTime<T>(milliseconds: number, work: () => T): T {
  if (!script) {
    createContext(sandbox);
    script = new Script('work()');
  }
  sandbox.work = work;
  try {
    return script.runInContext(sandbox, { timeout: Math.ceil(milliseconds) }) as T;
  } finally {
    sandbox.work = undefined;
  }
}

/** For work that watches the clock itself. */
export function timeoutError(): Error {
  return Object.assign(new Error('Parsing took too long.'), { code: TIMED_OUT });
}

export function isTimeout(error: unknown): boolean {
  return errorCode(error) === TIMED_OUT;
}

/**
 * Limits go by the clock, which also runs while the process is stopped or the machine sleeps. So work that overran its
 * `milliseconds` with little use of the processor is tried again.
 */
export function retriedIfPaused<T>(milliseconds: number, work: () => T): T {
  for (let attempt = 1; ; attempt++) {
    const before = process.cpuUsage();
    try {
      return work();
    } catch (error) {
      const { user, system } = process.cpuUsage(before);
      const wasBusy = (user + system) / 1000 > milliseconds / 2;
      if (!isTimeout(error) || wasBusy || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}
