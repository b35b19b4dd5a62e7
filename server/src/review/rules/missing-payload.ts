import { isClosed } from '../../frameworks/shared/shapes/shape';
import { is, type Value } from '../../graph/evaluator/values';
import type { Edge } from '../../model/graph';
import { keyOf, placeOnly } from '../../model/ids';
import { spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import type { Entry } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import { placesOf, type Rule } from '../change';
import type { Inspector } from '../inspector';

const MEMBER_OF_DATA = /\b(?:job|event)\.data\.(\w+)/g;
const TAKEN_FROM_DATA = /\{([^{}=]*)\}\s*=\s*(?:job|event)\.data\b(?!\.)/g;
const DATA_PARAMETER = /\(\s*\{\s*data:\s*\{([^{}=]*)\}/g;
const DESTRUCTURED_PARAMETER = /\(\s*\{([^{}=]*)\}[^()]*\)\s*(?:=>|\{)/g;
const GIVES_PAYLOAD_FIRST = /^(events|socket\.io(-client)?)$/;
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
  const isSignal = entry.framework === 'signals';
  const payloads = sendsTo(state, entry).map((send) => {
    const call = state.callsAt(send).at(-1);
    if (isSignal) return keysOf(call?.keywords);
    return keysOf(
      GIVES_PAYLOAD_FIRST.test(entry.framework) ? call?.at(1) : call?.args.find((it) => typeof it !== 'string'),
    );
  });
  if (payloads.includes(undefined)) return undefined;
  const read = isSignal ? keywordsTaken(state, entry) : fieldsRead(state, entry);
  return [...new Set(read)].filter((name) => !payloads.some((keys) => keys?.includes(name)));
}

function fieldsRead(state: Inspector, entry: Entry): string[] {
  const text = state.handlerText(entry);
  const captured = (pattern: RegExp): string[] => Array.from(text.matchAll(pattern), ([, it = '']) => it);
  const namesIn = (list: string): string[] => list.split(',').flatMap((it) => /^\s*(\w+)/.exec(it)?.[1] ?? []);
  const ofData = [...captured(MEMBER_OF_DATA), ...[TAKEN_FROM_DATA, DATA_PARAMETER].flatMap(captured).flatMap(namesIn)];
  const handler = GIVES_PAYLOAD_FIRST.test(entry.framework) ? state.index.symbol(entry.handler ?? '') : undefined;
  const payload = handler && state.scopeOf(handler)?.parameters[0]?.name;
  if (payload === undefined) return ofData;
  if (payload === '') return captured(DESTRUCTURED_PARAMETER).slice(0, 1).flatMap(namesIn);
  return captured(new RegExp(String.raw`(?<![.\w])${escapePattern(payload)}\.(\w+)\b(?!\()`, 'g'));
}

/** What a receiver of a signal cannot be called without. */
function keywordsTaken(state: Inspector, entry: Entry): string[] {
  const receiver = state.index.symbol(entry.handler ?? '');
  const [, ...parameters] = (receiver && state.scopeOf(receiver)?.parameters) ?? [];
  const required = parameters.filter((it) => !it.rest && it.default === undefined).map(({ name }) => name);
  const rest = parameters.find((it) => it.rest === 'keywords')?.name;
  const subscripts = rest ? state.handlerText(entry).matchAll(new RegExp(String.raw`\b${rest}\[['"](\w+)`, 'g')) : [];
  return [...required, ...Array.from(subscripts, ([, name = '']) => name)].filter((name) => name !== 'signal');
}

function keysOf(payload: Value | undefined): string[] | undefined {
  if (!is(payload, 'object') || !isClosed(payload)) return undefined;
  const inner = payload.keys().find((key) => PAYLOAD_OPTION.test(key));
  const nested = inner === undefined ? [] : keysOf(payload.get(inner));
  return nested && [...payload.keys(), ...nested];
}
