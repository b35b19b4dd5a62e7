import type { Expr } from '../../model/code-facts';
import type { Edge } from '../../model/graph';
import type { NodeId } from '../../model/ids';
import { addToList } from '../../model/list-map';
import {
  type Call,
  type CodeFile,
  type Evaluator,
  is,
  known,
  layersOf,
  plainText,
  type Site,
  symbolOf,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { findingsOf } from '../shared/assembly-input';
import { FASTIFY_PACKAGES } from './routes';

const DECORATES = /^decorate(Request|Reply)?$/;
/** What the decorated objects are called. A plugin's parameter often has no type to go by. */
const HOLDER = /^(fastify|app|server|instance|request|req|reply)$/;
/** `app.db.users.find` is this many members below its decoration. */
const MAX_NESTING = 3;
const MAX_ALIASES = 12;

interface Decoration {
  kind: 'decoration';
  /** The members that lead from the instance to the function: `tasks.create`. */
  name: string;
  symbol: NodeId;
}

interface DecorationCall {
  kind: 'decoration-call';
  name: string;
  at: Site;
}

/** The `decorate` calls that the trace of a file has passed, by name. */
const traced = new WeakMap<Evaluator, Map<string, Call>>();

/** What one plugin puts on the instance with `decorate`, and another takes from it without an import. */
export const fastifyDecorations: Framework = {
  name: 'fastify decorations',
  language: 'javascript',
  packages: FASTIFY_PACKAGES,

  libraryMember: ({ evaluator, object }, name) =>
    object.package === 'fastify' && object.name === undefined ? traced.get(evaluator)?.get(name)?.at(1) : undefined,

  onCall(call, tracer) {
    const name = DECORATES.test(call.name ?? '') ? plainText(call.at(0)) : undefined;
    if (name !== undefined) traced.set(call.evaluator, (traced.get(call.evaluator) ?? new Map()).set(name, call));
    if (call.frame.caller) return;
    if (name !== undefined) addFunctions(tracer, name, call.at(1) ?? null, 0);
    const members = membersOfHolder(call.file, call.facts.callee);
    if (members.length > 0)
      tracer.emit<DecorationCall>({ kind: 'decoration-call', name: members.join('.'), at: tracer.siteOf(call) });
  },

  assembleEdges(input) {
    const symbols = new Map<string, NodeId[]>();
    for (const { name, symbol } of findingsOf<Decoration>(input, 'decoration')) addToList(symbols, name, symbol);
    return findingsOf<DecorationCall>(input, 'decoration-call').flatMap(({ name, at }) => {
      const named = new Set(symbols.get(name)?.filter((id) => id.startsWith(`${at.repo}:`)));
      return [...named].map((to): Edge => ({ kind: 'calls', ...at, to, certainty: 'inferred' }));
    });
  },
};

function addFunctions(tracer: Tracer, name: string, value: Value, depth: number): void {
  const { evaluator } = tracer;
  const present = known(value);
  const symbol = is(present, 'function') ? symbolOf(present) : undefined;
  if (symbol) tracer.emit<Decoration>({ kind: 'decoration', name, symbol });
  if (depth === MAX_NESTING) return;
  const members = is(present, 'instance')
    ? [...layersOf(evaluator, present)].flatMap((layer) => layer.class.facts.members.map((it) => it.name))
    : evaluator.keys(present);
  for (const member of members) addFunctions(tracer, `${name}.${member}`, evaluator.member(present, member), depth + 1);
}

/** `['tasks', 'create']` for `request.server.tasks.create`, also where a part was put in a variable first. */
function membersOfHolder(file: CodeFile, callee: Expr): string[] {
  const members: string[] = [];
  let expr: Expr | undefined = callee;
  for (let step = 0; step < MAX_ALIASES && expr !== undefined && expr !== null && typeof expr !== 'string'; step++) {
    if (typeof expr === 'number') {
      const binding: { name: string; value?: Expr } | undefined = file.code.bindings[expr];
      if (HOLDER.test(binding?.name ?? '')) return members;
      expr = binding?.value;
    } else if (expr.kind === 'member') {
      if (HOLDER.test(expr.name) && members.length > 0) return members;
      members.unshift(expr.name);
      expr = expr.object;
    } else break;
  }
  return [];
}
