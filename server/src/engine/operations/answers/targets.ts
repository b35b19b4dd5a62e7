import { resolve } from 'node:path';
import * as z from 'zod';
import { IndexedText } from '../../../changes/indexed-text';
import { CodeGraph } from '../../../graph/questions/code-graph';
import { findTargets, type PathReader, resolveTarget } from '../../../graph/questions/find-target';
import { nodesOf, type Target, targetText } from '../../../graph/questions/target';
import { unresolvedCallsOf } from '../../../graph/questions/uses';
import { languageNamed } from '../../../languages';
import { languageOf } from '../../../languages/file-kinds';
import type { UnresolvedCall } from '../../../model/graph';
import { fileKey, type NodeId } from '../../../model/ids';
import { traitsOf } from '../../../model/node-kinds';
import type { CallOptions } from '../../../model/progress';
import { pathWithin } from '../../../platform/files';
import type { Session } from '../../session';

export const targetField = z
  .string()
  .min(1)
  .describe(
    'A file, path#Symbol, a name, path:LINE, "GET /path", table:NAME, table:NAME.COLUMN, env:NAME or job:NAME.',
  );

/** Reads a path as relative to the project's root, or else to the folder that the session was opened in. */
export function pathReader({ project, folder }: Session): PathReader {
  return (path) =>
    [...new Set([resolve(project.root, path), resolve(folder, path)])].flatMap((absolute) =>
      project.repositories.flatMap(({ id, root }) => {
        const inside = pathWithin(root, absolute);
        return inside ? [fileKey(id, inside)] : [];
      }),
    );
}

export interface Question {
  graph: CodeGraph;
  text: IndexedText;
  target: Target;
  nodes: NodeId[];
  /** The target as the answer names it. */
  name: string;
}

export async function askAbout(session: Session, asked: string, call: CallOptions): Promise<Question> {
  const index = await session.index(call);
  // A table's name covers that table of each database.
  const tables = /^table:/i.test(asked) ? findTargets(index, asked) : [];
  const namesakes = tables.every((it) => targetText(it, true) === targetText(tables[0] ?? it, true)) ? tables : [];
  const target = namesakes[0] ?? resolveTarget(index, asked, pathReader(session));
  const name = targetText(target, session.project.repositories.length > 1 && target.kind !== 'entry');
  const graph = new CodeGraph(index, target.kind === 'column' ? target.column.name : undefined);
  const text = new IndexedText(session.project, index);
  return { graph, text, target, nodes: [target, ...namesakes.slice(1)].flatMap((it) => nodesOf(index, it)), name };
}

/** What an answer about callers does not know. Programs have read it since before there were blind spots. */
export interface Unresolved {
  count: number;
  items: UnresolvedCall[];
  /** What is not linked at all, so that the answer says nothing about its callers. */
  unlinked: string[];
}

export function unresolvedAbout(graph: CodeGraph, nodes: readonly NodeId[]): Unresolved {
  const items = unresolvedCallsOf(graph, nodes);
  return {
    count: items.length,
    items,
    unlinked: [...new Set(nodes.flatMap((id) => unlinkedUsersOf(graph, id) ?? []))],
  };
}

function unlinkedUsersOf(graph: CodeGraph, id: NodeId): string | undefined {
  const node = graph.node(id);
  if (!node || traitsOf(node.kind)) return undefined;
  const language = languageNamed(languageOf(node.path));
  return language && !language.semantics && !language.isSchema ? `calls in ${language.title}` : undefined;
}
