import {
  type Call,
  definitionOf,
  instanceFrom,
  invoke,
  is,
  known,
  optionsOf,
  plainText,
  type Tracer,
  UNKNOWN,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { objectOf } from '../shared/tables/reading/chains';
import { entriesOf } from '../shared/tables/reading/values';
import { addAttachedCall, attach } from './context-objects';

/** Awilix hands out what was registered under a name: by `resolve`, on its `cradle`, or as a parameter of that name. */
export const awilix: Framework = {
  name: 'awilix',
  language: 'javascript',
  packages: [/^awilix/],

  // What it hands out is the project's own, so a call on that which finds no target is a blind spot.
  libraryResult: (_, callee) => (callee.package === 'awilix' && callee.name === 'resolve' ? UNKNOWN : undefined),
  libraryMember: ({ object }) => (object.package === 'awilix' && object.name === 'cradle' ? UNKNOWN : undefined),

  onCall(call, tracer) {
    if (call.depth > 0) return;
    if (call.name === 'register') readRegistrations(call, tracer);
    const isOurs = optionsOf(call.callee).some((it) => is(it, 'function'));
    const members = isOurs ? [] : namesAskedBy(call);
    if (members.length > 0) addAttachedCall(tracer, call, members);
  },
};

function readRegistrations(call: Call, tracer: Tracer): void {
  const name = plainText(call.at(0));
  const registrations = name === undefined ? entriesOf(call.at(0)) : [[name, call.at(1) ?? null] as const];
  for (const [key, resolver] of registrations) attach(tracer, key, madeBy(resolver) ?? null);
}

/** The object of `asClass(Kilns).singleton()`, and the same for a function's and a value's. */
function madeBy(resolver: Value): Value | undefined {
  for (let step = known(resolver); is(step, 'external') && step.package === 'awilix'; step = step.parent ?? null) {
    const { call } = step;
    const given = call?.at(0);
    if (call?.name === 'asClass') return instanceFrom(given);
    if (call?.name === 'asValue') return given;
    if (call?.name === 'asFunction' && is(given, 'function')) return invoke(call.evaluator, given);
  }
  return undefined;
}

/** `kilns` and `fire` for `resolve('kilns').fire()` and `this.kilns.fire()`; `fire` alone for `cradle.fire()`. */
function namesAskedBy(call: Call): string[] {
  const { name, receiverName, evaluator, frame, facts } = call;
  if (name === undefined) return [];
  const holder = definitionOf(evaluator, objectOf(facts.callee) ?? null, frame);
  const { expr } = holder;
  const lookup =
    typeof expr === 'object' && expr?.kind === 'call' ? evaluator.callAt(holder.frame, expr.index) : undefined;
  const resolved = lookup?.name === 'resolve' ? plainText(lookup.at(0)) : undefined;
  if (resolved !== undefined) return [resolved, name];
  if (known(call.callee) !== UNKNOWN) return [];
  return receiverName && receiverName !== 'cradle' ? [receiverName, name] : [name];
}
