import { callsIn } from '../frameworks/shared/functions';
import { mutationsBy, sentBy } from '../frameworks/shared/shapes/sent';
import { option } from '../frameworks/shared/values';
import type { Call } from '../graph/evaluator/call';
import { type FunctionValue, is, known, type ObjectValue, optionsOf, type Value } from '../graph/evaluator/values';
import { findImpact } from '../graph/questions/impact';
import { argumentsIn, type Expr } from '../model/code-facts';
import { keyOf, type Location, locationOf, type NodeId } from '../model/ids';
import type { Inspector } from './inspector';
import type { Client } from './requests';

/** Through how many functions a body is followed on its way to a request. */
const MAX_HANDOVERS = 3;
const MUTATE = /^mutate(Async)?$/;

/** A literal that a request sends, at the call that is given it. */
export interface SentBody {
  at: Location;
  body: ObjectValue;
}

/** The literal bodies of a request: its own, or else those that the callers of its function hand down. */
export function bodiesOf(state: Inspector, client: Client): SentBody[] {
  const request = state.callsAt(client.at).find(({ index }) => index === client.callIndex);
  if (!request) return [];
  const own = [request, ...mutationsBy(request)].flatMap((sender) => {
    const body = sentBy(sender, client.isProcedure);
    return body ? { at: { ...client.at, line: sender === request ? client.at.line : sender.facts.line }, body } : [];
  });
  const settled = own.length > 0 ? own : throughOwnHook(request);
  return settled.length > 0 ? settled : handedDown(state, client, request);
}

/** `const { mutate } = useUpdate('/posts')`: the project's hook is told the URL, and `mutate` the body. */
function throughOwnHook(hook: Call): SentBody[] {
  const { file, evaluator, frame, callee } = hook;
  const made = is(callee, 'function')
    ? callsIn(hook, callee, hook).find(({ name }) => name === 'useMutation')
    : undefined;
  const mutation = made && mutationOf(made);
  if (!is(mutation, 'function')) return [];
  // By the text, since such a hook often spreads the library's result into one of its own.
  const isMutateOfHook = (expr: Expr): boolean => {
    const method = file.boundTo(expr);
    const holder =
      typeof method === 'object' && method?.kind === 'member' && MUTATE.test(method.name)
        ? file.boundTo(method.object)
        : undefined;
    return typeof holder === 'object' && holder?.kind === 'call' && holder.index === hook.index;
  };
  return file.code.calls.flatMap((facts, index) => {
    const sender = isMutateOfHook(facts.callee) ? evaluator.callAt(frame, index) : undefined;
    const body =
      sender &&
      callsIn(sender, mutation, sender)
        .map((call) => sentBy(call, false))
        .find(Boolean);
    return sender && body ? { at: locationOf(file.key, facts.line), body } : [];
  });
}

function mutationOf(hook: Call): Value {
  return known(option(hook.evaluator, hook.at(0), 'mutationFn') ?? hook.at(0) ?? null);
}

function handedDown(state: Inspector, { at, isProcedure }: Client, request: Call): SentBody[] {
  const { items } = findImpact(state.graph, [at.from], { maxDepth: MAX_HANDOVERS });
  const users = items.filter((it) => !state.isTest(it));
  const leading = new Set([at.from, ...users.map(({ id }) => id)]);
  const givers = [...new Set([at, ...users].map(keyOf))].flatMap((key) => {
    const { file, evaluator } = state.tracer(key) ?? {};
    const calls =
      file && evaluator ? file.code.calls.map((_, index) => evaluator.callAt(evaluator.moduleFrame(file), index)) : [];
    return calls.filter(givesLiteral);
  });
  const found = givers.flatMap((sender) =>
    chainsTo(request, [sender], leading).flatMap((chain) => {
      const body = sentBy(chain.at(-1) as Call, isProcedure);
      return body ? { at: locationOf(sender.file.key, sender.facts.line), body, sender, chain } : [];
    }),
  );
  // Where a call on the way settles the body by itself, it is the one to mend.
  return found.filter(({ chain }) => !chain.slice(1).some((call) => found.some((it) => isSameCall(it.sender, call))));
}

/** In place, or in a variable. */
function givesLiteral({ file, facts }: Call): boolean {
  const written = argumentsIn(facts);
  const values = written.map((it) => file.boundTo(it));
  return facts.form !== 'jsx' && values.some((it) => typeof it === 'object' && it?.kind === 'object');
}

/** The ways from the last call of a chain down to the request, through the symbols that lead there. */
function chainsTo(request: Call, chain: Call[], leading: ReadonlySet<NodeId>): Call[][] {
  const last = chain.at(-1) as Call;
  if (isSameCall(last, request)) return [chain];
  const callees = chain.length > MAX_HANDOVERS ? [] : functionsRunBy(last);
  return callees
    .filter(({ file, scope }) => scope > 0 && leading.has(file.idOf(file.scope(scope).owner)))
    .flatMap((callee) => callsIn(last, callee, last))
    .flatMap((call) => chainsTo(request, [...chain, call], leading));
}

/** A mutation's `mutate` runs the function of its hook. */
function functionsRunBy({ callee }: Call): FunctionValue[] {
  return optionsOf(callee).flatMap((it) => {
    const hook = is(it, 'external') && MUTATE.test(it.name ?? '') ? it.parent?.call : undefined;
    const run = hook ? mutationOf(hook) : it;
    return is(run, 'function') ? run : [];
  });
}

function isSameCall(a: Call, b: Call): boolean {
  return a.file === b.file && a.index === b.index;
}
