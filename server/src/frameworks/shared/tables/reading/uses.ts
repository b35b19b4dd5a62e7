import { type Call, is, type Observer, type Tracer, type Value } from '../../../api';
import { callsIn, seenAlone } from '../../functions';
import { addGap } from '../../gaps';
import { callNamed } from '../../values';
import type { Ref, Use, UseFinding } from '../findings';
import { isMigrationScript } from '../migrations/paths';
import { chainAround } from './chains';
import { QueryFields } from './fields';

const MAX_WRAPPERS = 6;
const MAX_HANDOVERS = 3;
const DELETES = /^(a?delete|del|remove|destroy)(Many|From|All|_all|First|AndCount)?$/;
const MAKES_CLIENT = /^(drizzle|create\w*Client|\$extends|\$?transaction|sessionmaker|Session)$/;

/** How one ORM's queries are told. */
export interface QueryReader {
  usesOf(call: Call, tracer: Tracer): Use[];
  /** The tables that a call hands to one of the project's own functions, which is then followed. */
  handed?(call: Call, tracer: Tracer): Ref[];
  /** Whether a call is certainly a query, asked where no table is known for it. */
  isQuery?(call: Call, tracer: Tracer): boolean;
  /** The tables that a value stands for, where its members are their columns. */
  refsOf?(value: Value, tracer: Tracer): Ref[];
  /** Whether a query touches only the columns that it names. Otherwise it is taken to use whole rows. */
  picksColumns?(chain: Call[]): boolean;
}

/**
 * A use belongs to the symbol that names the table. That is the one that makes the query, or, where a generic wrapper
 * makes it, the caller that handed the wrapper its table.
 */
export function queryObserver(reader: QueryReader): Required<Pick<Observer, 'onCall' | 'follows' | 'onSharedHandler'>> {
  const handed = (call: Call, tracer: Tracer): Ref[] => {
    if (!reader.handed || !is(call.callee, 'function')) return [];
    const memory = tracer.remember(reader, () => new Map<Call, Ref[]>());
    if (!memory.has(call)) memory.set(call, reader.handed(call, tracer));
    return memory.get(call) ?? [];
  };
  return {
    follows(call, tracer) {
      const origin = tracer.originOf(call);
      const wanted = handed(origin, tracer);
      const passed = wanted.length > 0 ? handed(call, tracer).filter((it) => wanted.includes(it)) : [];
      if (passed.length === 0 || call.depth >= MAX_WRAPPERS || !is(call.callee, 'function')) return false;
      // The methods of a generic service call each other in many ways, and one visit to each tells all.
      const visited = tracer.remember(wanted, () => new Set<string>());
      const visit = `${call.callee.file.key} ${call.callee.scope} ${passed.join()}`;
      if (visited.has(visit)) return false;
      visited.add(visit);
      return 'alone';
    },
    onSharedHandler(handler, { name, at }, tracer) {
      const uses = callsIn(tracer, handler).flatMap((it) => usesToldTo(it, reader, tracer));
      const from = handler.file.idOf(handler.file.scope(handler.scope).owner);
      for (const use of uses) tracer.emit<UseFinding>({ kind: 'table-use', ...at, from, ...use, sharedHandler: name });
      return uses.length > 0;
    },
    onCall(call, tracer) {
      const origin = tracer.originOf(call);
      if (origin.file !== tracer.file || (origin !== call && handed(origin, tracer).length === 0)) return;
      let uses = reader.usesOf(call, tracer);
      const isUnsettled = uses.length === 0 && origin === call && reader.isQuery?.(call, tracer) === true;
      if ((uses.length === 0 && !isUnsettled) || isMigrationScript(tracer.file)) return;
      if (isUnsettled) addGap(tracer, call, { kind: 'query' });
      if (origin !== call) {
        const ownRefs = reader.usesOf(seenAlone(call), tracer).map(({ ref }) => ref);
        uses = uses.filter(({ ref }) => handed(origin, tracer).includes(ref) && !ownRefs.includes(ref));
      }
      for (const use of described(uses, call, reader, tracer))
        tracer.emit<UseFinding>({ kind: 'table-use', ...tracer.siteOf(origin), ...use });
    },
  };
}

function described(uses: Use[], call: Call, reader: QueryReader, tracer: Tracer): Use[] {
  const isDeletion = [call, ...chainAround(call)].some(({ name = '' }) => DELETES.test(name));
  return withFields(uses, call, reader, tracer).map((use) => {
    const writesOwn = use.access === 'writes' && !use.via?.length;
    const method = writesOwn && !use.ref.startsWith('table:') ? call.name : undefined;
    return { deletes: (isDeletion && writesOwn) || undefined, method, ...use };
  });
}

/** The uses that a call in a shared handler only has because of what one route tells that handler. */
function usesToldTo(call: Call, reader: QueryReader, tracer: Tracer, depth = 0): Use[] {
  const { callee } = call;
  const uses = reader.usesOf(call, tracer);
  if (uses.length > 0) {
    const ownRefs = reader.usesOf(seenAlone(call), tracer).map(({ ref }) => ref);
    return described(
      uses.filter(({ ref }) => !ownRefs.includes(ref)),
      call,
      reader,
      tracer,
    );
  }
  if (!is(callee, 'function') || depth >= MAX_HANDOVERS) return [];
  const isNew = (ref: Ref): boolean => depth > 0 || !reader.handed?.(seenAlone(call), tracer).includes(ref);
  const inner = reader.handed?.(call, tracer).some(isNew) ? callsIn(tracer, callee, call) : [];
  return inner.flatMap((it) => usesToldTo(it, reader, tracer, depth + 1));
}

function withFields(uses: Use[], call: Call, reader: QueryReader, tracer: Tracer): Use[] {
  if (uses.every(({ fields }) => fields)) return uses;
  // What `new` is given are a client's options, unless it makes a row of what `model()` gave.
  const takesFields = ({ name = '', facts, callee }: Call): boolean =>
    facts.form === 'new' ? callNamed(callee, 'model') !== undefined : !MAKES_CLIENT.test(name);
  const chain = chainAround(call).filter(takesFields);
  const fields = new QueryFields(chain, (value) => reader.refsOf?.(value, tracer) ?? []);
  return uses.map((use) => (use.fields ? use : fields.of(use, reader.picksColumns?.(chain) ?? false)));
}
