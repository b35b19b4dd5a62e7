import * as z from 'zod';
import { CodeGraph } from '../../graph/questions/code-graph';
import { traceFlow } from '../../graph/questions/trace';
import { UserError } from '../../model/errors';
import type { NodeId } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import type { Route } from '../../model/surface';
import { inlineCode } from '../../text/markdown';
import { compareText } from '../../text/order';
import { defineOperation } from '../operation';
import { linksTo, symbolName, type Link } from '../surface-links';

export interface Group {
  kind: 'handler' | 'callers' | 'tables' | 'writers' | 'readers';
  items: Link[];
}

function handlerOf(index: ProjectIndex, { handler, certainty }: Route): Link[] {
  const symbol = handler ? index.symbol(handler) : undefined;
  if (!symbol) return [];
  const { id, repo, path, line } = symbol;
  return [{ id, name: symbolName(id), repo, path, line, certainty }];
}

/** A table is inferred only if every chain to it is. */
function tablesOf(index: ProjectIndex, route: NodeId): Link[] {
  const tables = new Map<NodeId, Link>();
  for (const { access, certainty, steps } of traceFlow(new CodeGraph(index), [route]).items) {
    const { id, name, repo, path, line } = steps.at(-1)!;
    const table: Link = tables.get(id) ?? { id, name, repo, path, line, certainty };
    table.access = [...new Set([...(table.access ?? []), access])];
    if (certainty === 'static') table.certainty = certainty;
    tables.set(id, table);
  }
  return [...tables.values()].sort((a, b) => compareText(a.name, b.name));
}

export const links = defineOperation({
  description: "A route's handler, callers and tables, or a table's writers and readers.",
  input: z.object({ id: z.string().describe('The id of a route or a table.') }),
  async run(engine, { id }, call): Promise<{ groups: Group[] }> {
    const index = await engine.index(call);
    const { routes, tables } = index.surface();
    if (tables.some((table) => table.id === id)) {
      return {
        groups: [
          { kind: 'writers', items: linksTo(index, id, 'writes') },
          { kind: 'readers', items: linksTo(index, id, 'reads') },
        ],
      };
    }
    const route = routes.find((candidate) => candidate.id === id);
    if (!route) throw new UserError('not-found', `No route or table has the id ${id}.`, 'List them again.');
    return {
      groups: [
        { kind: 'handler', items: handlerOf(index, route) },
        { kind: 'callers', items: linksTo(index, id, 'requests') },
        { kind: 'tables', items: tablesOf(index, id) },
      ],
    };
  },
  render: ({ groups }) =>
    groups
      .map(({ kind, items }) => `- ${kind}: ${items.map((item) => inlineCode(item.name)).join(', ') || 'none known'}`)
      .join('\n'),
});
