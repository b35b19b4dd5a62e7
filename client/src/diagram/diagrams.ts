import type { Certainty } from '../../../server/src/model/graph';
import type { Location } from '../../../server/src/model/ids';
import type { Column, Table } from '../../../server/src/model/surface';
import type { Diagram, DiagramEdge, DiagramNode } from './model';

/** Beyond these, a diagram is slow to lay out and no help to read. */
const MAX_FLOW_NODES = 120;
const MAX_TABLES = 150;
const MAX_COLUMNS = 25;

/** Without `access`, it reaches no table. */
interface Chain {
  access?: 'read' | 'write';
  certainty: Certainty;
  steps: (Location & { id: string; kind: DiagramNode['kind']; label: string })[];
}

/** Joins chains where they share a step. Writes come first, so that a cut diagram keeps them. */
export function flowDiagram(
  subject: { target: string; name: string },
  chains: Chain[],
  describe: (place: Location) => string,
): Diagram {
  const nodes = new Map<string, DiagramNode>();
  const edges = new Map<string, DiagramEdge>();
  let drawn = 0;
  const writesFirst = chains.toSorted((a, b) => Number(b.access === 'write') - Number(a.access === 'write'));
  for (const { access, certainty, steps } of writesFirst) {
    if (nodes.size >= MAX_FLOW_NODES) break;
    drawn++;
    steps.forEach(({ id, kind, label, repo, path, line }, index) => {
      const [from, place] = [steps[index - 1]?.id, { repo, path, line }];
      if (!nodes.has(id))
        nodes.set(id, {
          id,
          kind,
          label: label.replace(/~\d+/g, ''),
          detail: describe(place),
          place,
          isSubject: `${subject.target}.`.startsWith(`${id}.`),
        });
      if (!from) return;
      const edge =
        access && index === steps.length - 1 ? { from, to: id, access, label: `${access}s` } : { from, to: id };
      const key = JSON.stringify(edge);
      edges.set(key, { ...edge, inferred: certainty === 'inferred' && edges.get(key)?.inferred !== false });
    });
  }
  const note = [
    chains.length === 0 && 'No known flow from an entry or to a table passes through it.',
    drawn < chains.length && `Showing ${drawn} of ${chains.length} chains, writes first.`,
    [...edges.values()].some(({ inferred }) => inferred) && 'Dotted arrows lie only on inferred chains.',
  ]
    .filter(Boolean)
    .join(' ');
  return { title: `Flow: ${subject.name}`, note, nodes: [...nodes.values()], edges: [...edges.values()] };
}

export function describeColumn({ type, primary, unique, nullable, references }: Column): string {
  const key = primary ? 'primary key' : unique && 'unique';
  return [type, key, nullable && 'nullable', references && `→ ${references.table}`].filter(Boolean).join(' · ');
}

function tableNode({ id, name, columns, repo, path, line }: Table): DiagramNode {
  const place = { repo, path, line };
  const rows = columns
    .slice(0, MAX_COLUMNS)
    .map((column) => ({ label: column.name, detail: describeColumn(column), place: column as Location }));
  if (columns.length > MAX_COLUMNS) rows.push({ label: `${columns.length - MAX_COLUMNS} more`, detail: '', place });
  return { id, kind: 'table', label: name, place, rows };
}

/** A table with those that it refers to and those that refer to it, or else every table. An arrow is a foreign key. */
export function tableDiagram(every: Table[], subject?: Table): Diagram {
  const refersTo = (from: Table, to: Table): boolean =>
    from.columns.some(({ references }) => references?.table === to.name);
  const isNeighbour = (it: Table): boolean => it !== subject && (refersTo(it, subject!) || refersTo(subject!, it));
  const all = subject ? [subject, ...every.filter(isNeighbour)] : every;
  // Of a neighbour, the keys say how it relates.
  const shownOf = (table: Table): Table =>
    subject && table !== subject
      ? { ...table, columns: table.columns.filter((it) => it.primary || it.references) }
      : table;
  const tables = all.slice(0, MAX_TABLES);
  const edges = tables.flatMap((table) =>
    table.columns.flatMap(({ name, references }) => {
      const named = tables.filter((other) => other.name === references?.table);
      const target = named.find((other) => other.repo === table.repo) ?? named[0];
      const isWanted = !subject || table === subject || target === subject;
      return target && isWanted ? [{ from: table.id, to: target.id, label: name }] : [];
    }),
  );
  const cut = tables.length < all.length ? `Showing ${tables.length} of ${all.length} tables.` : undefined;
  return {
    title: subject ? `Table: ${subject.name}` : 'Tables',
    note: all.length === 0 ? 'No tables were found.' : cut,
    nodes: tables.map((table) => ({ ...tableNode(shownOf(table)), isSubject: table === subject })),
    edges,
  };
}
