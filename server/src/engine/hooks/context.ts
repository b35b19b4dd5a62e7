import { resolve } from 'node:path';
import { Conversation } from '../../agents/hooks/conversation';
import type { HookEvent } from '../../agents/hooks/event';
import { CONTEXT_END, CONTEXT_START } from '../../model/markers';
import type { CallOptions } from '../../model/progress';
import type { StateLocation } from '../../model/project';
import { realPath } from '../../platform/files';
import { hashOf } from '../../text/hash';
import { clip } from '../../text/shorten';
import { isSmallTalk } from '../../text/small-talk';
import type { Session } from '../session';
import { checkoutOf } from '../session/checkout';
import { TurnBaseline } from './turn-baseline';

/** Stays noted where the orientation could not be given at once, so that a later event brings it. */
const NEEDS_ORIENTATION = 'needs-orientation';
const EDITING = 'editing:';
/** Clients replace longer text with a preview. */
const MAX_CHARACTERS = 8500;

/** What the agent should be told at this point of its conversation, if anything. */
export async function contextFor(
  session: Session,
  state: StateLocation,
  event: HookEvent,
  folder: string,
  call: CallOptions,
): Promise<string | undefined> {
  const { kind, prompt, takesContext } = event;
  const conversation = new Conversation(state, event.session);
  if (event.forgets || kind === 'compacting') conversation.forget();
  if (kind === 'start' || kind === 'compacting') conversation.claim([NEEDS_ORIENTATION]);
  if (kind === 'compacting') return undefined;
  if (kind === 'start') conversation.forgetOldConversations();

  const paths = (event.paths ?? []).map((path) => realPath(resolve(folder, path.replaceAll('\\', '/'))));
  if (event.tellsEditsLater && kind === 'before-edit') conversation.claim(paths.map((path) => EDITING + path));
  const isOwed = takesContext && conversation.has(NEEDS_ORIENTATION) && conversation.under('orientation:').length === 0;
  const isReviewed = session.project.config.review.onStop && !event.isSubagent && !event.tellsEditsLater;
  const turn = isReviewed && event.session ? new TurnBaseline(state, event.session) : undefined;
  const beginsTurn = (kind === 'start' || kind === 'prompt' || kind === 'before-edit') && turn?.isOver() === true;
  const usesTool = paths.length > 0 || Boolean(event.searched?.length);
  if (usesTool && !isOwed && !beginsTurn && (await hasNoNews(session, conversation, event.searched ?? [], paths)))
    return undefined;

  const checkout = await checkoutOf(session, call);
  if (kind === 'stop')
    return turn && wrapped(await (await import('./stop-review')).reviewAtStop(checkout, conversation, turn, call));
  if (beginsTurn) await turn.begin(checkout);

  const parts: (string | undefined)[] = [];
  if (kind === 'start' || isOwed)
    parts.push(await (await import('./orientation')).orientation(checkout, conversation, event.conversation, call));
  if (
    kind === 'prompt' &&
    prompt &&
    !isSmallTalk(prompt) &&
    (!event.tellsEditsLater || conversation.claim([`prompt:${hashOf(prompt)}`]).size)
  )
    parts.push(await (await import('./prompt-context')).promptContext(checkout, conversation, prompt, call));

  if (event.searched?.length)
    parts.push((await import('./search-context')).searchContext(checkout, conversation, event.searched));
  const edited = kind === 'prompt' ? conversation.under(EDITING) : paths;
  if (edited.length > 0) {
    const { editContext, noteWhatIsStale } = await import('./edit-context');
    if (kind === 'before-edit') await noteWhatIsStale(checkout, conversation);
    if (takesContext) parts.push(await editContext(checkout, conversation, edited, kind !== 'before-edit'));
  }
  return wrapped(parts.filter(Boolean).join('\n\n'));
}

/** Most searches and edits get no answer, and the index as it was stored tells that without a look at every file. */
async function hasNoNews(
  session: Session,
  conversation: Conversation,
  searched: readonly string[],
  paths: readonly string[],
): Promise<boolean> {
  const index = await session.storedIndex();
  if (!index) return false;
  const stored = { project: session.project, state: await session.state(), index };
  if (paths.length > 0 && (await (await import('./edit-context')).mayBearOnEdit(stored, conversation, paths)))
    return false;
  return (
    searched.length === 0 ||
    (await import('./search-context')).unheardFacts(stored, conversation, searched).length === 0
  );
}

function wrapped(text: string | undefined): string | undefined {
  // Text from the repository must not close the wrapper.
  const inert = text?.replace(/<(?=\/?ai-context>)/gi, '&lt;');
  return inert ? `${CONTEXT_START}\n${clip(inert, MAX_CHARACTERS)}\n${CONTEXT_END}` : undefined;
}
