import * as z from 'zod';
import { CodeGraph } from '../../graph/questions/code-graph';
import { traceFlow } from '../../graph/questions/trace';
import { UserError } from '../../model/errors';
import type { NodeId } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { entriesOf, type Entry } from '../../model/surface';
import { inlineCode } from '../../text/markdown';
import { compareText } from '../../text/order';
import { defineOperation } from '../operation';
import { type Link, linksTo, symbolName } from './answers/surface-links';

export interface Group {
  kind: 'handler' | 'callers' | 'tables' | 'writers' | 'readers';
  items: Link[];
}

function handlerOf(index: ProjectIndex, { handler, certainty }: Entry): Link[] {
  const symbol = handler ? index.symbol(handler) : undefined;
  if (!symbol) return [];
  const { id, repo, path, line } = symbol;
  return [{ id, name: symbolName(id), repo, path, line, certainty }];
}

/** A table is inferred only if every chain to it is. */
function tablesOf(index: ProjectIndex, entry: NodeId): Link[] {
  const tables = new Map<NodeId, Link>();
  for (const { access, certainty, steps } of traceFlow(new CodeGraph(index), [entry]).items) {
    const { id, name, repo, path, line } = steps.at(-1)!;
    const table: Link = tables.get(id) ?? { id, name, repo, path, line, certainty };
    table.access = [...new Set([...(table.access ?? []), access])];
    if (certainty === 'static') table.certainty = certainty;
    tables.set(id, table);
  }
  return [...tables.values()].sort((a, b) => compareText(a.name, b.name));
}

export const links = defineOperation({
  description: "An entry's handler, callers and tables, or a table's writers and readers.",
  input: z.object({ id: z.string().describe('The id of an entry or a table.') }),
  async run(session, { id }, call): Promise<{ groups: Group[] }> {
    const index = await session.index(call);
    if (new CodeGraph(index).traitsOf(id)?.role === 'resource') {
      return {
        groups: [
          { kind: 'writers', items: linksTo(index, id, 'write') },
          { kind: 'readers', items: linksTo(index, id, 'read') },
        ],
      };
    }
    const entry = entriesOf(index.surface()).find((candidate) => candidate.id === id);
    if (!entry) throw new UserError('not-found', `No entry or table has the id ${id}.`, 'List them again.');
    return {
      groups: [
        { kind: 'handler', items: handlerOf(index, entry) },
        { kind: 'callers', items: linksTo(index, id, 'sends') },
        { kind: 'tables', items: tablesOf(index, id) },
      ],
    };
  },
  render: ({ groups }) =>
    groups
      .map(({ kind, items }) => `- ${kind}: ${items.map((item) => inlineCode(item.name)).join(', ') || 'none known'}`)
      .join('\n'),
});
