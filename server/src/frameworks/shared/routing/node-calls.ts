import type { CallFact, Expr } from '../../../model/code-facts';
import { type Call, type CodeFile, is, known, optionsOf, type Tracer, UNKNOWN, type Value } from '../../api';
import { noteMount } from '../gaps';
import { isHarmlessMiddleware } from '../guards/guard-names';
import { flattened, isUntraced } from '../values';
import { writtenName } from './handlers';
import { type NodeRouter, nodeRouter } from './node-routers';

const MAX_STEPS = 6;
const APP_NAME = /^(app|server)$/;
const MIDDLEWARE_NAME = /middleware|limiter|proxy/i;
const ROUTER_NAME = /^(router|routes?|api|fastify|instance)$/;

/** The routers that a method is called on. */
export function receiversOf(call: Call, tracer: Tracer): NodeRouter[] {
  return tracer.remember(call, () =>
    optionsOf(call.callee).flatMap((callee) => {
      if (is(callee, 'external'))
        return (callee.name !== undefined && callee.parent && nodeRouter(callee.parent, tracer)) || [];
      return callee === UNKNOWN ? (guessedRouter(call) ?? []) : [];
    }),
  );
}

/** A parameter that nobody is seen to pass, used just like a router: its module is probably loaded by a folder scan. */
function guessedRouter(call: Call): NodeRouter | undefined {
  const { callee } = call.facts;
  const object = typeof callee === 'object' && callee?.kind === 'member' ? callee.object : undefined;
  const name = writtenName(call, object) ?? '';
  const path = call.at(0);
  const looksLikeRoute =
    typeof path === 'string' && path.startsWith('/') && call.count > 1 && known(call.receiver ?? null) === UNKNOWN;
  if (!looksLikeRoute || !(APP_NAME.test(name) || ROUTER_NAME.test(name))) return undefined;
  if (!call.args.some(mayBeHandler) && call.name !== 'use') return undefined;
  const framework = name === 'fastify' ? 'fastify' : 'express';
  return { id: `${call.file.key} ${name}`, framework, isRoot: APP_NAME.test(name), base: '', isGuess: true };
}

/** What a call mounts at a path may have routes, which are missing or lack that path while it is not known. */
export function noteMounted(tracer: Tracer, call: Call): void {
  const name = writtenName(call, call.facts.args.at(-1)) ?? 'A value';
  if (isHarmlessMiddleware(name) || MIDDLEWARE_NAME.test(name)) return;
  noteMount(tracer, call, name, !isUntraced(known(call.at(call.count - 1) ?? null)));
}

export function mayBeHandler(value: Value): boolean {
  return flattened(value).some((it) => is(it, 'function'));
}

/** Whether an argument is a path rather than middleware. An unanchored regular expression reads as unknown. */
export function isPath(call: Call, position: number): boolean {
  const values = flattened(call.at(position));
  const isTextual = (value: Value): boolean =>
    typeof value === 'string' || is(value, 'pattern') || (is(value, 'unknown') && value.env !== undefined);
  if (values.some(isTextual)) return true;
  const name = writtenName(call, call.facts.args[position]) ?? '';
  return (
    call.count > position + 1 && (call.facts.args[position] === null || /(prefix|path|url|base|root)$/i.test(name))
  );
}

/** Whether an expression comes from `require(name)` or `import(name)`, through any variables, members and calls. */
export function isImportedByComputedName(file: CodeFile, expr: Expr | undefined, depth = 0): boolean {
  const leadsThere = (inner: Expr | undefined): boolean => isImportedByComputedName(file, inner, depth + 1);
  if (expr === undefined || expr === null || typeof expr === 'string' || depth > MAX_STEPS) return false;
  if (typeof expr === 'number') return leadsThere(file.code.bindings[expr]?.value);
  if (expr.kind === 'member') return leadsThere(expr.object);
  if (expr.kind === 'typed') return leadsThere(expr.value);
  if (expr.kind === 'binary') return leadsThere(expr.left);
  if (expr.kind !== 'call') return false;
  const { callee } = file.code.calls[expr.index] as CallFact;
  const name = typeof callee === 'object' && callee?.kind === 'call' ? undefined : writtenName({ file }, callee);
  return name === 'require' || name === 'import' || leadsThere(callee);
}
