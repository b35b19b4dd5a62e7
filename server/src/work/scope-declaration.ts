import { resolve } from 'node:path';
import { CodeGraph } from '../graph/questions/code-graph';
import { withNested } from '../graph/questions/containment';
import { findTargets, type PathReader, resolveTarget } from '../graph/questions/find-target';
import { findImpact } from '../graph/questions/impact';
import { nodesOf, placeOf } from '../graph/questions/target';
import type { Checkout } from '../knowledge/checkout';
import type { IndexedFile } from '../model/graph';
import { fileKey, type NodeId } from '../model/ids';
import { existingPath, literalPattern, matchScope, patternsOf } from './scope-patterns';

export interface Suggestion {
  repo: string;
  path: string;
  reason: string;
}

const SUGGESTION_DEPTH = 2;
const MAX_FILES_FOLLOWED = 300;

/** Turns paths, globs and symbols into patterns, and gives the nodes that they name, and those that name nothing. */
export function readScope(
  { project, index }: Checkout,
  targets: readonly string[],
  folder: string,
  readPath: PathReader,
): { patterns: string[]; nodes: NodeId[]; unmatched: string[] } {
  const patterns: string[] = [];
  const nodes: NodeId[] = [];
  const unmatched: string[] = [];
  for (const written of targets) {
    const text = written.replaceAll('\\', '/');
    const absolute = existingPath(project, folder, text);
    const isGlob = /[*?]|^!/.test(text) && !text.includes(' ');
    if (absolute === undefined && !isGlob && (text.includes('#') || findTargets(index, text, readPath).length > 0)) {
      const target = resolveTarget(index, text, readPath);
      const { repo, path } = placeOf(target);
      patterns.push(
        literalPattern(project, resolve(project.repositories.find(({ id }) => id === repo)?.root ?? '', path), written),
      );
      nodes.push(...nodesOf(index, target));
      continue;
    }
    const own = patternsOf(project, folder, written);
    patterns.push(...own);
    const files = filesMatching({ project, index }, own);
    nodes.push(...files.slice(0, MAX_FILES_FOLLOWED).flatMap((file) => nodesOf(index, { kind: 'file', file })));
    if (absolute === undefined && files.length === 0 && !text.startsWith('!')) unmatched.push(written);
  }
  return { patterns, nodes, unmatched };
}

function filesMatching({ project, index }: Checkout, patterns: readonly string[]): IndexedFile[] {
  const tests = new Map(project.repositories.map((it) => [it.id, matchScope(patterns, project, it)]));
  return index.files().filter(({ repo, path }) => tests.get(repo)?.(path));
}

/** The files outside the scope that a change to these nodes would reach soonest. */
export function suggestScope(checkout: Checkout, scope: readonly string[], nodes: NodeId[]): Suggestion[] {
  const graph = new CodeGraph(checkout.index);
  const taken = new Set(
    [scope, checkout.project.config.offLimits].flatMap((it) => filesMatching(checkout, it)).map(({ key }) => key),
  );
  return findImpact(graph, withNested(graph, nodes), { maxDepth: SUGGESTION_DEPTH })
    .items.filter(({ repo, path }) => taken.size !== taken.add(fileKey(repo, path)).size)
    .map(({ repo, path, via, through, certainty }) => ({
      repo,
      path,
      reason: `${via} ${through}${certainty === 'inferred' ? ' (inferred)' : ''}`,
    }));
}
