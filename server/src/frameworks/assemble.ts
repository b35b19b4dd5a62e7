import { NODE_KINDS, SURFACE_KINDS } from '../model/node-kinds';
import { type Assembled, entriesOf, type Surface, type SurfaceSection } from '../model/surface';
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

interface Assembly {
  /** The sections whose nodes it reads. */
  needs?: SurfaceSection[];
  assemble(input: AssemblyInput, earlier: Surface): Assembled;
}

const SCREEN_KINDS = SURFACE_KINDS.filter((kind) => NODE_KINDS[kind].isClient);

/**
 * Each joins the findings of all files. Lines may only be copied, and compared within one file, and the names of calls
 * only be compared: an edit that merely shifts them is then answered without assembling again (see `Shifts`).
 */
export const ASSEMBLIES: Record<SurfaceSection, Assembly> = {
  routes: {
    assemble(input) {
      const { routes, guards, hooks, edges } = assembleRoutes(input, FRAMEWORKS);
      return { nodes: routes, guards: withAny(guards), hooks, edges };
    },
  },
  entries: {
    assemble(input) {
      const { entries, guards, sends, edges } = assembleEntries(input);
      return { nodes: entries, guards: withAny(guards), sends, edges };
    },
  },
  requests: { needs: ['routes'], assemble: (input, { nodes }) => assembleRequests(input, nodes.route, FRAMEWORKS) },
  links: {
    needs: ['routes', 'entries'],
    assemble: (input, earlier) => ({
      edges: assembleLinks(input, earlier.nodes.route, entriesOf(earlier, SCREEN_KINDS)),
    }),
  },
  gaps: { needs: ['routes'], assemble: (input, { nodes }) => ({ gaps: assembleGaps(input, nodes.route) }) },
  tables: {
    assemble(input) {
      const { tables, edges, gaps } = assembleTables(input, FRAMEWORKS);
      return { nodes: tables, edges, gaps };
    },
  },
  variables: {
    assemble(input) {
      const { variables, edges } = assembleVariables(input);
      return { nodes: variables, edges };
    },
  },
  others: {
    assemble(input) {
      const matchedRules = new Set(findingsOf<RuleMatchFinding>(input, 'rule-match').map(({ call }) => call));
      const edges = FRAMEWORKS.flatMap((framework) => framework.assembleEdges?.(input) ?? []);
      return { edges, matchedRules: [...matchedRules].sort() };
    },
  },
};

function withAny(guards: Surface['guards']): Surface['guards'] {
  return guards.filter(([, own]) => own.length > 0);
}
