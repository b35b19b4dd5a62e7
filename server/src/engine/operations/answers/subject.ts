import * as z from 'zod';
import { changedNodes } from '../../../changes/changed-nodes';
import type { Comparison } from '../../../changes/compare';
import { IndexedText } from '../../../changes/indexed-text';
import { orphanedEdges } from '../../../changes/orphans';
import { CodeGraph } from '../../../graph/questions/code-graph';
import { withNested } from '../../../graph/questions/containment';
import { UserError } from '../../../model/errors';
import type { Edge } from '../../../model/graph';
import type { NodeId } from '../../../model/ids';
import type { CallOptions } from '../../../model/progress';
import type { Session } from '../../session';
import { askAbout, targetField } from './targets';

/** A target, or a change. */
export interface Subject {
  graph: CodeGraph;
  text: IndexedText;
  name: string;
  nodes: NodeId[];
  /** Only for a change. */
  comparison?: Comparison;
  orphaned?: Edge[];
}

export const subjectFields = {
  target: targetField.optional(),
  diff: z
    .union([z.boolean(), z.string().min(1)])
    .optional()
    .describe('Instead of a target, take the changes since this git ref; uncommitted ones by default.'),
};

export async function subjectOf(
  session: Session,
  command: string,
  { target, diff }: { target?: string; diff?: boolean | string },
  call: CallOptions,
): Promise<Subject> {
  if (Boolean(target) === Boolean(diff))
    throw new UserError('usage', `${command} takes either a target or --diff.`, 'Give one of them.');
  if (!target) return ofDiff(session, typeof diff === 'string' ? diff : 'HEAD', call);
  const { graph, text, name, nodes } = await askAbout(session, target, call);
  return { graph, text, name, nodes: withNested(graph, nodes) };
}

async function ofDiff(session: Session, ref: string, call: CallOptions): Promise<Subject> {
  const index = await session.index(call);
  const [{ basesOf }, { changesSince }] = await Promise.all([
    import('../../../changes/bases'),
    import('../../../changes/compare'),
  ]);
  const comparison = await changesSince(session.project, index, await basesOf(session.project, ref), call);
  return {
    graph: new CodeGraph(index),
    text: new IndexedText(session.project, index),
    name: ref === 'HEAD' ? 'the uncommitted changes' : `the changes since ${ref}`,
    nodes: changedNodes(comparison),
    comparison,
    orphaned: orphanedEdges(comparison),
  };
}
