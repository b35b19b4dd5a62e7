import type { Expr } from '../../model/code-facts';
import type { Edge } from '../../model/graph';
import type { NodeId } from '../../model/ids';
import {
  type Call,
  type CodeFile,
  enter,
  type Frame,
  type InstanceValue,
  is,
  known,
  layersOf,
  memberValue,
  type Site,
  symbolOf,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { findingsOf } from '../shared/assembly-input';
import { scopesWithin, seenAlone } from '../shared/functions';

interface HandedCall {
  kind: 'handed-call';
  at: Site;
  to: NodeId;
}

const MAX_HANDOVERS = 3;
const MAX_ALIASES = 4;

/**
 * Code without types gets its collaborators as parameters: `routes(db, orders)`, `new Controller(service)`. What a caller
 * is seen to hand over tells what the calls on such a parameter reach. Another caller may hand something else.
 */
export const handedObjects: Framework = {
  name: 'handed objects',
  language: 'any',

  onCall(call, tracer) {
    if (call.depth === 0) readHandover(tracer, call, 0);
  },

  assembleEdges(input) {
    const calls = findingsOf<HandedCall>(input, 'handed-call');
    const edges = calls.map(({ at, to }): Edge => ({ kind: 'calls', ...at, to, certainty: 'inferred' }));
    return [...new Map(edges.map((edge) => [`${edge.from} ${edge.line} ${edge.to}`, edge])).values()];
  },
};

function readHandover(tracer: Tracer, call: Call, depth: number): void {
  const { callee, facts } = call;
  if ((!is(callee, 'function') && !is(callee, 'class')) || (facts.args.length === 0 && !facts.keywords)) return;
  const scope = is(callee, 'function') ? callee.scope : callee.facts.construct;
  const hasUntyped = scope !== undefined && callee.file.scope(scope).parameters.some(({ type }) => type === undefined);
  if (!hasUntyped || ![...call.args, call.keywords ?? null].some((it) => hasMethods(it, 0))) return;
  if (is(callee, 'function')) readUses(tracer, enter(callee, call, call), depth);
  else if (is(call.result, 'instance'))
    for (const frame of methodFrames(call, call.result)) readUses(tracer, frame, depth);
}

/** An object of the project's with code on it, or options that hold one. */
function hasMethods(argument: Value, depth: number): boolean {
  const value = known(argument);
  if (is(value, 'instance') || is(value, 'module')) return true;
  if (!is(value, 'object') || depth > 1) return false;
  const members = value.keys().map((key) => value.get(key) ?? null);
  return members.some((it) => (is(it, 'function') && symbolOf(it) !== undefined) || hasMethods(it, depth + 1));
}

function methodFrames({ evaluator }: Call, instance: InstanceValue): Frame[] {
  return [...layersOf(evaluator, instance)].flatMap((layer) => {
    const methods = layer.class.facts.members.filter(({ kind }) => kind === 'method');
    const values = methods.map((member) => memberValue(evaluator, instance, layer, member));
    return [layer.frame, ...values.flatMap((it) => (is(it, 'function') ? enter(it, undefined) : []))];
  });
}

function readUses(tracer: Tracer, frame: Frame, depth: number): void {
  const { file, scope } = frame;
  for (const index of scope > 0 ? scopesWithin(file, scope).flatMap((it) => file.scope(it).calls) : []) {
    const { callee, args = [] } = file.code.calls[index] ?? {};
    const isHanded = (expr: Expr | undefined): boolean => comesFromCaller(file, expr, scope, 0);
    if (isHanded(callee)) addCall(tracer, tracer.evaluator.callAt(frame, index));
    if (depth < MAX_HANDOVERS && args.some(isHanded))
      readHandover(tracer, tracer.evaluator.callAt(frame, index), depth + 1);
  }
}

function addCall(tracer: Tracer, call: Call): void {
  const to = symbolOf(known(call.callee));
  if (to && is(known(seenAlone(call).callee), 'unknown')) addHandedCall(tracer, tracer.siteOf(call), to);
}

/** An inferred call that only the file which hands something over can see. */
export function addHandedCall(tracer: Tracer, at: Site, to: NodeId): void {
  tracer.emit<HandedCall>({ kind: 'handed-call', at, to });
}

/** Whether an expression starts at a parameter of `scope`, or at a field of its object. */
function comesFromCaller(file: CodeFile, expr: Expr | undefined, scope: number, steps: number): boolean {
  if (typeof expr === 'number')
    return steps < MAX_ALIASES && comesFromCaller(file, file.code.bindings[expr]?.value, scope, steps + 1);
  if (typeof expr !== 'object' || expr === null) return false;
  if (expr.kind === 'parameter') return expr.scope === scope;
  if (expr.kind !== 'member') return false;
  const isField = typeof expr.object === 'object' && expr.object?.kind === 'this';
  return isField || comesFromCaller(file, expr.object, scope, steps);
}
