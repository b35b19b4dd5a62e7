import { resolve } from 'node:path';
import { CodeGraph } from '../graph/questions/code-graph';
import { findImpact } from '../graph/questions/impact';
import { findTargets, nodesOf, type PathReader, placeOf, resolveTarget } from '../graph/questions/target';
import { withMembers } from '../graph/questions/containment';
import type { Checkout } from '../knowledge/checkout';
import { UserError } from '../model/errors';
import type { IndexedFile } from '../model/graph';
import type { NodeId } from '../model/ids';
import type { Project } from '../model/project';
import { pathWithin, realPath, statIfPresent } from '../platform/files';
import { matchPatterns, repositoryOf } from '../project/exclusions';

export interface Suggestion {
  repo: string;
  path: string;
  reason: string;
}

const SUGGESTION_DEPTH = 2;
const MAX_FILES_FOLLOWED = 300;

/** Turns paths, globs and symbols into patterns, and gives the nodes that they name. */
export function readScope(
  { project, index }: Checkout,
  targets: readonly string[],
  folder: string,
  readPath: PathReader,
): { patterns: string[]; nodes: NodeId[] } {
  const patterns: string[] = [];
  const nodes: NodeId[] = [];
  for (const written of targets) {
    const text = written.replaceAll('\\', '/');
    const absolute = [resolve(folder, text), resolve(project.root, text)].find((it) => statIfPresent(it));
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
    const glob = text
      .replace(/^\.\//, '')
      .replace(/^([^:/]+):/, '$1/')
      .replace(/\[(\.{3})?[a-z]\w+\]/gi, (name) => `\\${name.slice(0, -1)}\\]`);
    const isLiteral =
      absolute !== undefined ||
      (!isGlob && /^(\.\.?\/|[A-Za-z]:\/)/.test(text)) ||
      (pathWithin(project.root, resolve(text)) !== undefined && text.startsWith('/'));
    const pattern =
      isLiteral && !isGlob
        ? literalPattern(project, absolute ?? resolve(folder, text), written)
        : glob.replace(`${project.root}/`, '/');
    patterns.push(pattern);
    nodes.push(
      ...filesMatching({ project, index }, [pattern])
        .slice(0, MAX_FILES_FOLLOWED)
        .flatMap((file) => nodesOf(index, { kind: 'file', file })),
    );
  }
  return { patterns, nodes };
}

function literalPattern(project: Project, absolute: string, written: string): string {
  const real = realPath(absolute);
  const found = repositoryOf(project, real);
  const path = pathWithin(project.root, real) ?? (found && `${found.repository.id}/${found.path}`);
  if (path === undefined)
    throw new UserError('refused', `${written} is outside the project.`, 'A scope can only hold paths inside it.');
  const escaped = path.replace(/[*?[\]!#]/g, '\\$&');
  return path === '' ? '**' : escaped.includes('/') ? escaped : `/${escaped}`;
}

function filesMatching({ project, index }: Checkout, patterns: readonly string[]): IndexedFile[] {
  const tests = new Map(project.repositories.map((it) => [it.id, matchPatterns(patterns, project.root, it)]));
  return index.files().filter(({ repo, path }) => tests.get(repo)?.(path));
}

/** The files outside the scope that a change to these nodes would reach soonest. */
export function suggestScope(checkout: Checkout, scope: readonly string[], nodes: NodeId[]): Suggestion[] {
  const graph = new CodeGraph(checkout.index);
  const taken = new Set(
    filesMatching(checkout, [...scope, ...checkout.project.config.offLimits]).map(({ key }) => key),
  );
  return findImpact(graph, withMembers(graph, nodes), SUGGESTION_DEPTH)
    .items.filter(({ repo, path }) => taken.size !== taken.add(`${repo}:${path}`).size)
    .map(({ repo, path, via, through, certainty }) => ({
      repo,
      path,
      reason: `${via} ${through}${certainty === 'inferred' ? ' (inferred)' : ''}`,
    }));
}
