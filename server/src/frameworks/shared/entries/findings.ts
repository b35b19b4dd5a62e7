import type { Location, NodeId } from '../../../model/ids';
import type { SurfaceKind } from '../../../model/node-kinds';
import type { Guard } from '../../../model/surface';
import { type Call, fillHoles, HOLE, is, optionsOf, type Site, textsOf, type Tracer, type Value } from '../../api';
import { functionOf, namesFromCaller } from '../functions';
import { addGap, noteDeclaration } from '../gaps';
import { guardsOfHandler } from '../guards/judge';
import { flattened } from '../values';

/** One handler of an entry that is known by a name: a job, an event, a screen, an action. */
export interface EntryFinding {
  kind: 'entry';
  entry: SurfaceKind;
  name: string;
  framework: string;
  at: Location;
  handler?: NodeId;
  /** What runs around its handler, such as a page's layouts. */
  runs?: NodeId[];
  guards: Guard[];
  /** As an endpoint's. */
  guardGroups?: string[];
  aliases?: string[];
  /** Names the emitter, where several may have an event of one name. */
  channel?: string;
  /** It runs for the entry without being its face, as the function that loads a page's data does. */
  isAuxiliary?: boolean;
  /** See `withoutLessInformed`. */
  trace?: string;
  isGuess?: boolean;
  /** It counts only if something sends to it. */
  needsMatch?: true;
}

export interface SendFinding {
  kind: 'send';
  entry: SurfaceKind;
  name: string;
  at: Site;
  channel?: string;
  isGuess?: boolean;
  /** It counts only if it reaches an entry. */
  needsMatch?: true;
}

export interface Handling extends Pick<
  EntryFinding,
  'entry' | 'name' | 'framework' | 'handler' | 'channel' | 'isGuess' | 'guardGroups' | 'needsMatch'
> {
  guards?: Guard[];
}

/** The entry lies at its handler or, where that is a library's, at the call that registers it. */
export function addEntry(tracer: Tracer, call: Call | undefined, { guards = [], ...handling }: Handling): void {
  const handler = functionOf(tracer, handling.handler);
  const at = handler
    ? tracer.locate(handler.file, handler.file.scope(handler.scope).line)
    : tracer.locate(call?.file ?? tracer.file, call?.facts.line ?? 1);
  const own = guardsOfHandler(tracer, handler);
  tracer.emit<EntryFinding>({ kind: 'entry', ...handling, at, guards: [...guards, ...own] });
}

/** `call` is the one that names the entry, outside any wrappers. */
export function addSend(
  tracer: Tracer,
  call: Call,
  send: Pick<SendFinding, 'entry' | 'name' | 'channel' | 'isGuess' | 'needsMatch'>,
): void {
  tracer.emit<SendFinding>({ kind: 'send', ...send, at: tracer.siteOf(call) });
}

/** The same for a library's call, which may stand in a wrapper. One whose name is not known is a gap. */
export function addSends(
  tracer: Tracer,
  call: Call,
  send: Pick<SendFinding, 'entry' | 'channel'>,
  nameOf: (call: Call) => Value | undefined,
): void {
  const namesOf = (it: Call): string[] => entryNamesIn(nameOf(it));
  for (const name of namesFromCaller(call, namesOf)) addSend(tracer, tracer.originOf(call), { ...send, name });
  const given = call.depth === 0 ? nameOf(call) : undefined;
  const isUnsettled = optionsOf(given ?? null).some((it) => is(it, 'unknown') || typeof it === 'string');
  if (isUnsettled && namesOf(call).length === 0) addGap(tracer, call, { kind: 'send', method: send.entry });
}

/** The names that a call registers a handler under. If none is known, the call is a gap. */
export function handledNames(tracer: Tracer, call: Call, entry: SurfaceKind, given: Value | undefined): string[] {
  const names = entryNamesIn(given);
  noteDeclaration(tracer, call, entry, names.length > 0);
  return names;
}

/** An environment variable in a name is the same at both ends, and stands there as `{NAME}`. */
export function entryNamesIn(value: Value | undefined): string[] {
  // NestJS's microservices name a message as `{ cmd: 'fire' }` too.
  const names = flattened(value).flatMap((it) => (is(it, 'object') ? flattened(it.get('cmd')) : it));
  const texts = names.flatMap((it) => (typeof it === 'string' || is(it, 'unknown') ? textsOf(it) : []));
  return texts.filter((it) => !it.includes(HOLE)).map((it) => fillHoles(it, (variable) => `{${variable}}`));
}
