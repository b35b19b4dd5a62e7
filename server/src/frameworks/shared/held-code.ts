import { lastNameIn } from '../../model/code-facts';
import type { NodeId } from '../../model/ids';
import { type Call, is, itemsOf, optionsOf, stepsOf, type Value } from '../api';
import { symbolHolding } from './functions';

/** What these are given are entries of their own, which the frameworks list. */
const HOLDS_ENTRIES =
  /^(@?(hono|trpc|ts-rest|orpc|apollo|pothos|nestjs|fastify|koa|bull)|express$|graphql|inngest|elysia|next-connect$|$)/;
const HANDLER_NAME = /^(GET|POST|PUT|PATCH|DELETE|handle(Request)?|(\w+H|h)andler|middleware|fetch)$/;
const REQUEST = /^(req|(\w+R|r)equest|event|raw)$/;
const MAX_NESTING = 7;
const MAX_VISITS = 300;

/** The project's functions that a library was given to make this value, however deep among its options. */
export function codeHeldBy(made: Value | undefined): NodeId[] {
  return is(made, 'external') ? codeInside(made) : [];
}

/** The same for any value, such as an object of options. */
export function codeInside(holder: Value | undefined): NodeId[] {
  const code = new Set<NodeId>();
  const depths = new Map(optionsOf(holder ?? null).map((it) => [it, 0]));
  for (const [value, depth] of depths) {
    const symbol = is(value, 'function') ? symbolHolding(value) : undefined;
    if (symbol) code.add(symbol);
    const parts = depth < MAX_NESTING && depths.size < MAX_VISITS ? partsOf(value) : [];
    for (const part of parts.flatMap(optionsOf))
      if (typeof part === 'object' && !depths.has(part)) depths.set(part, depth + 1);
  }
  return [...code];
}

function partsOf(value: Value): Value[] {
  if (is(value, 'object')) return value.keys().map((key) => value.get(key) ?? null);
  if (!is(value, 'external')) return itemsOf(value);
  if (HOLDS_ENTRIES.test(value.package)) return [];
  // `wrap(controller).list` stands for that one member of what it was given.
  const [given] = value.name === undefined ? [] : (value.parent?.call?.args ?? []);
  const member =
    is(given, 'object') && given.keys().includes(value.name ?? '') ? given.get(value.name ?? '') : undefined;
  return member === undefined ? stepsOf(value).flatMap(({ call }) => call?.args ?? []) : [member];
}

/** `handlers.POST(request)`: a function of the project's passes its request on to a handler that a library made. */
export function passesRequestOn({ name = '', file, facts, callee }: Call): boolean {
  if (!HANDLER_NAME.test(name) || !is(callee, 'external') || !stepsOf(callee).some(({ call }) => call)) return false;
  return REQUEST.test(lastNameIn(file.code, facts.args[0] ?? null));
}
