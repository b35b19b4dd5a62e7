import * as z from 'zod';
import { CodeGraph } from '../../graph/questions/code-graph';
import { withMembers } from '../../graph/questions/containment';
import { type Ending, findImpact } from '../../graph/questions/impact';
import { UserError } from '../../model/errors';
import type { Edge } from '../../model/graph';
import type { NodeId } from '../../model/ids';
import { ENTRY_KINDS, NODE_KINDS } from '../../model/node-kinds';
import type { CallOptions } from '../../model/progress';
import { escapeMarkdown, inlineCode } from '../../text/markdown';
import { count } from '../../text/plural';
import { defineOperation } from '../operation';
import type { Session } from '../session';
import { pageNote, pageOf, pagingFields, placeWriter } from './answers/lists';
import { askAbout, nothingFound, renderUnresolved, targetField, unresolvedAbout } from './answers/targets';
import { displayName, renderUses } from './answers/uses';

interface Subject {
  graph: CodeGraph;
  name: string;
  nodes: NodeId[];
  orphaned?: Edge[];
}

export const impact = defineOperation({
  description: 'Show what a change would reach, down to the entries and tests.',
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
  async run(session, { target, diff, depth, ...paging }, call) {
    if (Boolean(target) === Boolean(diff))
      throw new UserError('usage', 'impact takes either a target or --diff.', 'Give one of them.');
    const { graph, name, nodes, orphaned } = target
      ? await ofTarget(session, target, call)
      : await ofDiff(session, typeof diff === 'string' ? diff : 'HEAD', call);
    const { items, ...endings } = findImpact(graph, nodes, depth, orphaned);
    const changed = diff ? nodes.flatMap((id) => graph.node(id) ?? []) : undefined;
    // Programs have read these two lists since before there were other kinds of entry.
    const [routes = [], screens = []] = ['route', 'screen'].map((kind) =>
      endings.entries.filter((it) => it.kind === kind),
    );
    const unresolved = unresolvedAbout(graph, nodes);
    return { target: name, changed, ...pageOf(items, paging), ...endings, routes, screens, unresolved };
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
      answer.total
        ? `Impact of ${subject}: ${count(answer.total, 'place')}.`
        : nothingFound(answer.unresolved, subject, `Nothing known depends on ${subject}.`),
      ...ENTRY_KINDS.flatMap((kind) =>
        endings(
          NODE_KINDS[kind].title,
          answer.entries.filter((it) => it.kind === kind),
          true,
        ),
      ),
      ...endings('Tests', answer.tests, false),
      ...reached('Static', 'static'),
      ...reached('Inferred', 'inferred'),
      ...pageNote(answer),
      ...(answer.cutByDepth ? ['', 'More lies beyond this depth.'] : []),
      ...renderUnresolved(answer.unresolved),
    ].join('\n');
  },
});

async function ofTarget(session: Session, target: string, call: CallOptions): Promise<Subject> {
  const { graph, name, nodes } = await askAbout(session, target, call);
  return { graph, name, nodes: withMembers(graph, nodes) };
}

async function ofDiff(session: Session, ref: string, call: CallOptions): Promise<Subject> {
  const index = await session.index(call);
  const [{ basesOf }, { changesSince }, { orphanedEdges }] = await Promise.all([
    import('../../changes/bases'),
    import('../../changes/compare'),
    import('../../changes/orphans'),
  ]);
  const changes = await changesSince(session.project, index, await basesOf(session.project, ref), call);
  // An entry whose handler changed is reached through that handler.
  const surface = changes.nodes.filter(({ change, parts }) => change !== 'changed' || parts.length > 0);
  const nodes = [...changes.symbols, ...surface].flatMap(({ after }) => after?.id ?? []);
  const name = ref === 'HEAD' ? 'the uncommitted changes' : `the changes since ${ref}`;
  return { graph: new CodeGraph(index), name, nodes, orphaned: orphanedEdges(changes) };
}
