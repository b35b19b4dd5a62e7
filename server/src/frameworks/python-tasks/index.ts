import { MODULE_SYMBOL } from '../../model/ids';
import {
  type Call,
  type ClassValue,
  externalBases,
  type ExternalValue,
  type FunctionValue,
  instanceOf,
  is,
  known,
  plainText,
  symbolOf,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { addEntry, addSend, type SendFinding } from '../shared/entries/findings';
import { objectsWithKey } from '../shared/literals';
import { keyword } from '../shared/routing/python-routers';
import { callNamed, option, plainTextsIn } from '../shared/values';

const PACKAGES = /^(celery|dramatiq|huey|taskiq|procrastinate|rq|django[-_](rq|q2?|tasks)|django)$/;
const TASK_DECORATOR = /^(shared_task|(db_)?(periodic_)?task|actor|job)$/;
/** The methods with which a task is queued. Huey's are queued by calling them. */
const QUEUES_TASK =
  /^(delay(_on_commit)?|apply_async(_on_commit)?|si?|signature|chunks|(star)?map|send(_with_options)?|kiq|defer(_async)?|a?enqueue|schedule)$/;
/** Functions that queue a function or a dotted name, by where they take it. */
const TASK_ARGUMENT = new Map(
  Object.entries({
    send_task: 0,
    signature: 0,
    enqueue: 0,
    enqueue_call: 0,
    async_task: 0,
    AsyncTask: 0,
    enqueue_in: 1,
    enqueue_at: 1,
  }),
);

/** Celery, RQ and their kin, where a job is a function that goes by its dotted name. */
export const pythonTasks: Framework = {
  name: 'python tasks',
  language: 'python',
  packages: [PACKAGES],

  /** Celery's beat schedule names its tasks. */
  onFile(tracer) {
    // A literal keeps no line of its own.
    const at = { ...tracer.locate(tracer.file, 1), from: tracer.file.idOf(MODULE_SYMBOL) };
    for (const entry of objectsWithKey(tracer, ['schedule'])) {
      const name = plainText(option(tracer.evaluator, entry, 'task'));
      if (name) tracer.emit<SendFinding>({ kind: 'send', entry: 'job', name, at });
    }
  },

  onDecorated(handler, tracer) {
    const task = taskOf(handler, tracer);
    if (task) addEntry(tracer, undefined, { entry: 'job', ...task, handler: symbolOf(handler) });
  },

  onClass(value, tracer) {
    const name = nameOfTaskClass(value, tracer);
    const handler = name && symbolOf(tracer.evaluator.member(instanceOf(value), 'run'));
    if (name && handler) addEntry(tracer, undefined, { entry: 'job', name, framework: 'celery', handler });
  },

  onCall(call, tracer) {
    const ofClass = QUEUES_TASK.test(call.name ?? '') ? nameOfTaskObject(call.receiver, tracer) : undefined;
    if (ofClass !== undefined) return addSend(tracer, call, { entry: 'job', name: ofClass });
    const callee = known(call.callee);
    const target = queuedBy(call) ?? callee;
    const task = is(target, 'function') ? taskOf(target, tracer) : undefined;
    if (task && (target !== callee || task.framework === 'huey'))
      addSend(tracer, call, { entry: 'job', name: task.name });
    else if (is(callee, 'external') && PACKAGES.test(callee.package)) readEnqueue(call, callee, tracer);
  },
};

/** Celery also takes a subclass of `Task` with a `name` and a `run`. */
function nameOfTaskClass(value: ClassValue, { evaluator }: Tracer): string | undefined {
  const isTask =
    value.facts.extends.length > 0 && externalBases(evaluator, value).some((it) => it.package === 'celery');
  return isTask ? plainText(evaluator.ownMember(value, 'name')) : undefined;
}

/** An object of such a class, which `register_task` gives back. */
function nameOfTaskObject(value: Value | undefined, tracer: Tracer): string | undefined {
  const task = known(callNamed(value, 'register_task')?.at(0) ?? value ?? null);
  if (is(task, 'class')) return nameOfTaskClass(task, tracer);
  return is(task, 'instance') ? nameOfTaskClass(task.class, tracer) : undefined;
}

/** The task of `task.delay(...)`, and of `partial(task.delay, ...)`. */
function queuedBy({ name, facts, evaluator, frame }: Call): FunctionValue | undefined {
  const method = name === 'partial' ? facts.args[0] : facts.callee;
  if (typeof method !== 'object' || method?.kind !== 'member' || !QUEUES_TASK.test(method.name)) return undefined;
  // Django's `task.using(priority=1)` gives the task back.
  const { object } = method;
  const before =
    typeof object === 'object' && object?.kind === 'call' ? evaluator.callAt(frame, object.index) : undefined;
  const task = before?.name === 'using' ? before.receiver : evaluator.evaluate(object, frame);
  return is(task, 'function') ? task : undefined;
}

/** Such a call makes a job of any function. */
function readEnqueue(call: Call, { name: method = '', package: framework }: ExternalValue, tracer: Tracer): void {
  const position = TASK_ARGUMENT.get(method);
  const given = position === undefined ? undefined : (call.argument('func', position) ?? call.argument('name'));
  const handler = known(given ?? null);
  const names = is(handler, 'function')
    ? [taskOf(handler, tracer)?.name ?? dottedName(handler, tracer)]
    : plainTextsIn(given);
  for (const name of names) {
    if (is(handler, 'function')) addEntry(tracer, call, { entry: 'job', name, framework, handler: symbolOf(handler) });
    addSend(tracer, tracer.originOf(call), { entry: 'job', name });
  }
}

function taskOf(target: FunctionValue, tracer: Tracer): { name: string; framework: string } | undefined {
  const { decorators, owner } = target.file.scope(target.scope);
  for (const value of tracer.evaluateAll(decorators, target.closure).map(known)) {
    if (!is(value, 'external') || !PACKAGES.test(value.package)) continue;
    const { call, package: framework } = value;
    if (!TASK_DECORATOR.test((call ? value.parent : value)?.name ?? '')) continue;
    const given = call && plainText(keyword(call, 'name') ?? keyword(call, 'actor_name'));
    return { framework, name: given ?? (framework === 'dramatiq' ? owner : dottedName(target, tracer)) };
  }
  return undefined;
}

/** From the outermost folder that is a package. Without one, from the root or its `src`. */
function dottedName({ file, scope }: FunctionValue, tracer: Tracer): string {
  const parts = file.path.replace(/(\/__init__)?\.py$/, '').split('/');
  const isPackage = (_: string, at: number): boolean =>
    tracer.hasFile(file.repo, `${parts.slice(0, at + 1).join('/')}/__init__.py`);
  const outermost = parts.findIndex(isPackage);
  return [...parts.slice(outermost < 0 ? parts.indexOf('src') + 1 : outermost), file.scope(scope).owner].join('.');
}
