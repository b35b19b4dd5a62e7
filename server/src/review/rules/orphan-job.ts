import { unnamedDeclarations } from '../../coverage/gap-spots';
import { unreadFrameworks } from '../../coverage/unread-frameworks';
import { findingsOf } from '../../frameworks/shared/assembly-input';
import type { SendFinding } from '../../frameworks/shared/entries/findings';
import { type FileKey, keyOf, type NodeId, placeOnly, splitFileKey } from '../../model/ids';
import { addToList } from '../../model/list-map';
import { NODE_KINDS, spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import { entriesOf, type Entry, type Send } from '../../model/surface';
import { wholeWord } from '../../text/patterns';
import { type Change, placesOf, type Rule, verdict } from '../change';
import type { Inspector } from '../inspector';

const JOBS_OF_CONVENTION = 2;
const VARIABLE = /\{\w+\}/;

/** Sends that nothing handles now: their handler is gone, or they are new. */
export const orphanJob: Rule = (change) => {
  const { before, after } = change;
  const isOrphan = (state: Inspector) => (send: Send) => send.entries.length === 0 && !state.isTest(send);
  const known = new Set(before.index.surface().sends.filter(isOrphan(before)).map(spellingOf));
  const orphans = new Map<string, Send[]>();
  for (const send of [...after.index.surface().sends, ...guessedSendsOfGone(change)].filter(isOrphan(after)))
    if (!known.has(spellingOf(send))) addToList(orphans, spellingOf(send), send);
  return [...orphans].flatMap(([subject, sends]): ReviewFinding[] => {
    const first = sends[0] as Send;
    const old = entriesOf(before.index.surface(), [first.kind]).find(({ name }) => name === first.name);
    // Other kinds are called, not sent: a GraphQL field, or an action.
    const rule = NODE_KINDS[first.kind].relays ? 'orphan-job' : 'broken-request';
    if (!old && rule === 'broken-request') return [];
    const message = old
      ? `${subject} is still sent, but nothing handles it any more.`
      : `${subject} is sent, but nothing handles it.`;
    const remedy = 'Give it a handler under that name, or stop sending it.';
    return [
      {
        rule,
        subject,
        ...placeOnly(first),
        ...verdict(message, doubtAbout(change, first, old)),
        remedy,
        affected: placesOf(sends),
      },
    ];
  });
};

/** A send through a project's own system is only listed while something handles it. */
function guessedSendsOfGone({ before, after }: Change): Send[] {
  const handledIn = ({ index }: Inspector): Send[] => index.surface().sends.filter(({ entries }) => entries.length > 0);
  const handled = new Set(handledIn(after).map(spellingOf));
  const gone = handledIn(before).filter((it) => !handled.has(spellingOf(it)));
  if (gone.length === 0) return [];
  const names = new Set(gone.map(spellingOf));
  return findingsOf<SendFinding>(after.assemblyInput, 'send')
    .filter(({ needsMatch }) => needsMatch)
    .map(({ entry: kind, name, at }): Send => ({ ...at, kind, name, entries: [] }))
    .filter((it) => names.has(spellingOf(it)));
}

function doubtAbout(change: Change, send: Send, old: Entry | undefined): string | undefined {
  const { before, after } = change;
  const [unread] = unreadFrameworks(after, [send.kind]);
  const names = [send, ...entriesOf(after.index.surface(), [send.kind])].map(({ name }) => name);
  if (NODE_KINDS[send.kind].relays && names.some((name) => VARIABLE.test(name) && mayBeAlike(name, send.name)))
    return 'an environment variable decides the name';
  const [unnamed] = unnamedDeclarations(after.index, [send.kind]).filter(
    (it) => !old || change.written.some((key) => splitFileKey(key).path === it.path),
  );
  if (unnamed) return `the name of a handler in ${unnamed.path} is not known`;
  if (!old) {
    if (send.kind === 'event') return 'an event needs no listener, and one may lie outside the project';
    const isOwnWork = entriesOf(after.index.surface(), [send.kind]).length > 0 && !unread;
    return isOwnWork && !isSpelledElsewhere(change, send) ? undefined : 'its worker may be one that is not read';
  }
  if (
    before.graph.incoming(old.id).every(({ certainty }) => certainty === 'inferred') &&
    !followsConvention(change, old)
  )
    return 'it was only inferred to be handled there';
  const isStillUsed = (id: NodeId): boolean => !after.graph.isHandler(id) && after.graph.incoming(id).length > 0;
  if (!change.onlyRemoves && (isStillUsed(change.symbolNow(old.handler ?? '')) || isSpelledElsewhere(change, send)))
    return 'it may now be handled in a way that is not read';
  return undefined;
}

/** A job was only matched to its senders by name, but so are others of the project that are declared in the same way. */
function followsConvention({ after }: Change, old: Entry): boolean {
  const alike = entriesOf(after.index.surface(), ['job']).filter(({ framework }) => framework === old.framework);
  const isSentByName = ({ id }: Entry): boolean =>
    after.graph.incoming(id).some(({ certainty }) => certainty === 'inferred');
  return old.kind === 'job' && alike.filter(isSentByName).length >= JOBS_OF_CONVENTION;
}

function mayBeAlike(nameWithVariables: string, name: string): boolean {
  return nameWithVariables.split(VARIABLE).every((part) => name.includes(part));
}

/** Whether the change wrote its name in a file that does not send it. */
function isSpelledElsewhere({ before, after, written }: Change, { name }: Send): boolean {
  const senders = new Set(
    after.index
      .surface()
      .sends.filter((it) => it.name === name)
      .map(keyOf),
  );
  const spells = (state: Inspector, key: FileKey): boolean => state.linesMatching(key, wholeWord(name)).length > 0;
  return written.some(
    (key) =>
      !senders.has(key) && after.index.file(key)?.role === 'source' && spells(after, key) && !spells(before, key),
  );
}
