import { resolve } from 'node:path';
import * as z from 'zod';
import { CodeGraph } from '../graph/questions/code-graph';
import { nodesOf, type PathReader, resolveTarget, type Target, targetText } from '../graph/questions/target';
import { unresolvedCallsOf } from '../graph/questions/uses';
import type { UnresolvedCall } from '../model/graph';
import { fileKey, type NodeId } from '../model/ids';
import type { CallOptions } from '../model/progress';
import { pathWithin } from '../platform/files';
import { count } from '../text/plural';
import type { Engine } from './engine';
import { placeWriter } from './lists';

export const targetField = z
  .string()
  .min(1)
  .describe('A file, path#Symbol, a name, path:LINE, "GET /path", table:NAME or table:NAME.COLUMN.');

/** Reads a path as relative to the project's root, or else to the folder that the engine was opened in. */
export function pathReader({ project, folder }: Engine): PathReader {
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
  target: Target;
  nodes: NodeId[];
  /** The target as the answer names it. */
  name: string;
}

export async function askAbout(engine: Engine, text: string, call: CallOptions): Promise<Question> {
  const index = await engine.index(call);
  const target = resolveTarget(index, text, pathReader(engine));
  const name = targetText(target, engine.project.repositories.length > 1 && target.kind !== 'route');
  return { graph: new CodeGraph(index), target, nodes: nodesOf(index, target), name };
}

/** What an answer about callers does not know. */
export interface Unresolved {
  count: number;
  items: UnresolvedCall[];
}

const MAX_UNRESOLVED_SHOWN = 5;

export function unresolvedAbout(graph: CodeGraph, nodes: readonly NodeId[]): Unresolved {
  const items = unresolvedCallsOf(graph, nodes);
  return { count: items.length, items };
}

export function renderUnresolved({ items }: Unresolved): string[] {
  if (items.length === 0) return ['', 'No same-named call stayed unresolved.'];
  const places = items.slice(0, MAX_UNRESOLVED_SHOWN).map(placeWriter(items)).join(', ');
  const more = items.length > MAX_UNRESOLVED_SHOWN ? ` and ${items.length - MAX_UNRESOLVED_SHOWN} more` : '';
  return ['', `${count(items.length, 'same-named call')} stayed unresolved, and may belong here: ${places}${more}.`];
}
