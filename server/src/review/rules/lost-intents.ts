import { keyOf } from '../../model/ids';
import { spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import { escapePattern } from '../../text/patterns';
import { placesOf, type Rule } from '../change';

const COMPARED = /(?:\bcase |[!=]==? ?)['"]([a-z][\w:-]{2,})['"]/gi;
/** The fields by which a request says which of several things it asks for. */
const CHOOSES = String.raw`\b(value|intent|_?action|op(eration)?|command)['"]?\s*[:=,]\s*\{?`;

/** One handler serves several buttons and tells them apart by a word. One that it no longer knows does nothing. */
export const lostIntents: Rule = (change) => {
  const { before, after, written } = change;
  return change.keptEntries.flatMap(([was, entry]) => {
    if ((entry.kind !== 'route' && entry.kind !== 'action') || !change.touches(entry)) return [];
    const [old, now] = [before.handlerText(was), after.handlerText(entry)];
    const compared = now === '' ? [] : Array.from(old.matchAll(COMPARED), ([, word = '']) => word);
    return [...new Set(compared)].flatMap((subject): ReviewFinding[] => {
      const quoted = `['"]${escapePattern(subject)}['"]`;
      const sent = new RegExp(CHOOSES + quoted);
      const spelled = new RegExp(`\\b${escapePattern(subject)}\\b`);
      // It may have moved to a helper, a constant or the key of a table.
      if (spelled.test(now) || written.some((key) => change.gains(key, spelled))) return [];
      const isKeptElsewhere = written.some((key) =>
        after.linesMatching(key, spelled).some(({ text }) => !sent.test(text)),
      );
      const senders = after.graph.incoming(entry.id).filter((it) => !after.isTest(it));
      const affected = isKeptElsewhere
        ? []
        : placesOf([...new Set(senders.map(keyOf))].flatMap((key) => after.linesMatching(key, sent)));
      const [first] = affected;
      const message = `${spellingOf(entry)} no longer knows "${subject}", which is still sent.`;
      const remedy = 'Send the new word, or accept both.';
      return first
        ? [{ rule: 'missing-input', severity: 'warning', subject, ...first, message, remedy, affected }]
        : [];
    });
  });
};
