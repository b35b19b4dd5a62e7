import * as z from 'zod';
import { CodeGraph } from '../../graph/questions/code-graph';
import { withMembers } from '../../graph/questions/containment';
import { type Ending, findImpact } from '../../graph/questions/impact';
import { UserError } from '../../model/errors';
import type { Edge } from '../../model/graph';
import { fileKey, type NodeId, symbolId } from '../../model/ids';
import type { CallOptions } from '../../model/progress';
import { escapeMarkdown, inlineCode } from '../../text/markdown';
import { count } from '../../text/plural';
import type { Engine } from '../engine';
import { pageNote, pageOf, pagingFields, placeWriter } from '../lists';
import { defineOperation } from '../operation';
import { askAbout, renderUnresolved, targetField, unresolvedAbout } from '../targets';
import { displayName, renderUses } from '../use-lists';

interface Subject {
  graph: CodeGraph;
  name: string;
  nodes: NodeId[];
  orphaned?: Edge[];
}

export const impact = defineOperation({
  description: 'Show what a change would reach, down to the routes, screens and tests.',
  input: z.object({
    target: targetField.optional(),
    diff: z
      .union([z.boolean(), z.string().min(1)])
      .optional()
      .describe('Instead of a target, take the changes since this git ref; uncommitted ones by default.'),
    depth: z.int().positive().optional().describe('Follow at most this many steps.'),
    ...pagingFields,
  }),
  command: { positionals: ['target'], example: 'ai-context impact Cart.total' },
  async run(engine, { target, diff, depth, ...paging }, call) {
    if (Boolean(target) === Boolean(diff))
      throw new UserError('usage', 'impact takes either a target or --diff.', 'Give one of them.');
    const { graph, name, nodes, orphaned } = target
      ? await ofTarget(engine, target, call)
      : await ofDiff(engine, typeof diff === 'string' ? diff : 'HEAD', call);
    const { items, ...endings } = findImpact(graph, nodes, depth, orphaned);
    const changed = diff ? nodes.flatMap((id) => graph.node(id) ?? []) : undefined;
    return { target: name, changed, ...pageOf(items, paging), ...endings, unresolved: unresolvedAbout(graph, nodes) };
  },
  render(answer) {
    const shown = answer.truncated ? Math.max(answer.items.length, 1) : Infinity;
    const endings = (title: string, all: Ending[], withName: boolean): string[] => {
      const place = placeWriter(all);
      const lines = all
        .slice(0, shown)
        .map(
          (it) =>
            `- ${withName ? `${inlineCode(it.name)} ` : ''}${place(it)}${it.certainty === 'inferred' ? ' (inferred)' : ''}`,
        );
      return all.length
        ? [
            '',
            `${title} (${all.length}):`,
            ...lines,
            ...(all.length > shown ? [`- and ${all.length - shown} more`] : []),
          ]
        : [];
    };
    const reached = (title: string, certainty: string): string[] => {
      const items = answer.items.filter((item) => item.certainty === certainty);
      const lines = renderUses(items, ({ depth, through }) =>
        depth > 1 ? [`depth ${depth}, through ${displayName(through)}`] : [],
      );
      return items.length ? ['', `${title}:`, ...lines] : [];
    };
    const subject = answer.changed
      ? `${escapeMarkdown(answer.target)} (${count(answer.changed.length, 'symbol')})`
      : inlineCode(answer.target);
    return [
      answer.total ? `Impact of ${subject}: ${count(answer.total, 'place')}.` : `Nothing known depends on ${subject}.`,
      ...endings('Routes', answer.routes, true),
      ...endings('Screens', answer.screens, true),
      ...endings('Tests', answer.tests, false),
      ...reached('Static', 'static'),
      ...reached('Inferred', 'inferred'),
      ...pageNote(answer),
      ...(answer.cutByDepth ? ['', 'More lies beyond this depth.'] : []),
      ...renderUnresolved(answer.unresolved),
    ].join('\n');
  },
});

async function ofTarget(engine: Engine, target: string, call: CallOptions): Promise<Subject> {
  const { graph, name, nodes } = await askAbout(engine, target, call);
  return { graph, name, nodes: withMembers(graph, nodes) };
}

async function ofDiff(engine: Engine, ref: string, call: CallOptions): Promise<Subject> {
  const index = await engine.index(call);
  const { basesOf, changedFiles } = await import('../../work/changed-files');
  const files = await changedFiles(engine.project, index, await basesOf(engine.project, ref));
  const isChanged = (place: { repo: string; path: string }): boolean =>
    files.some(({ repo, path }) => repo === place.repo && path === place.path);
  const symbols = files.flatMap(({ changed }) => changed.map(({ id }) => id));
  const tables = index
    .surface()
    .tables.filter(({ sources }) => sources.some((it) => (it.symbol ? symbols.includes(it.symbol) : isChanged(it))));
  // Calls of what was removed no longer resolve, so only their name ties them to it.
  const orphaned = files.flatMap(({ repo, path, removed }) =>
    removed.flatMap(({ name, qualifiedName }) =>
      index.unresolvedCalls(name).map((it): Edge => ({
        ...it,
        kind: 'calls',
        to: symbolId(fileKey(repo, path), qualifiedName),
        certainty: 'inferred',
      })),
    ),
  );
  const name = ref === 'HEAD' ? 'the uncommitted changes' : `the changes since ${ref}`;
  return { graph: new CodeGraph(index), name, nodes: [...symbols, ...tables.map(({ id }) => id)], orphaned };
}
