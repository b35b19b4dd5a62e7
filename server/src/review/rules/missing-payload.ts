import { isClosed } from '../../frameworks/shared/shapes/shape';
import { is, type Value } from '../../graph/evaluator/values';
import type { Edge } from '../../model/graph';
import { keyOf, placeOnly } from '../../model/ids';
import { spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import type { Entry } from '../../model/surface';
import { placesOf, type Rule } from '../change';
import type { Inspector } from '../inspector';

const MEMBER_OF_DATA = /\b(?:job|event)\.data\.(\w+)/g;
const TAKEN_FROM_DATA = /\{([^{}=]*)\}\s*=\s*(?:job|event)\.data\b(?!\.)/g;
/** Where a library takes the payload among other options. */
const PAYLOAD_OPTION = /^(data|payload)$/;

/** A field that the handler of a job or an event reads, and that none of its senders gives any longer. */
export const missingPayload: Rule = (change) => {
  const { before, after, written } = change;
  return change.keptEntries.flatMap(([was, entry]) => {
    const sends = entry.kind === 'job' || entry.kind === 'event' ? sendsTo(after, entry) : [];
    if (sends.length === 0 || ![entry, ...sends].some((it) => written.includes(keyOf(it)))) return [];
    const [known, unsent] = [unsentFields(before, was), unsentFields(after, entry)];
    return (known && unsent ? unsent.filter((it) => !known.includes(it)) : []).map((subject): ReviewFinding => ({
      rule: 'missing-input',
      severity: 'warning',
      subject,
      ...placeOnly(sends[0] as Edge),
      message: `${spellingOf(entry)} reads ${subject}, which none of its senders gives.`,
      remedy: 'Send it, or change what reads it. What is queued already has the old fields.',
      affected: placesOf(sends),
    }));
  });
};

function sendsTo(state: Inspector, { id }: Entry): Edge[] {
  return state.graph.incoming(id).filter((it) => it.kind === 'sends' && !state.isTest(it));
}

/** Undefined where a payload is no literal. */
function unsentFields(state: Inspector, entry: Entry): string[] | undefined {
  const payloads = sendsTo(state, entry).map((send) =>
    keysOf(
      state
        .callsAt(send)
        .at(-1)
        ?.args.find((it) => typeof it !== 'string'),
    ),
  );
  if (payloads.includes(undefined)) return undefined;
  const text = state.handlerText(entry);
  const members = Array.from(text.matchAll(MEMBER_OF_DATA), ([, name = '']) => name);
  const taken = Array.from(text.matchAll(TAKEN_FROM_DATA), ([, list = '']) => list.split(',')).flat();
  const read = [...members, ...taken.flatMap((it) => /^\s*(\w+)/.exec(it)?.[1] ?? [])];
  return [...new Set(read)].filter((name) => !payloads.some((keys) => keys?.includes(name)));
}

function keysOf(payload: Value | undefined): string[] | undefined {
  if (!is(payload, 'object') || !isClosed(payload)) return undefined;
  const inner = payload.keys().find((key) => PAYLOAD_OPTION.test(key));
  const nested = inner === undefined ? [] : keysOf(payload.get(inner));
  return nested && [...payload.keys(), ...nested];
}
