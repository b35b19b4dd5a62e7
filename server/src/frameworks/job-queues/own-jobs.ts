import type { NodeId } from '../../model/ids';
import type { SurfaceKind } from '../../model/node-kinds';
import { type Call, is, plainText, symbolOf, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { addEntry, addSend } from '../shared/entries/findings';
import { decoratorCallsOf } from '../shared/functions';
import { objectsWithKey } from '../shared/literals';
import { handlerOf, writtenName } from '../shared/routing/handlers';
import { objectOf } from '../shared/tables/reading/chains';
import { classesOf } from '../shared/tables/reading/classes';
import { flattened, option, plainTextsIn } from '../shared/values';

const ABOUT_JOBS = /job|task|queue|worker/i;
const HANDLER_KEYS = ['handler', 'run', 'process', 'execute'];
const SENDS = /^(trigger|enqueue|dispatch|schedule|queue|add|run|send|start)_?(job|task)$/i;
/** These count only with an object that has the job's name. */
const QUEUES = /^(queue|enqueue|dispatch|schedule|trigger)(All|Many|Bulk)?$/;
const ADDS = /^(add|send|publish|push)$/;
const DECLARES_JOB = /^(\w+_|On)?(actor|job|task)$/i;
const DECLARES_EVENT = /^(on_?event|listen(er|s_to)?)$/i;
const JOB_CLASS = /\w(Job|Task)$/;
const QUEUES_ITSELF = /^(schedule|enqueue|dispatch|queue|delay|perform_?(later|async))$/i;

/**
 * A project's own job system, whose providers are often too many layers away to follow. A definition with a name and a
 * handler, and a call that asks for a job of that name, count only together.
 */
export const ownJobs: Framework = {
  name: 'own jobs',
  language: 'any',

  onFile(tracer) {
    const { evaluator, file } = tracer;
    for (const definition of ABOUT_JOBS.test(file.path) ? objectsWithKey(tracer, HANDLER_KEYS) : []) {
      const setting = (key: string, of = definition): string | undefined => plainText(option(evaluator, of, key));
      const name =
        setting('name', option(evaluator, definition, 'trigger') ?? null) ?? setting('id') ?? setting('name');
      const handler = HANDLER_KEYS.map((key) => handlerOf(option(evaluator, definition, key))).find(Boolean);
      addJob(tracer, name, handler);
    }
  },

  onDecorated(handler, tracer) {
    const { decorators = [], owner } = handler.file.scope(handler.scope);
    for (const decorator of decorators) {
      const written = writtenName(handler, decorator)?.split('.').at(-1) ?? '';
      const entry = DECLARES_JOB.test(written) ? 'job' : DECLARES_EVENT.test(written) ? 'event' : undefined;
      if (!entry) continue;
      const [call] = decoratorCallsOf(tracer, [decorator], handler.closure);
      const isOwn = is(call?.callee ?? tracer.evaluator.evaluate(decorator, handler.closure), 'function');
      const given = call && nameIn(call.argument('actor_name') ?? call.argument('name', 0));
      if (isOwn) addJob(tracer, given ?? owner, symbolOf(handler), entry);
    }
  },

  onClass(owner, tracer) {
    if (JOB_CLASS.test(owner.facts.name)) {
      const methods = ['perform', ...HANDLER_KEYS].map(
        (name) => owner.facts.members.find((it) => it.name === name)?.symbol,
      );
      const symbol = methods.find(Boolean);
      addJob(tracer, owner.facts.name, symbol && owner.file.idOf(symbol));
    }
    // arq lists its jobs in a class of settings.
    const listed = owner.facts.name.endsWith('WorkerSettings') ? tracer.evaluator.ownMember(owner, 'functions') : null;
    for (const job of flattened(listed).filter((it) => is(it, 'function')))
      addJob(tracer, job.file.scope(job.scope).owner, symbolOf(job));
  },

  onCall(call, tracer) {
    if (call.depth > 0) return;
    const entry = call.name === 'emit' && is(call.callee, 'function') ? 'event' : 'job';
    for (const name of entry === 'event' ? plainTextsIn(call.at(0)) : jobsAskedFor(call))
      addSend(tracer, call, { entry, name, isGuess: true, needsMatch: true });
  },
};

function jobsAskedFor(call: Call): string[] {
  const { name = '' } = call;
  if (SENDS.test(name)) return [nameIn(call.at(0)) ?? []].flat();
  const [job] = QUEUES_ITSELF.test(name) ? classesOf(call.receiver) : [];
  if (job && JOB_CLASS.test(job.facts.name)) return [job.facts.name];
  const described = QUEUES.test(name) ? flattened(call.at(0)).filter((it) => is(it, 'object')) : [];
  if (described.length > 0) return described.flatMap((it) => nameIn(it) ?? []);
  return isOnOwnQueue(call) ? plainTextsIn(call.at(0)) : [];
}

/** `queueService.add('mail', data)`, where the project's method looks its queue up at run time. */
function isOnOwnQueue(call: Call): boolean {
  const { name = '', facts } = call;
  const isNamedSo =
    (QUEUES.test(name) || ADDS.test(name)) && ABOUT_JOBS.test(call.file.lastNameOf(objectOf(facts.callee)) ?? '');
  return isNamedSo && is(call.callee, 'function');
}

function nameIn(given: Value | undefined): string | undefined {
  return plainText(is(given, 'object') ? given.get('name') : given);
}

function addJob(
  tracer: Tracer,
  name: string | undefined,
  handler: NodeId | undefined,
  entry: SurfaceKind = 'job',
): void {
  if (name !== undefined && handler)
    addEntry(tracer, undefined, {
      entry,
      name,
      framework: 'own jobs',
      handler,
      isGuess: true,
      needsMatch: true,
    });
}
