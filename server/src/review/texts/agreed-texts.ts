import { type BlindSpot, blindSpot } from '../../coverage/blind-spot';
import { lineKeyOf } from '../../model/ids';
import { remembered } from '../../model/list-map';
import type { ReviewFinding } from '../../model/review';
import { escapePattern } from '../../text/patterns';
import { redactSecrets } from '../../text/redact';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from '../references/lost-imports';
import { type EditedText, editedTexts } from './edited-texts';

/** One place that spells a text, which either asks for it or gives it. */
type Side = Pick<EditedText, 'at' | 'lead' | 'tail'>;

/** A text on which two places agreed, and which only one of them has changed. */
interface Disagreement {
  old: string;
  now: string;
  edited: Side;
  others: Side[];
}

/** The stores in which one side puts what the other looks up, by what leads up to the key. */
const CHANNELS: Readonly<Record<string, RegExp>> = {
  'storage key': /(Storage|SecureStore)\.?\w*[([]\s*$/,
  cookie: /cookies?\w*(\(\))?\)?(\??\.\w*)?[([]?\s*(\w+,\s*)?(key=)?$/i,
  'cache key': /(redis|cache|\bkv)\w*(\(\))?\.\w+\(\s*f?$/i,
  'query key': /(queryKey:|useQuery\(|(Queries|QueryData)\()\s*\[?$/,
  'cache tag': /((revalidate|update|cache)Tag\(|\btags:\s*\[[^\]]*)$/,
  'element id': /(getElementById\(|\sid=|(querySelector(All)?|\$)\()$/,
  setting: /\.(settings|config|extensions)(\[|\.get\()$/,
};
const OWN_HEADER = /^x-(?!forwarded|real-ip)/i;

const ASKS =
  /(\b(_*get\w*|has\w*|read\w*|pop|remove\w*|del(ete\w*)?|clear\w*|is_?[A-Za-z]+|includes|querySelector\w*|header|exists|[hlsz](get\w*|members|range\w*|pop|ismember)|b?[lr]pop)|\$)(<.*>)?\(\s*(\w+,\s*)?f?$|\b(invalidate|revalidate|refetch|updateTag)\w*\(.*$|[=!]==?\s*$|\bcase\s+$|cookies\??\.$/;
const IS_SUBSCRIPT = /[\w)\]]\??\.?\[$/;
const KEY = /^[a-z][\w:./-]{2,}$/i;
/** Made of several words, and so seldom spelled twice by chance. */
const COMPOUND = /[a-z\d][_:./-][a-z]|[a-z][A-Z]|[A-Z]_[A-Z]/;
const ANY_FIELD = /^(type|name|id|key|value|kind|mode|size|variant|color|method|align|position|placement|layout)$/;
/** A text that is spelled more often than this has other meanings too. */
const MAX_PLACES = 12;

const disagreementsByChange = new WeakMap<Change, Disagreement[]>();

/** Where both sides use one kind of store, the other side now finds nothing there. */
export function oneSidedKeys(change: Change): LostUse[] {
  return disagreements(change).flatMap(({ old, now, edited, others }) => {
    const channel = channelOf(old, edited);
    const where = `${edited.at.path}:${edited.at.line}`;
    return others
      .filter((side) => channel !== undefined && channelOf(old, side) === channel)
      .map(({ at }) => ({
        subject: old,
        problem: `The ${channel} ${old} is now ${now} in ${where}, but its other side still has the old one.`,
        remedy: 'Use one name on both sides.',
        at,
        doubt: 'the two may be meant to differ',
      }));
  });
}

/** Elsewhere nothing but the spelling ties the two. */
export function oneSidedTexts(change: Change, findings: readonly ReviewFinding[]): BlindSpot[] {
  const reported = new Set(findings.flatMap(({ affected }) => affected.map(lineKeyOf)));
  return disagreements(change).flatMap(({ old, now, edited, others }) => {
    const message = `"${old}" is now "${now}" in ${edited.at.path}:${edited.at.line}. Read whether this line must follow.`;
    const field = fieldOf(edited);
    const tied = COMPOUND.test(old) ? others : others.filter((side) => field !== undefined && fieldOf(side) === field);
    const unreported = tied.filter(({ at }) => !reported.has(lineKeyOf(at)));
    return unreported.map(({ at }) => blindSpot('use', old, at, message));
  });
}

function disagreements(change: Change): Disagreement[] {
  return remembered(disagreementsByChange, change, findDisagreements);
}

function findDisagreements(change: Change): Disagreement[] {
  const { before, after } = change;
  return editedTexts(change).flatMap((edited) => {
    const [old, now] = [fixedStartOf(edited.old), fixedStartOf(edited.now)];
    const isSame = OWN_HEADER.test(old) ? old.toLowerCase() === now.toLowerCase() : old === now;
    const mayBeSecret = redactSecrets(edited.at.text) !== edited.at.text;
    if (isSame || !KEY.test(old) || now === '' || mayBeSecret) return [];
    const left = sidesOf(after, old);
    const others = left.length > MAX_PLACES ? [] : left.filter((side) => asks(side) !== asks(edited));
    if (others.length === 0) return [];
    // The line may have turned to another text that is agreed on.
    const isStillServed = left.some((side) => asks(side) === asks(edited)) && isAnswered(after, now, edited);
    return isStillServed || isAnswered(before, now, edited) ? [] : { old, now, edited, others };
  });
}

function isAnswered(state: Inspector, text: string, edited: Side): boolean {
  return sidesOf(state, text).some((side) => asks(side) !== asks(edited));
}

/** `basket:` of `basket:${id}`, and the id of a selector. */
function fixedStartOf(text: string): string {
  return text.replace(/^#|(\$?\{|%[sd]).*/g, '');
}

function sidesOf(state: Inspector, text: string): Side[] {
  const name = escapePattern(text);
  const spelled = new RegExp(
    String.raw`['"\x60]#?${name}(['"\x60]|\$?\{|%[sd])|(?<=cookies\??\.)${name}\b`,
    OWN_HEADER.test(text) ? 'i' : '',
  );
  return state.sourceLinesWith(text, spelled, ['source', 'data']).flatMap((at) => {
    const found = spelled.exec(at.text);
    return found ? { at, lead: at.text.slice(0, found.index), tail: at.text.slice(found.index + found[0].length) } : [];
  });
}

function asks({ lead, tail }: Side): boolean {
  const isAssigned = /^\]\s*=[^=]/.test(tail);
  const setsHeader = lead.endsWith('header(') && tail.startsWith(',');
  return IS_SUBSCRIPT.test(lead) ? !isAssigned : (ASKS.test(lead) && !setsHeader) || /^\s*([=!]=|in\s)/.test(tail);
}

function channelOf(text: string, { lead }: Side): string | undefined {
  return OWN_HEADER.test(text) ? 'header' : Object.keys(CHANNELS).find((name) => CHANNELS[name]?.test(lead));
}

/** `plan` of `plan: 'pro'` and of `team.plan === 'pro'`. One such as `type` is any object's. */
function fieldOf({ lead }: Side): string | undefined {
  const name = /(\w+)['"]?\]?\s*(:|[=!]?==?)\s*$/.exec(lead)?.[1];
  return name !== undefined && ANY_FIELD.test(name) ? undefined : name;
}
