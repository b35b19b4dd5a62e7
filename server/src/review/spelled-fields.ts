import { type BlindSpot, blindSpot } from '../coverage/blind-spot';
import { plainField } from '../frameworks/shared/shapes/shape';
import { isScript } from '../languages/file-kinds';
import { type FileKey, keyOf, type Location } from '../model/ids';
import type { ReviewFinding } from '../model/review';
import { type Entry, isRoute } from '../model/surface';
import type { Change } from './change';
import type { Inspector } from './inspector';
import { replyOfRoute } from './replies';
import { filesReached } from './reply-readers';
import { type Client, likelyClientsOf } from './requests';
import { lostReplyFields } from './rules/removed-field';
import { namesTaken } from './rules/renamed-inputs';
import { surelyLostNames } from './shape-changes';
import { usersOfStore } from './stored-replies';

/** After a dot, or as the text by which a table or a chart is told its field. */
const MEMBER =
  /(?<=[\w\])]\??\.)\w+(?![\w(])|(?<=\b(?:accessor(?:Key)?|data(?:Index|Key)|field|prop)(?:: |=|\()["'])\w+/g;
const KEY = /(?<=[{,]\s*)\w+(?=\s*[:,}])|(?<=name=["'])\w+/g;
const LINES_AFTER_REQUEST = 30;
/** The mark of a library's copy, which spells any name somewhere. */
const PACKED_LINE = /^.{400}/m;

/** A store or a form's state ends the way along which fields are followed. Past it, only their spelling is left. */
export function spelledFields(change: Change, findings: readonly ReviewFinding[]): BlindSpot[] {
  const { before, after } = change;
  const reported = findings.flatMap(({ rule, subject }) => (rule === 'removed-field' ? plainField(subject) : []));
  const read = lostReplyFields(change).flatMap(({ route, clients, names }) => {
    const unreported = names.filter((it) => !reported.includes(it));
    return spellings(after, clients, unreported, MEMBER).map(({ name, at }) => lostFieldSpot(route, name, at));
  });
  const sent = change.keptEntries.flatMap(([was, route]) => {
    const clients = isRoute(route) && change.touches(route) ? likelyClientsOf(after, route) : [];
    const isReported = findings.some(({ rule, message }) => rule === 'missing-input' && message.startsWith(route.name));
    if (clients.length === 0 || isReported) return [];
    const [had, has] = [namesTaken(before, was), namesTaken(after, route)];
    const lost = [...has].some((it) => !had.has(it)) ? [...had].filter((it) => !has.has(it)) : [];
    return spellings(after, clients, lost.map(plainField), KEY).map(({ name, at }) =>
      blindSpot('request', name, at, `${route.name} no longer takes ${name}. Read whether this line sends it there.`),
    );
  });
  return [...read, ...sent, ...besideUnknownRequests(change)];
}

/** A route with no known client may be the one that a request with an unknown URL goes to. */
function besideUnknownRequests(change: Change): BlindSpot[] {
  const { before, after } = change;
  const requests = after.index.surface().gaps.filter((gap) => gap.kind === 'request' && isScript(gap.path));
  const isBelowRequest = (at: Location): boolean =>
    requests.some((it) => keyOf(it) === keyOf(at) && at.line >= it.line && at.line <= it.line + LINES_AFTER_REQUEST);
  const isHandWritten = (key: FileKey): boolean => !PACKED_LINE.test(after.read(key) ?? '');
  return (requests.length > 0 ? change.keptEntries : []).flatMap(([was, route]) => {
    const isEdited = isRoute(route) && change.touches(route) && before.handlerText(was) !== after.handlerText(route);
    // A script may send a form to its `action`.
    if (!isEdited || likelyClientsOf(after, route).some(({ at }) => isScript(at.path))) return [];
    const [old, now] = [replyOfRoute(before, was), replyOfRoute(after, route)];
    const lost = old && now ? surelyLostNames(old, now) : [];
    const files = lost.length > 0 ? [...new Set(requests.map(keyOf))].filter(isHandWritten) : [];
    return spelledIn(after, new Set(files), lost, MEMBER)
      .filter(({ at }) => isBelowRequest(at))
      .map(({ name, at }) => lostFieldSpot(route, name, at));
  });
}

function lostFieldSpot(route: Entry, name: string, at: Location): BlindSpot {
  return blindSpot(
    'request',
    name,
    at,
    `${route.name} may no longer return ${name}. Read whether this line has it from there.`,
  );
}

/** In the clients' files, and in those of the code that uses them. */
function spellings(
  state: Inspector,
  clients: Client[],
  names: string[],
  pattern: RegExp,
): { name: string; at: Location }[] {
  if (names.length === 0) return [];
  const starts = clients.map(({ at }) => at);
  const reached = filesReached(
    state,
    starts.map(({ from }) => from),
  );
  const files = new Set<FileKey>([
    ...starts.map(keyOf),
    ...reached,
    ...starts.flatMap((at) => usersOfStore(state, keyOf(at))),
  ]);
  return spelledIn(state, files, names, pattern);
}

function spelledIn(
  state: Inspector,
  files: ReadonlySet<FileKey>,
  names: string[],
  pattern: RegExp,
): { name: string; at: Location }[] {
  return (names.length > 0 ? [...files] : []).flatMap((key) =>
    state.linesMatching(key, /\w/).flatMap((at) => {
      const name = at.text.match(pattern)?.find((it) => names.includes(plainField(it)));
      return name === undefined ? [] : { name, at };
    }),
  );
}
