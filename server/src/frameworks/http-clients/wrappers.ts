import type { Expr } from '../../model/code-facts';
import { type Call, fillHoles, is, known, optionsOf, type Tracer, UNKNOWN, type Value } from '../api';
import type { Framework } from '../framework';
import { givenToBase, scopesWithin } from '../shared/functions';
import { addRequest } from '../shared/requests/findings';
import { option } from '../shared/values';
import { isConfiguredSender, SENDER } from './senders';

export const REQUEST_VERB = /^\$?(get|post|put|patch|delete|del|head|options)$/i;
const SUPPLIED_SENDER = /^\$?(api|http|request|client|(\w+F|f)etch(er)?)$/;
const SAGA = /redux-saga/;
/** For one call that names a URL. */
const MAX_FOLLOWED = 30;
const URL_FIELDS = ['url', 'path', 'endpoint', 'uri'];
const SEGMENT_NAME = /(^|[a-z_])(type|kind|resource|action|entity|model|collection|section|operation|report)$/i;

/**
 * A project's own wrappers, such as a hook or a client class that adds `/api`. A call that is given something like a
 * URL is followed until a library sends it.
 */
export const requestWrappers: Framework = {
  name: 'request wrappers',
  language: 'any',

  follows(call, tracer) {
    if (!mayPassUrl(call) && !takesSegment(call.callee, tracer) && !isConfiguredSender(call, tracer)) return false;
    const followed = tracer.remember(requestWrappers, () => new Map<Call, number>());
    const origin = tracer.originOf(call);
    const times = followed.get(origin) ?? 0;
    followed.set(origin, times + 1);
    return times < MAX_FOLLOWED;
  },

  /** `client.get('/users')`, where nothing says what the client is, is worth trying against the routes. */
  onCall(call, tracer) {
    const name = call.name ?? '';
    if (name === 'call') return followCalled(call, tracer);
    if (!REQUEST_VERB.test(name)) return guessSender(call, tracer);
    if (call.receiver === undefined || isHandlerLast(call)) return;
    const callee = known(call.callee);
    if (is(callee, 'external') && !/\(\)|=>/.test(callee.path.replace(/^\w*\(\)/, ''))) return;
    const url = is(call.at(0), 'object') ? option(call.evaluator, call.at(0), 'url') : call.at(0);
    const isPath = optionsOf(url ?? null).some((it) => typeof it === 'string' && /^\/\w/.test(fillHoles(it, () => '')));
    const certainty = isDeclaredTransport(callee) ? { base: UNKNOWN } : { isGuess: true };
    if (isPath && !call.frame.caller) addRequest(tracer, call, { url, method: name.replace('$', ''), ...certainty });
  },
};

/** `send.call(this, url)`, and redux-saga's `call(send, url)` and `call([api, api.get], url)`. */
function followCalled(call: Call, tracer: Tracer): void {
  const [, ...given] = call.args;
  if (is(call.receiver, 'function')) {
    if (given.some((it) => typeof it === 'string' && isUrlLike(it))) tracer.run(call.receiver, given, call);
    return;
  }
  const [first, ...args] = call.facts.args;
  if (first !== undefined && is(call.callee, 'external') && SAGA.test(call.callee.module))
    tracer.showAs(call, calledByEffect(first), args);
}

function calledByEffect(given: Expr): Expr {
  if (typeof given !== 'object' || given?.kind !== 'array') return given;
  const [context = null, method = null] = given.items;
  return typeof method === 'string' ? { kind: 'member', object: context, name: method } : method;
}

/** An interface's `post(url, data)` says what it is, wherever its implementation comes from. */
function isDeclaredTransport(callee: Value): boolean {
  if (!is(callee, 'function') || !is(callee.self, 'instance') || !callee.self.class.facts.isInterface) return false;
  return /^(url|uri|endpoint)$/.test(callee.file.scope(callee.scope).parameters[0]?.name ?? '');
}

/** `$api('/api/users', { method })`, where a plugin or a prop supplies the function. */
function guessSender(call: Call, tracer: Tracer): void {
  if (call.frame.caller || !SUPPLIED_SENDER.test(call.name ?? '') || isHandlerLast(call)) return;
  const callee = known(call.callee);
  const isSupplied = is(callee, 'unknown') || (is(callee, 'external') && /\(\)\./.test(callee.path));
  const urls = isSupplied ? optionsOf(call.at(0) ?? null) : [];
  for (const url of urls.filter((it) => typeof it === 'string' && /^\/\w/.test(it)))
    addRequest(tracer, call, { url, method: option(call.evaluator, call.at(1), 'method'), isGuess: true });
}

function mayPassUrl(call: Call): boolean {
  const isSender = SENDER.test(call.name ?? '');
  const mayBeUrl = (value: Value | undefined): boolean =>
    optionsOf(value ?? null).some((it) => typeof it === 'string' && (isUrlLike(it) || (isSender && isSegment(it))));
  // An endpoint's description may make its path from the ids.
  const givesUrl = (value: Value | undefined): boolean =>
    is(value, 'function') && mayBeUrl(call.evaluator.invoke(value));
  // Once inside a wrapper, what it was given may sit in a closure or a field.
  const { caller } = call.frame;
  if (
    caller &&
    (isSender || (is(call.callee, 'function') && call.callee.closure.args && call.callee.closure.file === call.file))
  )
    return true;
  if (isSender && is(call.receiver, 'instance') && call.receiver.creation?.args.some(mayBeUrl)) return true;
  // A generated client binds each request in one function, and sends it from another.
  const bound = is(call.callee, 'function')
    ? (call.callee.boundBy?.at(1) ?? call.callee.closure.args?.at(0))
    : undefined;
  return [...call.args.slice(0, 3), call.keywords ?? null, bound ?? null, ...givenToBase(call)].some(
    (argument) =>
      mayBeUrl(argument) ||
      (isSender && is(argument, 'array') && argument.items.some(mayBeUrl)) ||
      (is(argument, 'object') &&
        (call.facts.form === 'jsx' ? argument.keys().filter(isUrlProp) : URL_FIELDS).some(
          (name) => mayBeUrl(argument.get(name)) || givesUrl(argument.get(name)),
        )),
  );
}

/** A function that puts a parameter into a path, where that is a word rather than an id: `/reports/${type}`. */
function takesSegment(callee: Value, tracer: Tracer): boolean {
  if (!is(callee, 'function')) return false;
  const { file, scope } = callee;
  const facts = file.scope(scope);
  if (!facts.parameters.some(({ name }) => SEGMENT_NAME.test(name))) return false;
  const isSegmentParameter = (part: Expr): boolean => {
    const binding = typeof part === 'number' ? file.code.bindings[part] : undefined;
    return binding?.scope === scope && SEGMENT_NAME.test(binding.name);
  };
  const isPath = (expr: Expr): boolean =>
    typeof expr === 'object' &&
    expr?.kind === 'template' &&
    expr.parts.some(
      (part, at) => typeof part === 'string' && part.endsWith('/') && isSegmentParameter(expr.parts[at + 1] ?? null),
    );
  return tracer.remember(facts, () =>
    scopesWithin(file, scope)
      .flatMap((it) => file.scope(it).calls)
      .some((index) => file.code.calls[index]?.args.some(isPath)),
  );
}

function isHandlerLast(call: Call): boolean {
  return call.count > 1 && optionsOf(call.at(call.count - 1) ?? null).some((it) => is(it, 'function'));
}

function isUrlProp(name: string): boolean {
  return /(url|uri|endpoint)$|^action$/i.test(name);
}

function isUrlLike(written: string): boolean {
  const text = written.replace(/^(GET|POST|PUT|PATCH|DELETE) (?=\/)/, '');
  return (
    text.length < 300 && text.includes('/') && !/[\s<>]|^\.\.?\//.test(text) && /\w/.test(fillHoles(text, () => ''))
  );
}

function isSegment(text: string): boolean {
  return /^[\w.-]+$/.test(text);
}
