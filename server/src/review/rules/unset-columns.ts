import { plainField } from '../../frameworks/shared/shapes/shape';
import { insertedBy } from '../../frameworks/shared/tables/reading/inserts';
import type { Edge } from '../../model/graph';
import { keyOf, type NodeId } from '../../model/ids';
import type { Column, Table } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import { type Lack, newAmong } from './lacks';

/** In a column's declaration: the database or the ORM fills it. */
const FILLS_ITSELF =
  /default|serial|auto|generated|identity|updatedAt|DateColumn|(Char|Text|Slug|Email|URL|File|Image)Field/i;
const MAY_INSERT = /\b(insert|create|upsert|add|save)\w*\s*(\(|into\b)/i;
/** A blank line, or one that is not indented. */
const END_OF_MODEL = /\n(\s*\n|\S)[^]*/;
const VALUE_OF_KEY = String.raw`(\{(?:[^{}]|\{[^{}]*\})*\}|(?:[^,()]|\((?:[^()]|\([^()]*\))*\))*)`;
const MAX_DECLARATION_LINES = 8;

/** The columns that need a value which an insert does not give. */
export function unsetColumns(change: Change): Lack[] {
  const seen = inInserts(change);
  return [...seen, ...unspelledColumns(change).filter(({ subject }) => !seen.some((it) => it.subject === subject))];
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
    return table ? lacksOfTable(state, table) : [];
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
  return column.nullable === false && !column.primary && !column.hasDefault && !fillsItself(state, table, column);
}

function lacksOfTable(state: Inspector, table: Table): Lack[] {
  const required = table.columns.filter((it) => needsValue(state, table, it));
  const writes =
    required.length > 0
      ? state.graph.incoming(table.id).filter((it) => it.kind === 'writes' && it.certainty === 'static')
      : [];
  return writes.flatMap((edge) => {
    const given = state.callsAt(edge).map(insertedBy).find(Boolean)?.map(plainField);
    // Another table's insert may stand on the same line.
    if (!given || !edge.columns?.some((name) => given.includes(plainField(name)))) return [];
    if (isMeantForOther(state, edge, given)) return [];
    const isGiven = ({ name, references }: Column): boolean =>
      edge.columns?.includes(name) === true ||
      given.some((it) => plainField(name) === it || (references && plainField(name).startsWith(it)));
    return required
      .filter((it) => !isGiven(it))
      .map(({ name }) => ({ subject: `${table.name}.${name}`, requirer: 'The table', at: edge }));
  });
}

/** Where a condition picks the table, the values are for the one that has the most of them. */
function isMeantForOther({ graph }: Inspector, insert: Edge, given: string[]): boolean {
  const fitOf = ({ columns = [] }: Edge): number => columns.filter((name) => given.includes(plainField(name))).length;
  const alternatives = graph
    .outgoing(insert.from)
    .filter(({ kind, line }) => kind === 'writes' && line === insert.line);
  return alternatives.some((it) => fitOf(it) > fitOf(insert));
}

function fillsItself(state: Inspector, table: Table, column: Column): boolean {
  // A model's own `save` may set it.
  const assigns = new RegExp(String.raw`\b(self|this)\.${escapePattern(column.name)}\s*=(?!=)`);
  const saves = table.sources.flatMap(({ symbol }) => state.index.symbol(`${symbol}.save`) ?? []);
  const isSetOnSave = saves.some((save) => state.linesOf(save).some((line) => assigns.test(line)));
  return isSetOnSave || FILLS_ITSELF.test(declarationOf(state, table, column));
}

/** A column's text, up to the next column's. */
function declarationOf(state: Inspector, { columns }: Table, column: Column): string {
  const lines = (state.read(keyOf(column)) ?? '').split('\n').slice(column.line - 1);
  const neighbours = columns.filter((it) => it !== column && it.path === column.path).map(({ line }) => line);
  // Columns that share a place are the keys of one object.
  const asKey = new RegExp(String.raw`\b${escapePattern(column.name)}['"]?\s*:\s*${VALUE_OF_KEY}`);
  const keyed = neighbours.includes(column.line) ? asKey.exec(lines.join('\n'))?.[0] : undefined;
  if (keyed !== undefined) return keyed;
  const next = Math.min(column.line + MAX_DECLARATION_LINES, ...neighbours.filter((line) => line > column.line));
  const text = lines
    .slice(0, next - column.line)
    .join('\n')
    .replace(END_OF_MODEL, '');
  if (!column.path.endsWith('.sql')) return text;
  return text.slice(Math.max(0, text.indexOf(column.name))).split(/,(?![^(]*\))/)[0] ?? '';
}
