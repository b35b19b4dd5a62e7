import { createContext, Script } from 'node:vm';

const sandbox: { work?: () => unknown } = {};
let script: Script | undefined;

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

export function isTimeout(error: unknown): boolean {
  return (error as { code?: unknown } | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
}
