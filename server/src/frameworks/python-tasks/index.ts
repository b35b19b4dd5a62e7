import { MODULE_SYMBOL } from '../../model/ids';
import { UNKNOWN_FRAMEWORK } from '../../model/surface';
import {
  type Call,
  type ClassValue,
  externalBases,
  type ExternalValue,
  instanceOf,
  is,
  known,
  optionsOf,
  plainText,
  symbolOf,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { addEntry, addSend, addSends, handledNames, type SendFinding } from '../shared/entries/findings';
import { memberByDottedName, namesFromCaller, scopesWithin } from '../shared/functions';
import { addGap } from '../shared/gaps';
import { handedValues } from '../shared/handed-values';
import { objectsWithKey } from '../shared/literals';
import { keyword } from '../shared/routing/python-routers';
import { objectOf } from '../shared/tables/reading/chains';
import { callNamed, option } from '../shared/values';
import { dottedName, isTaskDecorator, PACKAGES, standsForAnother, taskOf } from './tasks';

/** The methods with which a task is queued. Huey's are queued by calling them. */
const QUEUES_TASK =
  /^(delay(_on_commit)?|apply_async(_on_commit)?|si?|signature|chunks|(star)?map|(send|message)(_with_options)?|kicker|configure|kiq|defer(_async)?|a?enqueue|schedule)$/;
/** Those that nothing else is called. */
const ONLY_QUEUES = /^(delay|apply_async)(_on_commit)?$|^kiq$/;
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
    if (task && !standsForAnother(handler))
      addEntry(tracer, undefined, { entry: 'job', ...task, handler: symbolOf(handler) });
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
    if (is(callee, 'external') && isTaskDecorator(callee)) readAppliedDecorator(call, callee, tracer);
    const queued = tasksQueuedBy(call, tracer);
    if (queued.length > 0) {
      const isGuess = queued.length > 1 || undefined;
      for (const name of namesFromCaller(call, (it) => tasksQueuedBy(it, tracer)))
        addSend(tracer, tracer.originOf(call), { entry: 'job', name, isGuess });
      return;
    }
    if (is(callee, 'external') && PACKAGES.test(callee.package) && TASK_ARGUMENT.has(callee.name ?? ''))
      readEnqueue(call, callee, tracer);
    else if (call.depth === 0 && ONLY_QUEUES.test(call.name ?? '') && !is(callee, 'function') && !isSignature(call))
      readUnknownTask(call, tracer);
  },

  /** A wrapper that is told its task, or the task's name. */
  follows(call, tracer) {
    const isTask = (it: Value): boolean => is(it, 'function') && taskOf(it, tracer) !== undefined;
    const queues = takesTask(call) && handedValues(call).some((it) => typeof it === 'string' || isTask(it));
    return queues && 'alone';
  },
};

/** `app.task(send)`, or `app.task(name='send')(send)`. */
function readAppliedDecorator(call: Call, decorator: ExternalValue, tracer: Tracer): void {
  const handler = call.at(0);
  if (!is(handler, 'function') || standsForAnother(handler)) return;
  const given = keyword(decorator.call ?? call, 'name');
  const names = handledNames(tracer, call, 'job', given ?? dottedName(handler, tracer));
  for (const name of names)
    addEntry(tracer, call, { entry: 'job', name, framework: decorator.package, handler: symbolOf(handler) });
}

/** A decorator that cannot be read has made a task of a function, if that is queued like one. With none, nothing has. */
function readUnknownTask(call: Call, tracer: Tracer): void {
  const task = known(call.receiver ?? null);
  if (!is(task, 'function')) return addGap(tracer, call, { kind: 'send', method: 'job' });
  const job = { entry: 'job', name: dottedName(task, tracer), isGuess: true } as const;
  if (task.file.scope(task.scope).decorators?.length)
    addEntry(tracer, call, { ...job, framework: UNKNOWN_FRAMEWORK, handler: symbolOf(task) });
  addSend(tracer, call, job);
}

function takesTask({ callee }: Call): boolean {
  if (!is(callee, 'function')) return false;
  const { file, scope } = callee;
  const queues = (index: number): boolean => {
    const name = callee.file.lastNameOf(file.code.calls[index]?.callee) ?? '';
    return ONLY_QUEUES.test(name) || TASK_ARGUMENT.has(name);
  };
  return scopesWithin(file, scope).some((it) => file.scope(it).calls.some(queues));
}

/** What `task.s()` or `chain(…)` gave, whose tasks are counted there. */
function isSignature({ facts, receiver }: Call): boolean {
  const written = objectOf(facts.callee);
  return (
    (is(receiver, 'external') && receiver.call !== undefined) ||
    (typeof written === 'object' && written?.kind === 'call')
  );
}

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

/** The tasks of `task.delay(...)`, and of a call that is handed `task.delay`. Huey's are queued by calling them. */
function tasksQueuedBy(call: Call, tracer: Tracer): string[] {
  const { evaluator, facts, frame } = call;
  const holders = [facts.callee, ...facts.args].flatMap((method) =>
    typeof method === 'object' && method?.kind === 'member' && QUEUES_TASK.test(method.name) ? [method.object] : [],
  );
  const queued = holders.flatMap((object) => {
    // Django's `task.using(priority=1)` gives the task back.
    const before =
      typeof object === 'object' && object?.kind === 'call' ? evaluator.callAt(frame, object.index) : undefined;
    return optionsOf((before?.name === 'using' ? before.receiver : evaluator.evaluate(object, frame)) ?? null);
  });
  const called = known(call.callee);
  const ownTask = is(called, 'function') ? taskOf(called, tracer) : undefined;
  if (ownTask?.framework === 'huey') return [ownTask.name];
  return queued.flatMap((it) => {
    if (is(it, 'external')) return it.package === 'celery' && it.parent?.name === 'tasks' ? (it.name ?? []) : [];
    return is(it, 'function') ? (taskOf(it, tracer)?.name ?? []) : [];
  });
}

/** Such a call makes a job of any function. */
function readEnqueue(call: Call, { name: method = '', package: framework }: ExternalValue, tracer: Tracer): void {
  const givenTo = (it: Call): Value | undefined =>
    it.argument('func', TASK_ARGUMENT.get(method)) ?? it.argument('name');
  const given = known(givenTo(call) ?? null);
  // Celery's names need not be paths, and its tasks declare themselves.
  const handler = framework === 'celery' ? given : (memberByDottedName(call, plainText(given)) ?? given);
  if (!is(handler, 'function')) return addSends(tracer, call, { entry: 'job' }, givenTo);
  const name = taskOf(handler, tracer)?.name ?? dottedName(handler, tracer);
  addEntry(tracer, call, { entry: 'job', name, framework, handler: symbolOf(handler) });
  addSend(tracer, tracer.originOf(call), { entry: 'job', name });
}
