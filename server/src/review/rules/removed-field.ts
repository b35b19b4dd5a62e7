import { ITEM, plainField, type ReplyShape, shapeWith } from '../../frameworks/shared/shapes/shape';
import type { Call } from '../../graph/evaluator/call';
import { keyOf, type Location, MODULE_SYMBOL, symbolId } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { ReviewFinding } from '../../model/review';
import { type Entry, isRoute, type Route } from '../../model/surface';
import { type Change, placesOf, type Rule, verdict } from '../change';
import { pageHooksOf, pagePropsOf, layoutLoadersOf } from '../page-data';
import { replyOfRoute } from '../replies';
import { type ReplyRead, ReplyReaders } from '../reply-readers';
import { type Client, likelyClientsOf } from '../requests';
import { hasFieldNamed, isPartlyUnknown, isRespelled, knownLength, lostNames, respelledNames } from '../shape-changes';
import { unwrittenKeysByRoute } from '../unwritten-keys';
import { doubtAboutField } from './field-doubts';

/** What clients and hooks put around a reply. */
const ENVELOPE = /^(data|_data|currentData|body|value)$/;
/** Directly on a request's result, these belong to the transport. */
const TRANSPORT = /^(data|status|statusText|ok|headers|body|error|url|type|text|response)$/;

const LIST_MEMBERS = ['map', 'filter', 'forEach', 'find', 'length', 'slice', 'sort', 'reduce'];

/** A field of a reply that is no longer where it was. */
interface Loss {
  field: string;
  /** The reply has parts that are not known, and had them before. */
  isInOpenShape: boolean;
}

/** A route that has clients, with its reply in both states. */
interface CalledReply {
  route: Route;
  clients: Client[];
  old: ReplyShape;
  now: ReplyShape;
}

const repliesByChange = new WeakMap<Change, CalledReply[]>();

export const removedField: Rule = async (change) => {
  const findings: ReviewFinding[] = [];
  for (const { route, clients, old, now } of calledReplies(change))
    findings.push(...(await lostReads(change, route, clients, [old, now])));
  return findings;
};

/** The fields that a route which has clients may no longer return, by `plainField`. */
export function lostReplyFields(change: Change): { route: Entry; clients: Client[]; names: string[] }[] {
  const isField = (name: string): boolean => name !== ITEM && !LIST_MEMBERS.some((it) => plainField(it) === name);
  const replies = calledReplies(change);
  const unwritten = replies.some(({ now }) => isPartlyUnknown(now)) ? unwrittenKeysByRoute(change) : undefined;
  return replies.map(({ route, clients, old, now }) => {
    const keys = isPartlyUnknown(now) ? (unwritten?.get(route.id) ?? []) : [];
    const mayBeLost = keys.filter((key) => !hasFieldNamed(now, key));
    return { route, clients, names: [...lostNames(old, now), ...mayBeLost].filter(isField) };
  });
}

/** The rule and its blind spots both need them. */
function calledReplies(change: Change): CalledReply[] {
  const found = repliesByChange.get(change) ?? findCalledReplies(change);
  repliesByChange.set(change, found);
  return found;
}

function findCalledReplies(change: Change): CalledReply[] {
  const touched = change.keptEntries.flatMap(([was, route]): [Entry, Route][] =>
    isRoute(route) && change.touches(route) ? [[was, route]] : [],
  );
  const layouts = layoutLoadersOf(change).map((it): [Entry, Route] => [it, it]);
  return [...touched, ...layouts].flatMap(([was, route]) => {
    const clients = [...likelyClientsOf(change.after, route), ...pageHooksOf(change.after, route)];
    if (clients.length === 0 && route.framework !== 'remix') return [];
    const [old, now] = [replyOfRoute(change.before, was), replyOfRoute(change.after, route)];
    if (!old || !now) return { route, clients, old: shapeWith([], 1), now: shapeWith([], 1) };
    return { route, clients, old: withListMembers(old), now: withListMembers(now) };
  });
}

/** A list that turns into an object loses these, as an object would a field. */
function withListMembers(whole: ReplyShape): ReplyShape {
  const { fields } = whole;
  const inner = Array.from(fields, ([name, shape]): [string, ReplyShape] => [name, withListMembers(shape)]);
  const members = fields.has(ITEM) ? LIST_MEMBERS.map((name): [string, ReplyShape] => [name, shapeWith([], 1)]) : [];
  return { ...whole, fields: shapeWith([...members, ...inner]).fields };
}

async function lostReads(
  change: Change,
  route: Route,
  clients: Client[],
  [old, now]: [ReplyShape, ReplyShape],
): Promise<ReviewFinding[]> {
  const names = new Set([...lostNames(old, now), ...respelledNames(old, now)]);
  if (names.size === 0) return [];
  const isRequest = ({ file, index }: Call): boolean =>
    clients.some(({ at, callIndex }) => callIndex === index && keyOf(at) === file.key);
  const reads = new Map<string, (Loss & Omit<ReplyRead, 'fields'>)[]>();
  const page = route.framework === 'remix' ? [symbolId(keyOf(route), MODULE_SYMBOL)] : [];
  const sources = [route.id, ...page, ...clients.map(({ at }) => at.from)];
  const readers = new ReplyReaders(change.after, names);
  const direct = await readers.of(sources, isRequest, pagePropsOf(route));
  for (const { fields, ...place } of [...direct, ...(await readers.fromStores(sources, isRequest))]) {
    const loss = lossAlong(insideEnvelopes(fields, old), old, now);
    if (loss && !isReadAnew(fields, old, now)) addToList(reads, loss.field, { ...loss, ...place });
  }
  return Array.from(reads, ([field, places]): ReviewFinding => {
    const affected = placesOf(places);
    const isOpen = places.some((it) => it.isInOpenShape);
    const byName = places.every((it) => it.isByName)
      ? 'it is read from a field of a store that is known only by its name'
      : undefined;
    const doubt = doubtAboutField(change, route, clients, field, isOpen) ?? byName;
    const lost =
      LIST_MEMBERS.includes(field) && !change.before.handlerText(route).includes(`${field}:`)
        ? `a list with ${field}`
        : field;
    return {
      rule: 'removed-field',
      subject: field,
      ...(affected[0] as Location),
      ...verdict(`${route.name} no longer returns ${lost}, which is still read.`, doubt),
      remedy: 'Return the field again, or change what reads it.',
      affected,
    };
  });
}

/** The part of a read that lies in the reply: of the ways to drop envelopes, the one that fits the shape best. */
function insideEnvelopes(fields: string[], shape: ReplyShape): string[] {
  const envelopes = fields.findIndex((name) => !ENVELOPE.test(name));
  const readings = Array.from({ length: envelopes + 1 }, (_, at) => fields.slice(envelopes - at));
  const possible = readings.filter((it) => it.length < fields.length || it.length > 1 || !TRANSPORT.test(it[0] ?? ''));
  return possible.sort((a, b) => knownLength(b, shape) - knownLength(a, shape))[0] ?? [];
}

/** The reply gained or lost a `data` around it, and the read fits that. It may have been edited to. */
function isReadAnew(fields: string[], old: ReplyShape, now: ReplyShape): boolean {
  const reading = insideEnvelopes(fields, now);
  return (
    reading.length > 0 &&
    knownLength(reading, now) === reading.length &&
    reading.length !== insideEnvelopes(fields, old).length
  );
}

function lossAlong([field, ...rest]: string[], old: ReplyShape, now: ReplyShape): Loss | undefined {
  const [was, kept] = [old, now].map(({ fields }) => fields.get(plainField(field ?? '')));
  if (field === undefined || !was) return undefined;
  // Beside a list that is not known, an empty one says nothing of its items.
  if (field === ITEM && kept?.fields.size === 0 && now.unknownParts > 0) return undefined;
  if (isRespelled(field, old, now)) return { field, isInOpenShape: now.unknownParts > 0 };
  if (kept) return lossAlong(rest, was, kept);
  const isUnknown = now.unknownParts > old.unknownParts || opaqueParts(now) > opaqueParts(old);
  return isUnknown
    ? undefined
    : { field: field === ITEM ? (rest.at(-1) ?? field) : field, isInOpenShape: now.unknownParts > 0 };
}

/** The unknown parts that are not even known to be rows. */
function opaqueParts({ unknownParts, rowsOf = [] }: ReplyShape): number {
  return Math.max(0, unknownParts - rowsOf.length);
}
