import { CONTEXT_OBJECT, type Expr, REQUEST_PART } from '../../model/code-facts';
import type { Edge } from '../../model/graph';
import type { NodeId } from '../../model/ids';
import { addToList } from '../../model/list-map';
import { type Call, is, known, layersOf, plainText, type Site, symbolOf, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { findingsOf } from '../shared/assembly-input';
import { writtenName } from '../shared/routing/handlers';

/** `app.db.users.find` is this many members below what was attached. */
const MAX_NESTING = 3;
const MAX_ALIASES = 12;
/** Such a holder has few methods of its own, so that a call straight on it is one of the project's. */
const PLAIN_HOLDER = /^(locals|g)$/;

interface Attached {
  kind: 'attached';
  /** The members that lead from the holder to the function: `tasks.create`. */
  name: string;
  symbol: NodeId;
}

interface AttachedCall {
  kind: 'attached-call';
  name: string;
  at: Site;
}

/** What one part of an application puts on a request or on the app, and another takes from it without an import. */
export const contextObjects: Framework = {
  name: 'context objects',
  language: 'any',

  onFile(tracer) {
    const { file, evaluator } = tracer;
    for (const [name, value, scope] of file.code.attached ?? [])
      attach(tracer, name, evaluator.evaluate(value, evaluator.moduleFrame(file).frameOf(scope)));
  },

  onCall(call, tracer) {
    if (call.depth > 0) return;
    const key = call.name === 'set' ? keyGivenToHolder(call, CONTEXT_OBJECT) : undefined;
    if (key !== undefined) return attach(tracer, key, call.at(1) ?? null);
    const { holder = '', members = [] } = pathFromHolder(call, CONTEXT_OBJECT) ?? {};
    const mayBeOurs = members.length > 1 ? !REQUEST_PART.test(members[0] ?? '') : PLAIN_HOLDER.test(holder);
    if (mayBeOurs && !is(known(call.callee), 'function')) addAttachedCall(tracer, call, members);
  },

  assembleEdges(input) {
    const symbols = new Map<string, NodeId[]>();
    for (const { name, symbol } of findingsOf<Attached>(input, 'attached')) addToList(symbols, name, symbol);
    return findingsOf<AttachedCall>(input, 'attached-call').flatMap(({ name, at }) => {
      const named = new Set(symbols.get(name)?.filter((id) => id.startsWith(`${at.repo}:`)));
      return [...named].map((to): Edge => ({ kind: 'calls', ...at, to, certainty: 'inferred' }));
    });
  },
};

/** Reports the functions that can be reached through `name`. */
export function attach(tracer: Tracer, name: string, value: Value, depth = 0): void {
  const { evaluator } = tracer;
  const present = known(value);
  if (is(present, 'function')) attachSymbol(tracer, name, symbolOf(present));
  if (depth === MAX_NESTING) return;
  const members = is(present, 'instance')
    ? [...layersOf(evaluator, present)].flatMap((layer) => layer.class.facts.members.map((it) => it.name))
    : evaluator.keys(present);
  for (const member of members) attach(tracer, `${name}.${member}`, evaluator.member(present, member), depth + 1);
}

export function attachSymbol(tracer: Tracer, name: string, symbol: NodeId | undefined): void {
  if (symbol) tracer.emit<Attached>({ kind: 'attached', name, symbol });
}

/** The same for an object's own methods alone. */
export function attachMethods(tracer: Tracer, name: string, object: Value): void {
  attach(tracer, name, object, MAX_NESTING - 1);
}

export function addAttachedCall(tracer: Tracer, call: Call, members: string[]): void {
  tracer.emit<AttachedCall>({ kind: 'attached-call', name: members.join('.'), at: tracer.siteOf(call) });
}

/** `orders` for `app.set('orders', value)` and `req.app.get('orders')`. */
function keyGivenToHolder(call: Call, holders: RegExp): string | undefined {
  const isOnHolder = holders.test(writtenName(call, call.facts.callee)?.split('.').at(-2) ?? '');
  const key = isOnHolder ? plainText(call.at(0)) : undefined;
  return key !== undefined && /^\w+$/.test(key) ? key : undefined;
}

/** `tasks` and `create` for `request.server.tasks.create()`, also where a part was put in a variable first. */
export function pathFromHolder(call: Call, holders: RegExp): { holder: string; members: string[] } | undefined {
  const members: string[] = [];
  let expr: Expr | undefined = call.facts.callee;
  for (let step = 0; step < MAX_ALIASES && expr !== undefined && expr !== null && typeof expr !== 'string'; step++) {
    if (typeof expr === 'number') {
      const binding: { name: string; value?: Expr } | undefined = call.file.code.bindings[expr];
      if (binding && holders.test(binding.name) && members.length > 0) return { holder: binding.name, members };
      expr = binding?.value;
    } else if (expr.kind === 'member') {
      if (holders.test(expr.name) && members.length > 0) return { holder: expr.name, members };
      members.unshift(expr.name);
      expr = expr.object;
    } else if (expr.kind === 'call') {
      const getter = call.evaluator.callAt(call.frame, expr.index);
      const key = getter.name === 'get' && getter.count === 1 ? keyGivenToHolder(getter, holders) : undefined;
      return key === undefined ? undefined : { holder: '', members: [key, ...members] };
    } else expr = expr.kind === 'typed' ? expr.value : undefined;
  }
  return undefined;
}
