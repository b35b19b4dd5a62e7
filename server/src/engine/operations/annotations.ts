import * as z from 'zod';
import { fileKey, type Location, type NodeId } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import type { Route } from '../../model/surface';
import { count } from '../../text/plural';
import { defineOperation } from '../operation';
import { linksTo, type Link } from './answers/surface-links';

export interface Anchor {
  id: NodeId;
  name: string;
  line: number;
}

export interface Annotations {
  /** At their handlers. */
  routes: (Anchor & { callers: Link[] })[];
  /** At their models. */
  tables: (Anchor & { writers: Link[]; readers: Link[] })[];
  requests: { line: number; url: string; handlers: Location[]; routes: Pick<Route, 'id' | 'name' | 'guards'>[] }[];
}

/** Where the handler is a library's, the route's own line stands in. */
function handlerLocation(index: ProjectIndex, route: Route): Location {
  const { repo, path, line } = (route.handler && index.symbol(route.handler)) || route;
  return { repo, path, line };
}

export const annotations = defineOperation({
  description: "One file's handlers, models and client calls, with what they lead to.",
  input: z.object({
    repo: z.string().describe("The repository's id."),
    path: z.string().describe('The file, relative to the repository.'),
  }),
  async run(session, { repo, path }, call): Promise<Annotations> {
    const index = await session.index(call);
    const { nodes, requests } = index.surface();
    const { route: routes, table: tables } = nodes;
    const isHere = (place: Location): boolean => place.repo === repo && place.path === path;
    const symbols = new Set(index.symbolsIn(fileKey(repo, path)).map((symbol) => symbol.id));
    return {
      routes: routes
        .filter((route) => (route.handler ? symbols.has(route.handler) : isHere(route)))
        .map((route) => ({
          id: route.id,
          name: route.name,
          line: handlerLocation(index, route).line,
          callers: linksTo(index, route.id, 'sends'),
        })),
      tables: tables.flatMap(({ id, name, sources }) =>
        sources
          .filter(isHere)
          .slice(0, 1)
          .map(({ line }) => ({
            id,
            name,
            line,
            writers: linksTo(index, id, 'write'),
            readers: linksTo(index, id, 'read'),
          })),
      ),
      requests: requests.filter(isHere).map(({ line, url, routes: ids }) => ({
        line,
        url,
        routes: routes.filter(({ id }) => ids.includes(id)).map(({ id, name, guards }) => ({ id, name, guards })),
        handlers: routes.filter((route) => ids.includes(route.id)).map((route) => handlerLocation(index, route)),
      })),
    };
  },
  render: ({ routes, tables, requests }) =>
    [count(routes.length, 'route'), count(tables.length, 'table'), count(requests.length, 'request')].join(', '),
});
