const PASSES_IT_ON = /\b(throw|raise)\b/;
const CALL = /([\w$.]+)\s*\(/g;
const ONLY_TELLS = /^(catch|except|if|print|str|String)$|(^|\.)_?(console|log|logger|logging|LOG|LOGGER)\./;

/** Whether the text of a `catch` or an `except` lets the work go on as if nothing had been thrown. */
export function swallowsError(handler: string): boolean {
  return !PASSES_IT_ON.test(handler) && [...handler.matchAll(CALL)].every(([, callee = '']) => ONLY_TELLS.test(callee));
}
