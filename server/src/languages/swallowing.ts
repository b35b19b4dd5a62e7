import type { CodeFacts } from '../model/code-facts';

const PASSES_IT_ON = /\b(throw|raise)\b/;
const CALL = /([\w$.]+)\s*\(/g;
const ONLY_TELLS = /^(catch|except|if|print|str|String)$|(^|\.)_?(console|log|logger|logging|LOG|LOGGER)\./;

/** Notes the calls of a `try`, if the text of its `catch` or `except` keeps what was thrown to itself. */
export function noteIfSwallowed(code: CodeFacts, handler: string, tried: [start: number, end: number]): void {
  const onlyTells = [...handler.matchAll(CALL)].every(([, callee = '']) => ONLY_TELLS.test(callee));
  if (PASSES_IT_ON.test(handler) || !onlyTells) return;
  (code.swallowed ??= []).push(/\breturn\b/.test(handler) ? [...tried, true] : tried);
}
