import { noteUnawaited } from '../check-calls';
import { ts } from './compiler';
import { calleeName, nameOf } from './syntax';
import type { Walk } from './walk';

/** Express's and Hono's replies, which throw nothing. Fastify ends a request by itself once it has a reply. */
const REPLY = /^\s*(res|response|c)\s*\.\s*(status|sendStatus|json|text|redirect)\s*\(/;

/** Notes a statement that may be meant to stop its function, and does not. It was walked from the call `start` on. */
export function noteUnheeded(walk: Walk, node: ts.Statement, next: ts.Statement | undefined, start: number): void {
  const { code } = walk;
  if (ts.isExpressionStatement(node) && ts.isCallExpression(node.expression)) {
    // Middleware that is handed `next` decides by itself whether the work goes on.
    const goesOnByCallback = node.expression.arguments.some((it) => /^(next|done)$/.test(nameOf(it) ?? ''));
    if (!goesOnByCallback) noteUnawaited(code, calleeName(node.expression) ?? '');
  } else if (ts.isIfStatement(node) && !node.elseStatement && doesWork(next) && endsInReply(walk, node.thenStatement))
    (code.unheeded ??= []).push([start, code.calls.length]);
}

function doesWork(node: ts.Statement | undefined): boolean {
  if (node && ts.isReturnStatement(node)) return node.expression !== undefined;
  return node !== undefined && (ts.isExpressionStatement(node) || ts.isVariableStatement(node));
}

function endsInReply(walk: Walk, node: ts.Statement | undefined): boolean {
  if (node && ts.isBlock(node)) return endsInReply(walk, node.statements.at(-1));
  return node !== undefined && ts.isExpressionStatement(node) && REPLY.test(walk.source.text.slice(node.pos, node.end));
}
