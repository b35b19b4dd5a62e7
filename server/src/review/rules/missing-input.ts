import { keyOf, type Location, placeOnly } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { ReviewFinding } from '../../model/review';
import type { Entry } from '../../model/surface';
import { count } from '../../text/plural';
import { type Change, placesOf, type Rule } from '../change';
import type { Inspector } from '../inspector';
import { likelyClientsOf } from '../requests';
import { misfitFields } from './body-fields';
import { fieldsUnsentBy } from './form-fields';
import { type Lack, newAmong } from './lacks';
import { renamedInputs } from './renamed-inputs';
import { unsentQuery } from './unsent-query';
import { unsetColumns } from './unset-columns';

export const missingInput: Rule = (change) => {
  const groups = new Map<string, Lack[]>();
  for (const lack of [...inRequests(change), ...inActions(change), ...unsetColumns(change)])
    addToList(groups, `${lack.requirer} ${lack.subject} ${lack.refused}`, lack);
  return Array.from(groups.values(), (lacks): ReviewFinding => {
    const lack = lacks[0] as Lack;
    const affected = placesOf(lacks.map((it) => it.at));
    const words = wordsFor(lack, count(affected.length, 'place'));
    return {
      rule: 'missing-input',
      severity: 'warning',
      subject: lack.subject,
      ...placeOnly(lack.at),
      ...words,
      affected,
    };
  });
};

function wordsFor(
  { subject, requirer, formerly, refused }: Lack,
  places: string,
): Pick<ReviewFinding, 'message' | 'remedy'> {
  if (refused !== undefined)
    return {
      message: `${requirer} refuses ${refused} for ${subject}, which is given in ${places}.`,
      remedy: 'Give a value that its schema takes, or let it take this one.',
    };
  if (formerly !== undefined)
    return {
      message: `${requirer} takes ${subject} instead of ${formerly}, which is still given in ${places}.`,
      remedy: 'Rename it there, or accept both names.',
    };
  return {
    message: `${requirer} requires ${subject}, which is not given in ${places}.`,
    remedy: 'Give it there, or give it a default.',
  };
}

function inRequests(change: Change): Lack[] {
  const { before, after, comparison, written } = change;
  // An edited function may hand a body to the one that makes the request.
  const edited = comparison.symbols.flatMap((it) => it.after?.id ?? []);
  const callees = new Set(edited.flatMap((id) => after.graph.outgoing(id).map(({ to }) => to)));
  const requests = after.index.surface().requests.filter((it) => written.includes(keyOf(it)) || callees.has(it.from));
  const called = new Set(requests.flatMap(({ routes }) => routes));
  const old = new Map(change.keptEntries.map(([was, now]) => [now.id, was]));
  return after.index.surface().nodes.route.flatMap((route) => {
    if (!called.has(route.id) && !change.touches(route)) return [];
    const was = old.get(route.id);
    const lacksOf = (state: Inspector, it: Entry): Lack[] => {
      const clients = likelyClientsOf(state, it);
      const senders = clients.map(({ at }) => at);
      const inCalls = [misfitFields, unsentQuery].flatMap((find) => find(state, it, clients));
      return [...inCalls.map((lack) => ({ ...lack, requirer: it.name })), ...unsentByForms(state, it, senders)];
    };
    const renamed = was && change.touches(route) ? renamedInputs(change, was, route) : [];
    return [
      ...newAmong(change, lacksOf(after, route), () => (was ? lacksOf(before, was) : [])),
      ...renamed.map(({ old, now, at }) => ({ subject: now, requirer: route.name, at, formerly: old })),
    ];
  });
}

function inActions(change: Change): Lack[] {
  const { before, after, written } = change;
  const lacksOf = (state: Inspector, action: Entry): Lack[] =>
    unsentByForms(state, action, state.graph.incoming(action.id));
  return change.keptEntries.flatMap(([was, action]) => {
    const isConcerned = (): boolean =>
      change.touches(action) || after.graph.incoming(action.id).some((it) => written.includes(keyOf(it)));
    return action.kind === 'action' && isConcerned()
      ? newAmong(change, lacksOf(after, action), () => lacksOf(before, was))
      : [];
  });
}

function unsentByForms(state: Inspector, entry: Entry, forms: readonly Location[]): Lack[] {
  return fieldsUnsentBy(state, entry, forms).flatMap((subject) =>
    forms.map((at) => ({ subject, requirer: entry.name, at })),
  );
}
