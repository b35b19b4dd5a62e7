import * as z from 'zod';
import { blindSpotsOfUsers } from '../../coverage/answer-spots';
import { completenessOf } from '../../coverage/blind-spot';
import { blindSpotsOfEnds } from '../../coverage/unseen-callers';
import type { CodeGraph } from '../../graph/questions/code-graph';
import { type Ending, findImpact } from '../../graph/questions/impact';
import { labelOf } from '../../graph/questions/uses';
import { flowOf } from '../../model/edge-kinds';
import type { NodeId } from '../../model/ids';
import { ENTRY_KINDS, NODE_KINDS } from '../../model/node-kinds';
import { escapeMarkdown, inlineCode } from '../../text/markdown';
import { count } from '../../text/plural';
import { defineOperation } from '../operation';
import { nothingFound, renderBlindSpots } from './answers/blind-spots';
import { pageNote, pageOf, pagingFields, placeWriter } from './answers/lists';
import { subjectFields, subjectOf } from './answers/subject';
import { unresolvedAbout } from './answers/targets';
import { displayName, renderUses } from './answers/uses';

/** In text, deeper places are only counted, unless a depth or a page is asked for. */
const MAX_INDIRECT_LISTED = 15;
const MAX_ENDINGS_LISTED = 40;

export const impact = defineOperation({
  description: 'Show what a change would reach, down to the entries and tests.',
  input: z.object({
    ...subjectFields,
    depth: z.int().positive().optional().describe('Follow at most this many steps.'),
    ...pagingFields,
  }),
  command: { positionals: ['target'], example: 'ai-context impact Cart.total' },
  async run(session, { target, diff, depth, ...paging }, call) {
    const { graph, text, name, nodes, orphaned } = await subjectOf(session, 'impact', { target, diff }, call);
    const { items, ...endings } = findImpact(graph, nodes, { maxDepth: depth, orphaned });
    const changed = diff ? nodes.flatMap((id) => graph.node(id) ?? []) : undefined;
    // Programs have read these two lists since before there were other kinds of entry.
    const [routes = [], screens = []] = ['route', 'screen'].map((kind) =>
      endings.entries.filter((it) => it.kind === kind),
    );
    const unresolved = unresolvedAbout(graph, nodes);
    const reached = items.map(({ id }) => id);
    const completeness = completenessOf([
      ...blindSpotsOfUsers(text, graph, nodes, reached),
      ...blindSpotsOfEnds(text, graph, reached),
    ]);
    const byDepth: number[] = [];
    for (const item of items) byDepth[item.depth - 1] = (byDepth[item.depth - 1] ?? 0) + 1;
    const isListed =
      depth !== undefined || paging.offset !== undefined || items.length - (byDepth[0] ?? 0) <= MAX_INDIRECT_LISTED;
    const counts = { byDepth: Array.from(byDepth, (it: number | undefined) => it ?? 0), listsIndirect: isListed };
    return {
      target: name,
      changed,
      ...pageOf(
        items.map((item) => ({ ...item, handles: entryHandledBy(graph, item.id) })),
        paging,
      ),
      ...counts,
      ...endings,
      routes,
      screens,
      unresolved,
      ...completeness,
    };
  },
  render(answer) {
    const shown = answer.truncated ? Math.max(answer.items.length, 1) : MAX_ENDINGS_LISTED;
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
    const reached = (title: string, isDirect: boolean): string[] => {
      const items = answer.items.filter(({ depth }) => (depth === 1) === isDirect);
      const lines = renderUses(items, ({ depth, through }) =>
        depth > 1 ? [`depth ${depth}, through ${displayName(through)}`] : [],
      );
      return items.length ? ['', `${title}:`, ...lines] : [];
    };
    const subject = answer.changed
      ? `${escapeMarkdown(answer.target)} (${count(answer.changed.length, 'symbol')})`
      : inlineCode(answer.target);
    return [
      answer.total
        ? `Impact of ${subject}: ${count(answer.total, 'place')}.`
        : nothingFound(answer, subject, `Nothing known depends on ${subject}.`),
      ...reached('Direct users', true),
      ...ENTRY_KINDS.flatMap((kind) =>
        endings(
          NODE_KINDS[kind].title,
          answer.entries.filter((it) => it.kind === kind),
          true,
        ),
      ),
      ...endings('Tests', answer.tests, false),
      ...(answer.listsIndirect ? reached('Further out', false) : ['', countsByDepth(answer.byDepth)]),
      ...(answer.listsIndirect || answer.items.length < (answer.byDepth[0] ?? 0) ? pageNote(answer) : []),
      ...(answer.cutByDepth ? ['', 'More lies beyond this depth.'] : []),
      ...renderBlindSpots(answer),
    ].join('\n');
  },
});

/** A handler's own name, such as `GET`, seldom tells it from the others. */
function entryHandledBy(graph: CodeGraph, id: NodeId): string | undefined {
  const edge = graph.isHandler(id) ? graph.incoming(id).find((it) => flowOf(it) === 'enters') : undefined;
  return edge && labelOf(graph, edge.from);
}

function countsByDepth(byDepth: number[]): string {
  const counts = byDepth.map((places, at) => `${places} at depth ${at + 1}`).slice(1);
  return `Further out: ${counts.join(', ')}. Give a depth to list them.`;
}
