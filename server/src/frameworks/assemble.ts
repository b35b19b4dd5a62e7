import { SURFACE_KINDS } from '../model/node-kinds';
import type { Surface, SurfaceNode, SurfaceNodes } from '../model/surface';
import { FRAMEWORKS } from './index';
import { type AssemblyInput, findingsOf } from './shared/assembly-input';
import { assembleEntries } from './shared/entries/assemble';
import { assembleGaps } from './shared/gaps';
import { assembleRequests } from './shared/requests/assemble';
import { assembleLinks } from './shared/requests/links';
import { assembleRoutes } from './shared/routing/assemble';
import type { RuleMatchFinding } from './shared/rules/call-pattern';
import { assembleTables } from './shared/tables/assemble';
import { assembleVariables } from './shared/variables';

/**
 * Joins the findings of all files. Lines may only be copied, and compared within one file, and the names of calls only
 * be compared: an edit that merely shifts them is then answered without assembling again (see `Shifts`).
 */
export function assembleSurface(input: AssemblyInput): Surface {
  const { routes, guards: ofRoutes, edges: handles, recognized } = assembleRoutes(input, FRAMEWORKS);
  const { tables, edges: accesses, gaps: withoutSchema } = assembleTables(input, FRAMEWORKS);
  const { entries, guards: ofOthers, sends, edges: ofEntries } = assembleEntries(input);
  const { requests, edges: requested } = assembleRequests(input, routes, FRAMEWORKS);
  const links = assembleLinks(input, routes, entries);
  const others = FRAMEWORKS.flatMap((framework) => framework.assembleEdges?.(input) ?? []);
  const { variables, edges: consulted } = assembleVariables(input);
  const all: SurfaceNode[] = [...routes, ...entries, ...tables, ...variables];
  const nodes = Object.fromEntries(SURFACE_KINDS.map((kind) => [kind, all.filter((node) => node.kind === kind)]));
  const matchedRules = new Set(findingsOf<RuleMatchFinding>(input, 'rule-match').map(({ call }) => call));
  return {
    nodes: nodes as SurfaceNodes,
    requests,
    sends,
    edges: [...requested, ...handles, ...ofEntries, ...links, ...accesses, ...consulted, ...others],
    guards: [...ofRoutes, ...ofOthers].filter(([, guards]) => guards.length > 0),
    gaps: [...assembleGaps(input, recognized), ...withoutSchema],
    matchedRules: [...matchedRules].sort(),
  };
}
