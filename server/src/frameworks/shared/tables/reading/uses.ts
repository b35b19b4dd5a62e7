import { type Call, type ClassValue, is, type Observer, optionsOf, type Tracer, type Value } from '../../../api';
import { givenToBase, seenAlone } from '../../functions';
import type { Ref, Use, UseFinding } from '../findings';
import { isMigrationScript } from '../migrations/paths';
import { chainAround } from './chains';
import { classesOf, classId } from './classes';
import { QueryFields } from './fields';

const MAX_WRAPPING_OBJECTS = 3;
const DELETES = /^(a?delete|del|remove|destroy)(Many|From|All|_all|First|AndCount)?$/;
const MAKES_CLIENT = /^(drizzle|create\w*Client|\$extends|\$?transaction|sessionmaker|Session)$/;

/** How one ORM's queries are told. */
export interface QueryReader {
  usesOf(call: Call, tracer: Tracer): Use[];
  /** The tables that a call hands to one of the project's own functions, which is then followed. */
  handed?(call: Call, tracer: Tracer): Ref[];
  /** The tables that a value stands for, where its members are their columns. */
  refsOf?(value: Value, tracer: Tracer): Ref[];
  /** Whether a query touches only the columns that it names. Otherwise it is taken to use whole rows. */
  picksColumns?(chain: Call[]): boolean;
}

/**
 * A use belongs to the symbol that names the table. That is the one that makes the query, or, where a generic wrapper
 * makes it, the caller that handed the wrapper its table.
 */
export function queryObserver(reader: QueryReader): Required<Pick<Observer, 'onCall' | 'follows'>> {
  const handed = (call: Call, tracer: Tracer): Ref[] => {
    const memory = tracer.remember(reader, () => new Map<Call, Ref[]>());
    if (!memory.has(call)) memory.set(call, reader.handed?.(call, tracer) ?? []);
    return memory.get(call) ?? [];
  };
  return {
    follows: (call, tracer) => handed(tracer.originOf(call), tracer).length > 0 && handed(call, tracer).length > 0,
    onCall(call, tracer) {
      const origin = tracer.originOf(call);
      if (origin.file !== tracer.file || (origin !== call && handed(origin, tracer).length === 0)) return;
      let uses = reader.usesOf(call, tracer);
      if (uses.length === 0 || isMigrationScript(tracer.file)) return;
      if (origin !== call) {
        const ownRefs = reader.usesOf(seenAlone(call), tracer).map(({ ref }) => ref);
        uses = uses.filter(({ ref }) => handed(origin, tracer).includes(ref) && !ownRefs.includes(ref));
      }
      const isDeletion = [call, ...chainAround(call)].some(({ name = '' }) => DELETES.test(name));
      for (const use of withFields(uses, call, reader, tracer)) {
        const deletes = (isDeletion && use.access === 'writes' && !use.via?.length) || undefined;
        tracer.emit<UseFinding>({ kind: 'table-use', ...tracer.siteOf(origin), deletes, ...use });
      }
    },
  };
}

function withFields(uses: Use[], call: Call, reader: QueryReader, tracer: Tracer): Use[] {
  if (uses.every(({ fields }) => fields)) return uses;
  const chain = chainAround(call).filter(({ name = '', facts }) => facts.form !== 'new' && !MAKES_CLIENT.test(name));
  const fields = new QueryFields(chain, (value) => reader.refsOf?.(value, tracer) ?? []);
  return uses.map((use) => fields.of(use, reader.picksColumns?.(chain) ?? false));
}

function argumentsOf(call: Call | undefined): Value[] {
  const keywords = call?.keywords;
  const named = is(keywords, 'object') ? keywords.keys().map((key) => keywords.get(key) ?? null) : [];
  return [...(call?.args ?? []), ...named];
}

/** What an object's constructor was given, and in turn the objects among that: a helper around a repository. */
function madeWith(object: Value | undefined, depth: number): Value[] {
  const given = is(object, 'instance') && depth < MAX_WRAPPING_OBJECTS ? argumentsOf(object.creation) : [];
  return [...given, ...given.flatMap((it) => madeWith(it, depth + 1))];
}

/** Models and rows given to a function or to the constructor of its object, and a model whose inherited method it is. */
export function handedClasses(call: Call, isModel: (value: ClassValue) => boolean): Ref[] {
  const { callee } = call;
  if (!is(callee, 'function')) return [];
  // The receiver of `super().update()` is the base class, and its object is what counts.
  const receiver = is(callee.self, 'instance') ? callee.self : call.receiver;
  const made = madeWith(receiver, 0);
  const given = [...argumentsOf(call), ...made, ...givenToBase(call)]
    .flatMap(optionsOf)
    .filter((it) => is(it, 'class'));
  const { owner } = callee.file.scope(callee.scope);
  const heirs = classesOf(receiver).filter(
    ({ file, facts }) => file !== callee.file || !owner.startsWith(`${facts.symbol}.`),
  );
  // With a declared type, the function's own queries are already told.
  const { parameters } = callee.file.scope(callee.scope);
  const rows = call.args.flatMap((it, at) =>
    is(it, 'instance') && parameters[at]?.type === undefined ? it.class : [],
  );
  return [...given, ...heirs, ...rows].filter(isModel).map(classId);
}
