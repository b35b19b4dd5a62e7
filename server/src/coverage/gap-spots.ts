import type { UnresolvedCall } from '../model/graph';
import { type FileKey, fileKey } from '../model/ids';
import { addToList } from '../model/list-map';
import type { ProjectIndex } from '../model/project-index';
import { type Gap, type Route, UNKNOWN_FRAMEWORK, UNKNOWN_PART } from '../model/surface';
import { type BlindSpot, blindSpot } from './blind-spot';

export const ROUTE_RULE = 'route: { method: $1, path: $2, handler: $3 }';

export function ruleAdvice(call: string, effect: string): string {
  return `Describe it under rules: in ai-context.yaml, as { call: "${call}", ${effect} }.`;
}

type Unsettled = Exclude<Gap['kind'], 'import'>;

const MESSAGES: Record<Unsettled, (name: string) => string> = {
  route: (name) =>
    `${name} looks like a route, but its router is not known. Give the router a type, or add a route: under rules: in ai-context.yaml.`,
  request: (name) =>
    `The URL that ${name} asks for is not known. If a wrapper is told it, add { call: WRAPPER, request: { path: $1 } } under rules: in ai-context.yaml.`,
  query: (name) =>
    `The table that ${name} uses is not known. If a wrapper is told it, add { call: WRAPPER, writes: $1 } under rules: in ai-context.yaml.`,
  schema: (name) =>
    `${name} is queried here, but no model or migration describes it. Add the folder or the repository that holds its schema.`,
  row: (name) => `The model of the row that ${name} is given is not known. Give that variable a type.`,
  write: (name) =>
    `The table that ${name} writes is not known. Read it, or give what it is called on the type of a model.`,
  commit: (name) => `${name} saves changes, but none is seen. Read which rows the code before it sets.`,
  send: (name) =>
    `The job or event that ${name} sends is not known. If a wrapper is told its name, add { call: WRAPPER, sends: { kind: job, name: $1 } } under rules: in ai-context.yaml.`,
  declaration: (name) =>
    `What ${name} declares is decided at run time, and is not listed. Read it there, or describe its wrapper under rules: in ai-context.yaml.`,
  mount: (name) =>
    `${name} is mounted here, and is not known. Its routes are missing, or are listed without this path. Read where it is set.`,
  base: (name) => `This application is served below ${name}. Its paths are listed without that: put it before them.`,
  guard: (name) =>
    `${name} can refuse a request, but picks the paths in its own code. Read it: some of these may be guarded, and others open.`,
  use: () => 'What is called here is picked at run time. Read the code to see which.',
};

const SPOT_KINDS: Record<Unsettled, BlindSpot['kind']> = {
  route: 'route',
  guard: 'route',
  mount: 'route',
  base: 'route',
  request: 'request',
  query: 'query',
  schema: 'query',
  row: 'query',
  write: 'query',
  commit: 'query',
  use: 'use',
  send: 'use',
  declaration: 'use',
};

/** The places of one kind that the code does not settle. */
export function gapSpots(index: ProjectIndex, kind: Unsettled, bears: (gap: Gap) => boolean = () => true): BlindSpot[] {
  const gaps = index.surface().gaps.filter((gap) => gap.kind === kind && bears(gap));
  return gaps.map((gap) => blindSpot(SPOT_KINDS[kind], gap.name, gap, MESSAGES[kind](gap.name)));
}

/** Entries or tables of these kinds whose names are not known. */
export function unnamedDeclarations(index: ProjectIndex, kinds: readonly string[]): BlindSpot[] {
  return gapSpots(index, 'declaration', ({ method = '' }) => kinds.includes(method));
}

export function partialScreenSpots(index: ProjectIndex): BlindSpot[] {
  const partial = index.surface().nodes.screen.filter(({ name }) => name.includes(UNKNOWN_PART));
  return partial.map((it) =>
    blindSpot(
      'route',
      it.name,
      it,
      `Part of the path of ${it.name} is decided at run time. Read where it is declared.`,
    ),
  );
}

/** Routes of which part of the path is not known, and calls that look like routes. */
export function routeSpots(index: ProjectIndex): BlindSpot[] {
  const byFile = new Map<FileKey, Route[]>();
  for (const route of index.surface().nodes.route)
    if (route.pattern.includes(UNKNOWN_PART) && route.framework !== UNKNOWN_FRAMEWORK)
      addToList(byFile, fileKey(route.repo, route.path), route);
  const partial = Array.from(byFile.values(), (routes) => partialRouteSpot(routes[0] as Route, routes.length));
  return [...partial, ...(['route', 'mount', 'base'] as const).flatMap((kind) => gapSpots(index, kind))];
}

export function partialRouteSpot(route: Route, count = 1): BlindSpot {
  const remedy = route.unknownEnv
    ? `Set ${route.unknownEnv.join(', ')} under env: in ai-context.yaml.`
    : 'Read where its router is mounted.';
  return blindSpot('route', route.name, route, `Part of the path of ${route.name} is not known. ${remedy}`, count);
}

export function unresolvedSpot(call: UnresolvedCall): BlindSpot {
  const message = `A call of ${call.name} has no known target. Give its receiver a type, or run refresh --precise.`;
  return blindSpot('use', call.name, call, message);
}
