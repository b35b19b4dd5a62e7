import { writtenName } from '../../frameworks/shared/routing/handlers';
import type { Call } from '../../graph/evaluator/call';
import { type FunctionValue, is, known, type Value } from '../../graph/evaluator/values';
import { symbolOf } from '../../graph/linker/declarations';
import { semanticsOf } from '../../languages/file-kinds';
import type { CallFact, ParameterFact, Property } from '../../model/code-facts';
import type { Edge, SymbolNode } from '../../model/graph';
import { keyOf } from '../../model/ids';
import { ownerIdOf } from '../../model/owner-symbol';
import { count } from '../../text/plural';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

/** Decorators that leave a function's parameters as they are. */
const PLAIN_DECORATOR =
  /(static|class|abstract)method$|(^|\.)(a?lru_)?cached?$|atomic$|contextmanager$|override$|final$/;
const PASSES_ARGUMENTS = /^((delay|apply_async)(_on_commit)?|send(_task)?|kiq|si?)$/;
/** These call their first argument with all the others. */
const FORWARDS_ARGUMENTS = /^(add_task|to_thread|run_in_threadpool|async_task|AsyncTask|partial)$/;
/** What Django Q keeps to itself. */
const QUEUE_OPTION = /^(q_options|hook|group|save|timeout|ack_failure|sync|cached|broker|cluster|task_name)$/;
const RQ_OPTION =
  /^(job_(id|timeout)|(result_|failure_)?ttl|depends_on|at_front|description|meta|retry|repeat|pipeline|on_\w+)$/;
const TYPESCRIPT_FILE = /\.[cm]?tsx?$/;

/** Calls that fitted a function's parameters as they were, and do not fit them now. */
export function misfitCalls(change: Change): LostUse[] {
  const { before, after } = change;
  return change.comparison.symbols.flatMap(({ before: old, after: now }) => {
    if (!old || !now || old.signature === now.signature) return [];
    const queueings = queueingsOf(after, now);
    const isTask = queueings.length > 0;
    const [was, takes] = [declaredParameters(before, old, isTask), declaredParameters(after, now, isTask)];
    const wrappers = isTask ? [] : wrappersOf(after, now);
    if (!was || !takes || (!isTask && wrappers.join() !== wrappersOf(before, old).join())) return [];
    const isConstructor = now.name === 'constructor' || now.name === '__init__';
    const called = isConstructor ? ownerIdOf(now) : now.id;
    const edges = isTask ? queueings : [...new Set([now.id, called])].flatMap((id) => after.index.edgesTo(id));
    const isMeant = (call: Call, { to }: Edge): boolean =>
      isTask
        ? PASSES_ARGUMENTS.test(call.name ?? '') || queuesByName(call) || forwardsArguments(call)
        : symbolOf(functionRunBy(call)) === to;
    const linked = edges
      .filter(({ certainty }) => certainty === 'static' || isTask)
      .flatMap((at) => after.callsAt(at).flatMap((call) => (isMeant(call, at) ? { call, at } : [])));
    return [...linked, ...(isTask ? [] : guessedCalls(after, now))].flatMap(({ call, at }) =>
      misfitOf(change, { call, given: argumentsOf(call, isTask), at, called: now, was, takes, wrapper: wrappers[0] }),
    );
  });
}

/** Calls on an object of no known type, which only this method's name fits. */
function guessedCalls(state: Inspector, { id, name, path }: SymbolNode): { call: Call; at: Edge }[] {
  const edges = semanticsOf(path)?.checksArguments ? state.graph.namesakes.edgesTo(id) : [];
  return edges.flatMap((at) => state.callsAt(at).flatMap((call) => (call.name === name ? { call, at } : [])));
}

type GivenArguments = Pick<CallFact, 'args' | 'keywords' | 'form'>;

/** A call of a function whose parameters have changed. */
interface ChangedCall {
  call: Call;
  given: GivenArguments;
  at: Edge;
  called: SymbolNode;
  was: ParameterFact[];
  takes: ParameterFact[];
  /** A decorator that may change the arguments on their way. */
  wrapper: string | undefined;
}

function misfitOf(change: Change, changed: ChangedCall): LostUse[] {
  const { call, given, at, called, was, takes, wrapper } = changed;
  const fault = faultOf(call, takes, given);
  if (!fault) return [...inOldOrder(change, changed), ...byOldKeyword(change, changed)];
  if (faultOf(call, was, given)) return [];
  const isEnforced =
    call.file.semantics.checksArguments || [call.file.path, called.path].every((path) => TYPESCRIPT_FILE.test(path));
  // JavaScript leaves trailing parameters out freely; one that was put before others shifts the arguments.
  if (!isEnforced && was.every(({ name }, position) => position >= takes.length || name === takes[position]?.name))
    return [];
  const isInferred = at.certainty === 'static' ? undefined : 'the call was only inferred to reach it';
  const byWrapper = wrapper && `${wrapper} may change the arguments`;
  return [
    {
      subject: called.qualifiedName,
      problem: `${called.qualifiedName} now takes (${namesOf(takes)}), and a call ${fault}.`,
      remedy: 'Change the call, or keep the old parameters working.',
      at,
      doubt: isEnforced ? (isInferred ?? byWrapper) : 'JavaScript does not check arguments',
    },
  ];
}

/** No compiler sees that two parameters of one type have changed places under a call that was left as it is. */
function inOldOrder({ before, after }: Change, { given, at, called, was, takes }: ChangedCall): LostUse[] {
  const hasMoved = ({ name }: ParameterFact, position: number): boolean =>
    name !== '' && name !== takes[position]?.name && takes.some((it) => it.name === name);
  const moved = given.form === 'jsx' ? undefined : was.slice(0, given.args.length).find(hasMoved);
  if (!moved) return [];
  const unspaced = (text = ''): string => text.replace(/\s+/g, '');
  const lines = after
    .read(keyOf(at))
    ?.split('\n')
    .slice(at.line - 1, at.line + given.args.length);
  const [statement = ''] = /^[^;]*/.exec(unspaced(lines?.join(''))) ?? [];
  if (!unspaced(before.read(keyOf(at))).includes(statement)) return [];
  return [
    {
      subject: called.qualifiedName,
      problem: `${called.qualifiedName} now takes (${namesOf(takes)}), and a call still passes ${moved.name} in its old place.`,
      remedy: 'Change the call, or keep the old order.',
      at,
      doubt: 'the call may have been wrong before',
    },
  ];
}

/** `**kwargs` swallows the old name of a renamed parameter, so the call runs and its argument is ignored. */
function byOldKeyword({ after }: Change, { given, at, called, was, takes }: ChangedCall): LostUse[] {
  const isIn = (parameters: ParameterFact[], name: string): boolean => parameters.some((it) => it.name === name);
  const isStillRead = (name: string): boolean => after.linesOf(called).some((line) => line.includes(name));
  return was.flatMap(({ name }, position): LostUse[] => {
    const successor = takes[position];
    const isRenamed = successor !== undefined && !successor.rest && !isIn(takes, name) && !isIn(was, successor.name);
    if (!isRenamed || !given.keywords?.some(([key]) => key === name) || isStillRead(name)) return [];
    const problem = `${called.qualifiedName} now takes ${successor.name} in place of ${name}, which a call still passes.`;
    const remedy = 'Change the call, or keep the old name working.';
    const doubt = 'the keyword may be meant for what the function passes it on to';
    return [{ subject: called.qualifiedName, problem, remedy, at, doubt }];
  });
}

export function namesOf(parameters: readonly ParameterFact[]): string {
  return parameters.map(({ name }) => name || '…').join(', ');
}

/** Where a decorated function is queued as a job. */
function queueingsOf({ graph }: Inspector, { id, path }: SymbolNode): Edge[] {
  const jobs = semanticsOf(path)?.checksArguments
    ? graph.entering(id).filter(({ from }) => graph.node(from)?.kind === 'job')
    : [];
  return jobs.flatMap(({ from }) => graph.incoming(from));
}

/** Undefined for anything but a function that is called as it is declared. */
export function parametersOf(state: Inspector, symbol: SymbolNode): ParameterFact[] | undefined {
  return wrappersOf(state, symbol).length > 0 ? undefined : declaredParameters(state, symbol, false);
}

function wrappersOf(state: Inspector, symbol: SymbolNode): string[] {
  const file = state.codebase.file(keyOf(symbol));
  const names = file ? (state.scopeOf(symbol)?.decorators ?? []).map((it) => writtenName({ file }, it)) : [];
  return names.map((name) => name ?? 'its decorator').filter((name) => !PLAIN_DECORATOR.test(name));
}

function declaredParameters(state: Inspector, symbol: SymbolNode, isTask: boolean): ParameterFact[] | undefined {
  const tracer = state.tracer(keyOf(symbol));
  const scope = tracer?.file.code.scopes.find(({ named, owner }) => named && owner === symbol.qualifiedName);
  if (!tracer || !scope || symbol.kind === 'class' || symbol.kind === 'module') return undefined;
  // A task that is bound to itself is not given that.
  if (isTask)
    return (scope.decorators?.length ?? 0) <= 1
      ? scope.parameters.filter(({ name }, at) => at > 0 || name !== 'self')
      : undefined;
  const isWrapped = scope.callback !== undefined;
  const isRetyped = tracer.file.code.bindings.some((it) => it.symbol === symbol.qualifiedName && it.type !== undefined);
  return isWrapped || isRetyped || isTypedByContext(symbol, scope.parameters) ? undefined : scope.parameters;
}

/** A member that leaves a parameter bare has the type of its interface, where that parameter may be optional. */
function isTypedByContext({ path, qualifiedName, signature }: SymbolNode, parameters: ParameterFact[]): boolean {
  if (!TYPESCRIPT_FILE.test(path) || !qualifiedName.includes('.')) return false;
  const bareNames = Array.from(signature?.matchAll(/[(,]\s*([\w$]+)\s*(?=[,)])/g) ?? [], ([, name]) => name);
  return parameters.some(({ name }) => bareNames.includes(name));
}

/** What is wrong with a call's arguments, as the end of a sentence. */
export function faultOf(
  call: Call,
  parameters: readonly ParameterFact[],
  { args, keywords = [], form }: GivenArguments = call.facts,
): string | undefined {
  if (form === 'jsx' || form === 'tag' || args.some((it) => typeof it === 'object' && it?.kind === 'spread'))
    return undefined;
  const given = Math.max(0, args.length - Number(isUnbound(call)));
  const firstRest = parameters.findIndex(({ rest, isKeywordOnly }) => rest ?? isKeywordOnly);
  const positional = firstRest < 0 ? parameters : parameters.slice(0, firstRest);
  if (given > positional.length && parameters[firstRest]?.rest !== 'positional')
    return `passes ${count(given, 'argument')}`;
  const named = keywords.map(([key]) => key);
  const stray = named.find(
    (key) => typeof key === 'string' && !parameters.some(({ name, rest }) => name === key || rest === 'keywords'),
  );
  if (typeof stray === 'string') return `passes ${stray}`;
  const filled = positional.slice(0, given);
  const twice = filled.find(({ name }) => named.includes(name));
  if (twice) return `passes ${twice.name} twice`;
  const isRequired = (it: ParameterFact): boolean => !it.rest && !it.optional && it.default === undefined;
  const missing = parameters.find((it) => isRequired(it) && !filled.includes(it) && !named.includes(it.name));
  return missing && !named.includes(null) ? `lacks ${missing.name || 'an argument'}` : undefined;
}

function functionRunBy(call: Call): Value {
  return known(forwardsArguments(call) ? (call.at(0) ?? null) : call.callee);
}

/** The project's own `enqueue(name, *args, **kwargs)`. */
function queuesByName({ callee }: Call): boolean {
  if (!is(callee, 'function')) return false;
  const { owner, parameters } = callee.file.scope(callee.scope);
  return /queue/.test(owner) && parameters.map(({ rest }) => rest ?? 'name').join() === 'name,positional,keywords';
}

function forwardsArguments(call: Call): boolean {
  const isForwarder = FORWARDS_ARGUMENTS.test(call.name ?? '') || isEnqueuedByRq(call);
  return isForwarder && !is(known(call.callee), 'function');
}

/** Unless it is given `args` or `kwargs` whole. */
function isEnqueuedByRq(call: Call): boolean {
  const isSpelledOut = !call.facts.keywords?.some(([key]) => key === 'args' || key === 'kwargs');
  return call.name === 'enqueue' && isSpelledOut && is(known(call.at(0) ?? null), 'function');
}

function argumentsOf(call: Call, isTask: boolean): GivenArguments {
  const { args, keywords = [] } = call.facts;
  const options = /async_?task/i.test(call.name ?? '') ? QUEUE_OPTION : isEnqueuedByRq(call) ? RQ_OPTION : undefined;
  const isOption = ([key]: Property): boolean => typeof key === 'string' && options?.test(key) === true;
  // A partial, like a signature of Celery's, gets the rest of its arguments later.
  const andMore: Property[] = [...keywords, [null, null]];
  if (forwardsArguments(call) && call.name === 'partial') return { args: args.slice(1), keywords: andMore };
  if (isTask && call.name === 's') return { args, keywords: andMore };
  if (forwardsArguments(call) || (isTask && queuesByName(call)))
    return { args: args.slice(1), keywords: keywords.filter((it) => !isOption(it)) };
  return /^(apply_async|send_task$)/.test(call.name ?? '') ? argumentsOfTask(call) : call.facts;
}

/** Celery's `apply_async(args, kwargs)` or `send_task(name, args, kwargs)` as a call of the task. What is no literal is spread. */
function argumentsOfTask(call: Call): GivenArguments {
  const { keywords = [] } = call.facts;
  const args = call.facts.args.slice(call.name === 'send_task' ? 1 : 0);
  const [list, mapping] = ['args', 'kwargs'].map(
    (name, at) => keywords.find(([key]) => key === name || key === null)?.[1] ?? args[at],
  );
  const isList = typeof list === 'object' && list?.kind === 'array';
  const isMapping = typeof mapping === 'object' && mapping?.kind === 'object';
  return {
    args: isList ? list.items : list === undefined ? [] : [{ kind: 'spread', value: list }],
    keywords: isMapping ? mapping.properties : mapping === undefined ? [] : [[null, mapping]],
  };
}

/** `Base.method(self)`, unlike `super().method()`. */
function isUnbound({ callee, receiver, file, facts }: Call): boolean {
  const holder = typeof facts.callee === 'object' && facts.callee?.kind === 'member' ? facts.callee.object : null;
  const isOnSuper = typeof holder === 'object' && holder?.kind === 'super';
  const isOnClass = is(receiver, 'class') && !isOnSuper && file.semantics.sharesClassMembers === true;
  return isOnClass && is(callee, 'function') && !isStatic(callee);
}

function isStatic({ file, scope }: FunctionValue): boolean {
  const { self } = file.scope(scope);
  return !self || !('class' in self) || self.static === true;
}
