import { REQUEST_PART } from '../../model/code-facts';
import type { Call } from '../evaluator/call';
import { type ExternalValue, is, known, optionsOf, stepsOf, type Value } from '../evaluator/values';

/** Modules of the two runtimes, and HTTP clients, whose objects never hand back one of the project's. */
const KEEPS_TO_ITSELF =
  /^(node:)?(crypto|zlib|child_process|path|os|hashlib|hmac|re|datetime|decimal|logging|pathlib|subprocess|urllib|uuid|axios|ky|got|httpx|requests)\b(?!-)/;
const DICTIONARY_NAME =
  /(^|_)(context|ctx|kwargs|params|data|headers|options|dict|attrs|defaults|env|extra|payload|ret|state)$/;
const PYTHON_COLLECTION = /^(dict|set|frozenset|list|defaultdict|OrderedDict|Counter|deque)(\(\)|<>)$/i;
const SESSION_STATEMENT = /^\s*(PRAGMA|SET|BEGIN|COMMIT|ROLLBACK|SAVEPOINT|VACUUM|SHOW|SELECT 1)\b/;

/** Whether a call with no target in the project cannot have one. */
export function isCertainlyForeign(callee: Value, call: Call): boolean {
  if (isOnCollection(call) || isSessionUpkeep(call)) return true;
  if (is(callee, 'external')) {
    // A relative import that leads nowhere was ours until its file went.
    if (/^(\.|[@~]\/)/.test(callee.module) && /^[^(]*(\(\)\.\w+)?$/.test(callee.path)) return false;
    return call.receiver === undefined || !(call.evaluator.libraries.isProxy(callee) || mayHoldOurs(callee));
  }
  const receiver = known(call.receiver ?? callee);
  if (call.receiver === undefined) return false;
  return is(receiver, 'function') || typeof receiver === 'number' || changesCollection(call);
}

/** A method of what a library made, as opposed to `request.order.cancel`, on what the project put there. */
export function isLibrarysOwn(callee: Value): boolean {
  return is(callee, 'external') && !isPutOnRequest(callee);
}

function isPutOnRequest({ path }: ExternalValue): boolean {
  const [, part] = /(?:=>|Request<>)\.(\w+)(?:\.\w+)+$/.exec(path) ?? [];
  return part !== undefined && !REQUEST_PART.test(part);
}

/** A library may hand back, or pass to a callback, an object of ours. What it exports or constructs is its own. */
function mayHoldOurs(value: ExternalValue): boolean {
  if (!/\(\)|\[\]|<>/.test(value.path) || KEEPS_TO_ITSELF.test(value.package || value.path)) return false;
  if (isPutOnRequest(value)) return true;
  return stepsOf(value).some(({ call, parent, typeArgs }) => {
    if (typeArgs?.some((argument) => is(argument, 'instance'))) return value.parent?.typeArgs === undefined;
    return call !== undefined && call.facts.form !== 'new' && !/^[A-Z]/.test(parent?.name ?? '') && parent?.path !== '';
  });
}

/** Python's dictionaries and lists share two method names with every repository class. */
function changesCollection(call: Call): boolean {
  if (!call.file.semantics.hasDictionaries) return false;
  if (call.name === 'insert') return call.count === 2 && typeof call.at(0) === 'number';
  if (call.name !== 'update' || call.count > 1) return false;
  if (isOnItem(call) && call.count === 1) return true;
  return (
    optionsOf(call.receiver ?? null).some((it) => is(it, 'object')) || DICTIONARY_NAME.test(call.receiverName ?? '')
  );
}

function isOnCollection({ receiver, file }: Call): boolean {
  const holder = known(receiver ?? null);
  return file.semantics.hasDictionaries === true && is(holder, 'external') && PYTHON_COLLECTION.test(holder.path);
}

/** A setting of the connection, or the commit of a generator that only lends its session to other code. */
function isSessionUpkeep(call: Call): boolean {
  if (call.name === 'commit') return call.count === 0 && call.file.scope(call.facts.scope).isGenerator === true;
  const given = call.name === 'execute' ? call.at(0) : undefined;
  // The text may be wrapped: `text('SELECT 1')`.
  const statement = is(given, 'external') ? given.call?.at(0) : given;
  return typeof statement === 'string' && SESSION_STATEMENT.test(statement);
}

/** `settings["colors"].update(more)`. */
function isOnItem({ facts: { callee } }: Call): boolean {
  const receiver = typeof callee === 'object' && callee?.kind === 'member' ? callee.object : null;
  return typeof receiver === 'object' && receiver?.kind === 'index' && typeof receiver.key === 'string';
}
