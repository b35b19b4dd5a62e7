import { scopesWithin } from '../frameworks/shared/functions';
import { demandedBy } from '../frameworks/shared/shapes/inputs';
import { probing } from '../frameworks/shared/shapes/probing';
import { fieldsLeadingTo, givenProps } from '../frameworks/shared/shapes/reply-reads';
import { plainField } from '../frameworks/shared/shapes/shape';
import type { CodeFile } from '../graph/code-file';
import type { Call } from '../graph/evaluator/call';
import type { Evaluator } from '../graph/evaluator/evaluator';
import { argumentList, type Frame } from '../graph/evaluator/frame';
import { enter } from '../graph/evaluator/invoke';
import type { LibraryKnowledge } from '../graph/evaluator/library-knowledge';
import { itemOf } from '../graph/evaluator/members';
import { ITERATING_METHODS } from '../graph/evaluator/parameters';
import {
  type FunctionValue,
  is,
  isProbe,
  known,
  type ObjectValue,
  optionsOf,
  type Value,
} from '../graph/evaluator/values';
import { findImpact } from '../graph/questions/impact';
import type { Expr } from '../model/code-facts';
import { type FileKey, keyOf, type Location, locationOf, type NodeId, splitSymbolId } from '../model/ids';
import { remembered } from '../model/list-map';
import { tokensOf } from '../text/words';
import type { Inspector } from './inspector';
import { repliesStoredIn, StoreReader, STORES, templatesOf, usersOfStore } from './stored-replies';

/** How far from a request its reply is looked for. */
const READER_DEPTH = 5;
/** Through how many functions and components a reply is followed once it is handed on. */
const MAX_HANDOVERS = 3;
const MAX_NESTING = 3;
const HANDS_DOWN = /\b(create|use)Context\b/;
/** A schema from another file may name them. */
const USES_SCHEMA = /[sS]chema\.(safeP|p)arse\b/;

/** Several rules ask for the same sources. */
const reachedByState = new WeakMap<Inspector, Map<string, FileKey[]>>();

/** A read of a field, with the fields that lead to it from the request's result. */
export interface ReplyRead extends Location {
  fields: string[];
  /** Only the name of a store's field ties it to the reply. */
  isByName?: boolean;
}

/** Finds where fields of some names are read from the reply of a route or of a database. */
export class ReplyReaders {
  private readonly spelling = new Map<FileKey, boolean>();
  private readonly leading = new Map<string, boolean>();

  constructor(
    private readonly state: Inspector,
    private readonly names: ReadonlySet<string>,
  ) {}

  /**
   * `sources` are the routes or the functions from which the results of the calls that are `isSource` spread.
   * `given` may put a reply where no call gives it.
   */
  async of(
    sources: readonly NodeId[],
    isSource: (call: Call) => boolean,
    given: LibraryKnowledge = {},
  ): Promise<ReplyRead[]> {
    const { state } = this;
    const reads: ReplyRead[] = [];
    for (const key of filesReached(state, sources)) {
      const tracer = this.leadsToReader(key, MAX_HANDOVERS) && state.tracerKnowing(key, [given, probing(isSource)]);
      if (tracer)
        reads.push(...(await this.within(tracer.evaluator, tracer.evaluator.moduleFrame(tracer.file), MAX_HANDOVERS)));
    }
    return reads;
  }

  /** The reads of the same replies once they are kept in a field of a component or a store. */
  async fromStores(sources: readonly NodeId[], isSource: (call: Call) => boolean): Promise<ReplyRead[]> {
    const { state } = this;
    const reads: ReplyRead[] = [];
    for (const key of filesReached(state, sources).filter((it) => STORES.test(state.read(it) ?? ''))) {
      const own = [key, ...templatesOf(state, key)];
      const others = usersOfStore(state, key).flatMap((it) => [it, ...templatesOf(state, it)]);
      const readers = [...new Set([...own, ...others])].filter((it) => this.leadsToReader(it, 1));
      const tracer = readers.length > 0 && state.tracerKnowing(key, [probing(isSource)]);
      const stored = tracer ? repliesStoredIn(tracer, await state.detailsOf(key)) : new Map();
      for (const reader of stored.size > 0 ? readers : []) {
        const plain = state.tracerKnowing(reader, [probing(() => false)]);
        if (!plain) continue;
        const evaluator = new StoreReader(plain.evaluator, stored);
        const found = await this.within(evaluator, evaluator.moduleFrame(plain.file), MAX_HANDOVERS);
        reads.push(...found.map((it) => (own.includes(reader) ? it : { ...it, isByName: true })));
      }
    }
    return reads;
  }

  /** The reads in a frame's code, and in the code that it hands the reply to. */
  private async within(evaluator: Evaluator, frame: Frame, handovers: number): Promise<ReplyRead[]> {
    const { file } = frame;
    const scopes = new Set(scopesWithin(file, frame.scope));
    const { mentions, props } = await this.state.detailsOf(file.key);
    const reads = mentions.flatMap(({ value, scope, line }): ReplyRead[] => {
      const isWanted = typeof value === 'object' && value?.kind === 'member' && this.names.has(plainField(value.name));
      const fields = isWanted && scopes.has(scope) && fieldsLeadingTo(evaluator.evaluate(value, frame.frameOf(scope)));
      return fields ? [{ ...locationOf(file.key, line), fields }] : [];
    });
    for (const index of [...scopes].flatMap((scope) => file.scope(scope).calls)) {
      const call = evaluator.callAt(frame, index);
      reads.push(...this.readsOfSchema(call));
      const callee = handovers > 0 ? receiverOf(call) : undefined;
      if (!callee || !this.leadsToReader(callee.file.key, handovers - 1)) continue;
      const args = handedOver(call, props?.get(index));
      if (args.some((it) => holdsReply(it))) reads.push(...(await this.inside(callee, args, call, handovers - 1)));
    }
    return reads;
  }

  /** To hold a reply to a schema is to read the fields that it demands. */
  private readsOfSchema(call: Call): ReplyRead[] {
    const names = demandedBy(call).filter((name) => this.names.has(plainField(name)));
    const fields = names.length > 0 ? fieldsLeadingTo(call.at(0) ?? null) : undefined;
    const at = locationOf(call.file.key, call.facts.line);
    return fields ? names.map((name) => ({ ...at, fields: [...fields, name] })) : [];
  }

  private async inside(callee: FunctionValue, args: Value[], call: Call, handovers: number): Promise<ReplyRead[]> {
    if (callee.scope !== 0) return this.within(call.evaluator, enter(callee, argumentList(args), call), handovers);
    // A component that is a whole file has no parameters.
    const [props] = args;
    return is(props, 'object') ? this.ofComponent(callee.file, props, handovers) : [];
  }

  /** The reads in a component of Vue, Svelte or Astro whose props hold the reply. */
  async ofComponent(file: CodeFile, props: ObjectValue, handovers = MAX_HANDOVERS): Promise<ReplyRead[]> {
    const tracer = this.state.tracerKnowing(file.key, [givenProps(file, props)]);
    return tracer ? this.within(tracer.evaluator, tracer.evaluator.moduleFrame(file), handovers) : [];
  }

  /** Whether a file spells one of the names, or calls into one that does. It spares parsing the others again. */
  private leadsToReader(key: FileKey, handovers: number): boolean {
    const memo = `${handovers} ${key}`;
    if (!this.leading.has(memo)) {
      const called = (): FileKey[] =>
        this.state.index
          .edgesIn(key)
          .flatMap(({ kind, to }) => (kind === 'calls' ? (splitSymbolId(to)?.key ?? []) : []));
      this.leading.set(
        memo,
        this.spells(key) || (handovers > 0 && called().some((it) => this.leadsToReader(it, handovers - 1))),
      );
    }
    return this.leading.get(memo) === true;
  }

  private spells(key: FileKey): boolean {
    if (!this.spelling.has(key)) {
      const text = this.state.read(key) ?? '';
      const isNamed = tokensOf(text).some((token) => this.names.has(plainField(token)));
      this.spelling.set(key, isNamed || USES_SCHEMA.test(text));
    }
    return this.spelling.get(key) === true;
  }
}

/** Those of the sources and of the code that uses them, with their templates. */
export function filesReached(state: Inspector, sources: readonly NodeId[]): FileKey[] {
  const known = remembered(reachedByState, state, () => new Map<string, FileKey[]>());
  return remembered(known, sources.join('\n'), () => findFilesReached(state, sources));
}

function findFilesReached(state: Inspector, sources: readonly NodeId[]): FileKey[] {
  const { items } = findImpact(state.graph, sources, { maxDepth: READER_DEPTH });
  const places = [...sources.flatMap((id) => state.index.symbol(id) ?? []), ...items];
  const own = [...new Set(places.map(keyOf))];
  // What a provider hands down is read by the users of its context, or of a hook that gives that context.
  const usersOf = (key: FileKey): readonly FileKey[] =>
    HANDS_DOWN.test(state.read(key) ?? '') ? state.index.filesUsing(key) : [];
  const shown = sources.flatMap((id) => state.graph.outgoing(id)).filter(({ to }) => to.endsWith('Provider'));
  const providing = [...own, ...shown.flatMap(({ to }) => splitSymbolId(to)?.key ?? [])];
  const consumers = providing.flatMap(usersOf).flatMap((key) => [key, ...usersOf(key)]);
  const scripts = new Set([...own, ...consumers].filter((key) => state.index.file(key)?.role !== 'test'));
  return [...new Set([...scripts].flatMap((key) => [key, ...templatesOf(state, key)]))];
}

/** The function that a call runs: a constructor, one inside a wrapper such as `memo(Card)`, or the one that `map(label)` names. */
function receiverOf(call: Call): FunctionValue | undefined {
  const callee = known(call.callee);
  if (is(callee, 'class')) {
    const { file, closure, facts } = callee;
    return facts.construct === undefined ? undefined : { kind: 'function', file, scope: facts.construct, closure };
  }
  const inner = is(callee, 'external') && call.facts.form === 'jsx' ? callee.call?.at(0) : callee;
  const run = namesCallback(call) ? known(call.at(0) ?? null) : inner;
  return is(run, 'function') ? run : undefined;
}

/** A callback that is written in place is read where it stands. */
function namesCallback({
  name = '',
  facts: {
    args: [callback],
  },
}: Call): boolean {
  const isInPlace = typeof callback === 'object' && callback?.kind === 'function';
  return (name === 'then' || ITERATING_METHODS.has(name)) && callback !== undefined && !isInPlace;
}

/** What that function is given. `props` are those of an element. */
function handedOver(call: Call, props: Expr | undefined): Value[] {
  if (props !== undefined) return [call.evaluator.evaluate(props, call.frame)];
  if (!namesCallback(call)) return call.args;
  const receiver = call.receiver ?? null;
  return [call.name === 'then' ? receiver : itemOf(receiver)];
}

/** Also as the `data` of a query that is a prop, as the items of a list, or spread into an object. */
function holdsReply(value: Value, depth = 0): boolean {
  if (is(value, 'array')) return depth < MAX_NESTING && holdsReply(itemOf(value), depth + 1);
  if (!is(value, 'object')) return optionsOf(value).some(isProbe);
  // Only what is spread has a member under any name.
  const members = [...value.keys(), ''].map((key) => value.get(key) ?? null);
  return depth < MAX_NESTING && members.some((it) => holdsReply(it, depth + 1));
}
