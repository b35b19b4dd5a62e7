import type { Location, NodeId } from '../../../model/ids';
import type { SurfaceKind } from '../../../model/node-kinds';
import type { Guard } from '../../../model/surface';
import type { Call, Site, Tracer } from '../../api';
import { functionOf } from '../functions';
import { guardsOfHandler } from '../guards/judge';

/** One handler of an entry that is known by a name: a job, an event, a screen, an action. */
export interface EntryFinding {
  kind: 'entry';
  entry: SurfaceKind;
  name: string;
  framework: string;
  at: Location;
  handler?: NodeId;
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
