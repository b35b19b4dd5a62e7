import { plainField } from '../../frameworks/shared/shapes/shape';
import { insertedBy } from '../../frameworks/shared/tables/reading/inserts';
import type { Edge } from '../../model/graph';
import { keyOf, type Location, type NodeId, placeOnly } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { ReviewFinding } from '../../model/review';
import type { Column, Entry, Table } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import { count } from '../../text/plural';
import { type Change, placesOf, type Rule } from '../change';
import type { Inspector } from '../inspector';
import { likelyClientsOf } from '../requests';
import { misfitFields } from './body-fields';
import { fieldsUnsentBy } from './form-fields';
import { renamedInputs } from './renamed-inputs';
import { unsentQuery } from './unsent-query';

/** Something that is required, and a place that does not give it. */
interface Lack {
  subject: string;
  /** The route, or `An insert`. */
  requirer: string;
  at: Location;
  /** The name that it had, and that is still given. */
  formerly?: string;
  /** What is given for it, as JSON, where that is refused. */
  refused?: string;
}

/** In a column's declaration: the database or the ORM fills it. */
const FILLS_ITSELF =
  /default|serial|auto|generated|identity|updatedAt|DateColumn|(Char|Text|Slug|Email|URL|File|Image)Field/i;
const MAY_INSERT = /\b(insert|create|upsert|add|save)\w*\s*(\(|into\b)/i;
/** A blank line, or one that is not indented. */
const END_OF_MODEL = /\n(\s*\n|\S)[^]*/;
const MAX_DECLARATION_LINES = 8;

export const missingInput: Rule = (change) => {
  const groups = new Map<string, Lack[]>();
  for (const lack of [...inRequests(change), ...inActions(change), ...inInserts(change)])
    addToList(groups, `${lack.requirer} ${lack.subject} ${lack.refused}`, lack);
  const reported = new Set(Array.from(groups.values(), ([lack]) => lack?.subject));
  for (const lack of unspelledColumns(change).filter(({ subject }) => !reported.has(subject)))
    addToList(groups, lack.subject, lack);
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

/** Those that the same file did not have already. */
function newAmong(change: Change, now: Lack[], old: () => Lack[]): Lack[] {
  const known = new Set(
    now.length > 0 ? old().map(({ subject, at }) => `${subject} ${change.fileNow(keyOf(at))}`) : [],
  );
  return now.filter(({ subject, at }) => !known.has(`${subject} ${keyOf(at)}`));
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
      const inCalls = [...misfitFields(state, it, clients), ...unsentQuery(state, it, clients)];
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

function inInserts(change: Change): Lack[] {
  const { before, after, comparison, written } = change;
  const changed = new Set(comparison.nodes.map((it) => it.after?.id));
  const isConcerned = (edge: Edge): boolean =>
    edge.kind === 'writes' && (changed.has(edge.to) || written.includes(keyOf(edge)));
  const ids = new Set(
    after.index
      .surface()
      .edges.filter(isConcerned)
      .map(({ to }) => to),
  );
  const lacksIn = (state: Inspector, id: NodeId): Lack[] => {
    const table = state.index.surface().nodes.table.find((it) => it.id === id);
    return table ? unsetColumns(state, table) : [];
  };
  return [...ids].flatMap((id) => newAmong(change, lacksIn(after, id), () => lacksIn(before, id)));
}

/** A new column that needs a value, and that no code spells. Whatever an insert is given, it cannot hold that one. */
function unspelledColumns({ after, comparison }: Change): Lack[] {
  return comparison.nodes.flatMap(({ change: what, after: node, parts }) => {
    const table = what === 'changed' ? after.index.surface().nodes.table.find(({ id }) => id === node?.id) : undefined;
    const added =
      table?.columns.filter(({ name }) => parts.some((it) => it.change === 'added' && it.name === name)) ?? [];
    if (!table || parts.some((it) => it.change === 'removed')) return [];
    const isSpelled = (column: Column): boolean => {
      const word = column.name.replace(/_?id$/i, '') || column.name;
      const lines = after.sourceLinesWith(word, new RegExp(escapePattern(word).replaceAll('_', '_?'), 'i'));
      return lines.some((at) => keyOf(at) !== keyOf(column) || at.line !== column.line);
    };
    const inserts = (): Edge[] =>
      after.graph
        .incoming(table.id)
        .filter((it) => it.kind === 'writes' && !after.isTest(it) && MAY_INSERT.test(after.lineAt(it) ?? ''));
    return added
      .filter((column) => needsValue(after, table, column) && !isSpelled(column))
      .flatMap(({ name }) => inserts().map((at) => ({ subject: `${table.name}.${name}`, requirer: 'The table', at })));
  });
}

function needsValue(state: Inspector, table: Table, column: Column): boolean {
  return column.nullable === false && !column.primary && !fillsItself(state, table, column);
}

function unsetColumns(state: Inspector, table: Table): Lack[] {
  const required = table.columns.filter((it) => needsValue(state, table, it));
  const writes =
    required.length > 0
      ? state.graph.incoming(table.id).filter((it) => it.kind === 'writes' && it.certainty === 'static')
      : [];
  return writes.flatMap((edge) => {
    const given = state.callsAt(edge).map(insertedBy).find(Boolean)?.map(plainField);
    // Another table's insert may stand on the same line.
    if (!given || !edge.columns?.some((name) => given.includes(plainField(name)))) return [];
    const isGiven = ({ name, references }: Column): boolean =>
      edge.columns?.includes(name) === true ||
      given.some((it) => plainField(name) === it || (references && plainField(name).startsWith(it)));
    return required
      .filter((it) => !isGiven(it))
      .map(({ name }) => ({ subject: `${table.name}.${name}`, requirer: 'The table', at: edge }));
  });
}

/** Read off the declaration's text, up to the next column's. */
function fillsItself(state: Inspector, { columns }: Table, column: Column): boolean {
  const next = columns.filter((it) => it.path === column.path && it.line > column.line).map(({ line }) => line);
  const end = Math.min(column.line + MAX_DECLARATION_LINES, ...next);
  const text =
    state
      .read(keyOf(column))
      ?.split('\n')
      .slice(column.line - 1, end - 1)
      .join('\n')
      .replace(END_OF_MODEL, '') ?? '';
  const at = Math.max(0, text.indexOf(column.name));
  const own = column.path.endsWith('.sql') ? text.slice(at).split(/,(?![^(]*\))/)[0] : text;
  return FILLS_ITSELF.test(own ?? '');
}
