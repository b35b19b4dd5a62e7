import { type Target, targetText } from '../../graph/questions/target';
import { passagesAbout } from '../../knowledge/documents/passages';
import { hasNewSignature } from '../../knowledge/evidence/symbols';
import { keyOf } from '../../model/ids';
import type { Table } from '../../model/surface';
import { shorten } from '../../text/shorten';
import type { Change } from '../change';
import type { Rule } from '../change';

/** Passages of unchanged documents whose subject is still there, with another signature, other guards or other columns. */
export const outdatedPassages: Rule = (change) => {
  const altered = new Map(
    [...newSignatures(change), ...newGuards(change), ...newColumns(change)].map((it) => [targetText(it.target), it]),
  );
  const targets = Array.from(altered.values(), ({ target }) => target);
  const quotations = passagesAbout(change.after, targets).filter((it) => !change.written.includes(keyOf(it)));
  return quotations.map(({ text, about, ...place }) => ({
    rule: 'left-behind',
    severity: 'note',
    subject: place.path,
    ...place,
    message: `${place.path} describes ${about}, whose ${altered.get(about)?.what} changed: "${shorten(text, 160)}"`,
    remedy: 'Check that it still holds.',
    affected: [],
  }));
};

interface Altered {
  target: Target;
  what: string;
}

function newSignatures({ comparison }: Change): Altered[] {
  return comparison.symbols.flatMap(({ before, after }) =>
    before && after && before.name === after.name && hasNewSignature(after, before)
      ? { target: { kind: 'symbol', symbol: after }, what: 'signature' }
      : [],
  );
}

function newGuards({ keptEntries }: Change): Altered[] {
  return keptEntries.flatMap(([was, entry]) =>
    was.guards.join() === entry.guards.join() ? [] : { target: { kind: 'entry', entry }, what: 'guards' },
  );
}

function newColumns({ comparison }: Change): Altered[] {
  return comparison.nodes.flatMap(({ kind, change, after, parts }) =>
    kind === 'table' && change === 'changed' && parts.length > 0
      ? { target: { kind: 'table', table: after as Table }, what: 'columns' }
      : [],
  );
}
